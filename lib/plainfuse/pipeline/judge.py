"""Step 3: add the neural features, rank the shortlist at each dial level, and choose."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.features.neural import neural_features
from plainfuse.guards.case import Reason
from plainfuse.pipeline.rankers import SURPRISE, final_ranker, final_weights
from plainfuse.pipeline.records import Candidate, Passage, Work
from plainfuse.pipeline.results import assemble
from plainfuse.ranking.ranker import DIALS, score
from plainfuse.rewriting import calls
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
    weights = {level: final_weights(float(level), passage.crowd, settings) for level in levels}
    candidates = [_scored(each, candidates[0], weights) for each in candidates]
    for level in settings.levels if settings.checks_entailment else ():
        candidates = _entailment_checked(candidates, level, settings)
    orders = {level: _in_order(candidates, level) for level in levels}
    ranks = {level: {each.text: rank for rank, each in enumerate(order, start=1)} for level, order in orders.items()}
    ranked = [
        replace(each, ranks={level: found[each.text] for level, found in ranks.items() if each.text in found})
        for each in candidates
    ]
    return replace(passage, candidates=tuple(ranked))


def _with_neural_features(passage: Passage, settings: Settings) -> list[Candidate]:
    filtering = settings.fusion.similarity_filter
    names = [*final_ranker(settings).weights, *(["similarity"] if filtering else [])]
    texts = [
        each.text for each in passage.candidates if each.shortlisted or (filtering and each.features and _by_hand(each))
    ]
    found = dict(zip(texts, neural_features(passage.source, texts, names, settings.models), strict=True))
    if settings.is_cautious:
        others = [text for text in texts if text != passage.source]
        surprises = dict(zip(others, calls.surprises(settings.models, passage.source, others), strict=True))
        found = {text: features | {SURPRISE: surprises.get(text, 0.0)} for text, features in found.items()}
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


def _scored(candidate: Candidate, source: Candidate, weights: Mapping[str, dict[str, float]]) -> Candidate:
    """With its score at each level, if it has every feature."""
    scores = {
        level: score(each, candidate.features, source.features)
        for level, each in weights.items()
        if candidate.features.keys() >= each.keys()
    }
    return replace(candidate, scores=scores)


def _in_order(candidates: Sequence[Candidate], level: str) -> list[Candidate]:
    standing = (each for each in candidates if each.scores and not each.stopped)
    return sorted(standing, key=lambda each: (-each.scores[level], each.origin != "source", each.text))


def _entailment_checked(candidates: Sequence[Candidate], level: str, settings: Settings) -> list[Candidate]:
    """Go down the ranking until a candidate follows from the source. Only one that would win is ever checked."""
    checked = {}
    for each in _in_order(candidates, level):
        checked[each.text] = entailed(each, candidates, settings)
        if not checked[each.text].stopped:
            break
    return [checked.get(each.text, each) for each in candidates]


def entailed(candidate: Candidate, candidates: Sequence[Candidate], settings: Settings) -> Candidate:
    """The candidate, stopped unless it follows from the source, as written or with the glossary's terms."""
    premises = [each.text for each in candidates if {span.parent for span in each.spans} <= {"source", "glossary"}]
    if candidate.text in premises or "entailment" in candidate.features:
        return candidate
    chance = max(
        neural_features(premise, [candidate.text], ["entailment"], settings.models)[0]["entailment"]
        for premise in premises[:2]
    )
    follows = chance >= settings.guards.entailment
    reason = None if follows else Reason("entailment", f"it follows from the source with probability {chance:.2f}")
    return replace(candidate, features=candidate.features | {"entailment": chance}, stopped=reason)
