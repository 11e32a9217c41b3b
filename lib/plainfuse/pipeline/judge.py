"""Step 3: add the neural features, rank the shortlist at each dial level, and choose."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.features.neural import neural_features
from plainfuse.guards.case import Reason
from plainfuse.pipeline.people import by_ratings
from plainfuse.pipeline.rankers import SURPRISE, final_ranker, final_weights
from plainfuse.pipeline.records import Candidate, Passage, Rated, Work
from plainfuse.pipeline.results import assemble
from plainfuse.ranking.ranker import DIALS, score
from plainfuse.rewriting import calls
from plainfuse.settings import Settings


def judge(work: Work, settings: Settings) -> Work:
    if work.approved:
        return work
    passages = tuple(_judge(passage, settings) for passage in work.passages)
    return replace(work, passages=passages, results=tuple(assemble(work.source, passages, settings.levels)))


def _judge(passage: Passage, settings: Settings) -> Passage:
    levels = sorted({*settings.levels, *(f"{dial:.2f}" for dial in DIALS)})
    source, *others = passage.candidates
    if not any(candidate.shortlisted for candidate in others):
        unopposed = replace(source, scores=dict.fromkeys(levels, 0.0), ranks=dict.fromkeys(levels, 1))
        return replace(passage, candidates=(unopposed, *others))
    if settings.fusion.similarity_filter != "off":
        passage = _without_dissimilar(passage, settings.fusion.similarity_filter, settings)
    candidates = _with_neural_features(passage, settings)
    weights = {level: final_weights(float(level), passage.crowd, settings) for level in levels}
    candidates = [_scored(each, candidates[0], weights) for each in candidates]
    for level in settings.levels if settings.checks_entailment else ():
        candidates = _entailment_checked(candidates, passage.ratings, level, settings)
    orders = {level: _in_order(candidates, passage.ratings, level) for level in levels}
    ranks = {level: {each.text: rank for rank, each in enumerate(order, start=1)} for level, order in orders.items()}
    ranked = [
        replace(each, ranks={level: found[each.text] for level, found in ranks.items() if each.text in found})
        for each in candidates
    ]
    return replace(passage, candidates=tuple(ranked))


def _with_neural_features(passage: Passage, settings: Settings) -> list[Candidate]:
    names = final_ranker(settings).weights.keys() - passage.candidates[0].features.keys()
    texts = [each.text for each in passage.candidates if each.shortlisted and not each.stopped]
    found = dict(zip(texts, neural_features(passage.source, texts, names, settings.models), strict=True))
    if settings.is_cautious:
        others = [text for text in texts if text != passage.source]
        surprises = dict(zip(others, calls.surprises(settings.models, passage.source, others), strict=True))
        found = {text: features | {SURPRISE: surprises.get(text, 0.0)} for text, features in found.items()}
    return [replace(each, features=each.features | found.get(each.text, {})) for each in passage.candidates]


def _without_dissimilar(passage: Passage, measure: str, settings: Settings) -> Passage:
    """The paper's second filter: a fusion must be as like the source as the average rewrite is."""
    written = (each for each in passage.candidates if each.origin == "rewrite")
    rewrites = [each.text for each in written if each.features or not each.stopped]  # junk has no features
    texts = list(dict.fromkeys([*rewrites, *(each.text for each in passage.candidates if each.shortlisted)]))
    found = dict(zip(texts, neural_features(passage.source, texts, [measure], settings.models), strict=True))
    bar = fmean(found[text][measure] for text in rewrites) if rewrites else -1.0
    reason = Reason("dissimilar", f"{measure} is below the rewrites' mean of {bar:.3f}")
    measured = (replace(each, features=each.features | found.get(each.text, {})) for each in passage.candidates)
    candidates = (
        replace(each, stopped=reason) if each.origin == "fusion" and each.features.get(measure, bar) < bar else each
        for each in measured
    )
    return replace(passage, candidates=tuple(candidates))


def _scored(candidate: Candidate, source: Candidate, weights: Mapping[str, dict[str, float]]) -> Candidate:
    """With its score at each level, if it has every feature."""
    scores = {
        level: score(each, candidate.features, source.features)
        for level, each in weights.items()
        if candidate.features.keys() >= each.keys()
    }
    return replace(candidate, scores=scores)


def _in_order(candidates: Sequence[Candidate], ratings: Sequence[Rated], level: str) -> list[Candidate]:
    standing = (each for each in candidates if each.scores and not each.stopped)
    order = sorted(standing, key=lambda each: (-each.scores[level], each.origin != "source", each.text))
    return by_ratings(order, ratings, level) if ratings else order


def _entailment_checked(
    candidates: list[Candidate], ratings: Sequence[Rated], level: str, settings: Settings
) -> list[Candidate]:
    """Stop winners until one follows from the source. Only one that would win is ever checked."""
    while True:
        winner = entailed(_in_order(candidates, ratings, level)[0], candidates, settings)
        candidates = [winner if each.text == winner.text else each for each in candidates]
        if not winner.stopped:
            return candidates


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
