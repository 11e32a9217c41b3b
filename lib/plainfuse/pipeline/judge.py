"""Step 3: add the neural features, rank the shortlist at each dial level, and choose."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.features.neural import neural_features
from plainfuse.guards.case import Reason
from plainfuse.pipeline.rankers import final_ranker
from plainfuse.pipeline.records import Candidate, Passage, Work
from plainfuse.pipeline.results import assemble
from plainfuse.ranking.ranker import DIALS, score
from plainfuse.settings import Settings


def judge(work: Work, settings: Settings) -> Work:
    passages = tuple(_judge(passage, settings) for passage in work.passages)
    return replace(work, passages=passages, results=tuple(assemble(work.source, passages, settings.levels)))


def _judge(passage: Passage, settings: Settings) -> Passage:
    levels = sorted({*settings.levels, *(f"{dial:.2f}" for dial in DIALS)})
    source, *others = passage.candidates
    if not any(candidate.shortlisted for candidate in others):
        unopposed = replace(source, scores=dict.fromkeys(levels, 0.0), ranks=dict.fromkeys(levels, 1))
        return replace(passage, candidates=(unopposed, *others))
    candidates = _with_neural_features(passage, settings)
    if settings.fusion.similarity_filter:
        candidates = _similarity_filter(candidates)
    for level in levels:
        candidates = _ranked(candidates, final_ranker(settings).at(float(level)), level)
    return replace(passage, candidates=tuple(candidates))


def _with_neural_features(passage: Passage, settings: Settings) -> list[Candidate]:
    filtering = settings.fusion.similarity_filter
    names = [*final_ranker(settings).weights, *(["similarity"] if filtering else [])]
    texts = [
        each.text for each in passage.candidates if each.shortlisted or (filtering and each.features and _by_hand(each))
    ]
    found = dict(zip(texts, neural_features(passage.source, texts, names, settings.models), strict=True))
    return [replace(each, features=each.features | found.get(each.text, {})) for each in passage.candidates]


def _by_hand(candidate: Candidate) -> bool:
    return candidate.origin == "rewrite"


def _similarity_filter(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The paper's second filter: a fusion must be as like the source as the average rewrite is."""
    rewrites = [each.features["similarity"] for each in candidates if each.features and _by_hand(each)]
    bar = fmean(rewrites) if rewrites else -1.0
    return [
        replace(each, stopped=Reason("dissimilar", f"similarity is below the rewrites' mean of {bar:.3f}"))
        if each.origin == "fusion" and each.features.get("similarity", bar) < bar
        else each
        for each in candidates
    ]


def _ranked(candidates: Sequence[Candidate], weights: dict[str, float], level: str) -> list[Candidate]:
    """Scores for the candidates that have every feature, and ranks for those still standing."""
    source = candidates[0]
    scores = {
        each.text: score(weights, each.features, source.features)
        for each in candidates
        if each.features.keys() >= weights.keys()
    }
    standing = [each.text for each in candidates if each.text in scores and not each.stopped]
    order = sorted(standing, key=lambda text: (-scores[text], text != source.text, text))
    ranks = {text: rank for rank, text in enumerate(order, start=1)}
    return [
        replace(
            each,
            scores=each.scores | ({level: scores[each.text]} if each.text in scores else {}),
            ranks=each.ranks | ({level: ranks[each.text]} if each.text in ranks else {}),
        )
        for each in candidates
    ]
