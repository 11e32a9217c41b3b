"""Adds the neural features, ranks each shortlist at each dial level, and chooses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.checks.finding import of_whole
from plainfuse.pipeline.people import by_ratings
from plainfuse.pipeline.rankers import SURPRISE, final_ranker, final_weights
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.proposers.builtin.writing import surprises
from plainfuse.ranking.features.neural import neural_features
from plainfuse.ranking.ranker import DIALS, score
from plainfuse.settings import Settings


def judge(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    levels = sorted({*settings.levels, *(f"{dial:.2f}" for dial in DIALS)})
    contested = {at: p for at, p in enumerate(passages) if any(each.shortlisted for each in p.candidates[1:])}
    judged = list(contested.values())
    if judged and settings.fusion.similarity_filter != "off":
        judged = _without_dissimilar(judged, settings.fusion.similarity_filter, settings)
    if judged:
        judged = _with_features(judged, list(map(_finalists, judged)), final_ranker(settings).weights, settings)
    if judged and settings.is_cautious:
        judged = _with_surprises(judged, settings)
    judged = [_scored(passage, levels, settings) for passage in judged]
    if settings.checks_entailment:
        judged = _entailment_checked(judged, settings)
    ranked = {at: _ranked(passage, levels) for at, passage in zip(contested, judged, strict=True)}
    return [ranked.get(at) or _unopposed(passage, levels) for at, passage in enumerate(passages)]


def _unopposed(passage: Passage, levels: Sequence[str]) -> Passage:
    """The source wins, or else the text that was approved."""
    order = passage.candidates[::-1] if passage.skipped == "approved" else passage.candidates[:1]
    ranked = {
        each.text: replace(each, scores=dict.fromkeys(levels, 0.0), ranks=dict.fromkeys(levels, rank))
        for rank, each in enumerate(order, start=1)
    }
    return _with_changed(passage, ranked)


def _with_changed(passage: Passage, changed: Mapping[str, Candidate]) -> Passage:
    return replace(passage, candidates=tuple(changed.get(each.text, each) for each in passage.candidates))


def _finalists(passage: Passage) -> list[Candidate]:
    return [each for each in passage.candidates if each.shortlisted and not each.stopped]


def _with_features(
    passages: Sequence[Passage], wanted: Sequence[Sequence[Candidate]], names: Collection[str], settings: Settings
) -> list[Passage]:
    """These candidates of each passage get those of `names` that are neural, and that its source lacks."""
    pairs = [(passage.source, each.text) for passage, some in zip(passages, wanted, strict=True) for each in some]
    missing = [name for name in names if name not in passages[0].candidates[0].features]
    found = iter(neural_features(pairs, missing, settings.models))
    return [
        _with_changed(passage, {each.text: replace(each, features=each.features | next(found)) for each in some})
        for passage, some in zip(passages, wanted, strict=True)
    ]


def _with_surprises(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    finalists = list(map(_finalists, passages))
    found = surprises([(source.text, [each.text for each in others]) for source, *others in finalists], settings.models)
    return [
        _with_changed(
            passage,
            {
                e.text: replace(e, features=e.features | {SURPRISE: v})
                for e, v in zip(some, [0.0, *values], strict=True)
            },
        )
        for passage, some, values in zip(passages, finalists, found, strict=True)
    ]


def _without_dissimilar(passages: Sequence[Passage], measure: str, settings: Settings) -> list[Passage]:
    """The paper's second filter: a fusion must be as like the source as the average rewrite is."""

    def is_a_rewrite(each: Candidate) -> bool:
        return each.origin == "rewrite" and bool(each.features or not each.stopped)  # junk has no features

    wanted = [[each for each in p.candidates if each.shortlisted or is_a_rewrite(each)] for p in passages]
    filtered = []
    for passage in _with_features(passages, wanted, [measure], settings):
        bar = fmean([each.features.get(measure, -1.0) for each in filter(is_a_rewrite, passage.candidates)] or [-1.0])
        reason = f"{measure} is below the rewrites' mean of {bar:.3f}"
        strays = (
            each for each in passage.candidates if each.origin == "fusion" and each.features.get(measure, bar) < bar
        )
        stopped = {each.text: replace(each, stopped=of_whole("dissimilar", reason, each.text)) for each in strays}
        filtered.append(_with_changed(passage, stopped))
    return filtered


def _scored(passage: Passage, levels: Sequence[str], settings: Settings) -> Passage:
    """A candidate gets a score at each level if it has every feature."""
    weights = {level: final_weights(float(level), passage.voters, settings) for level in levels}
    source = passage.candidates[0].features
    scored = {
        each.text: replace(each, scores={level: score(weights[level], each.features, source) for level in levels})
        for each in passage.candidates
        if each.features.keys() >= weights[levels[0]].keys()
    }
    return _with_changed(passage, scored)


def _in_order(passage: Passage, level: str) -> list[Candidate]:
    standing = (each for each in passage.candidates if each.scores and not each.stopped)
    order = sorted(standing, key=lambda each: (-each.scores[level], each.origin != "source", each.text))
    return by_ratings(order, passage.ratings, level) if passage.ratings else order


def _ranked(passage: Passage, levels: Sequence[str]) -> Passage:
    ranks = {level: {each.text: rank for rank, each in enumerate(_in_order(passage, level), 1)} for level in levels}
    standing = (each for each in passage.candidates if each.text in ranks[levels[0]])
    changed = {
        each.text: replace(each, ranks={level: ranks[level][each.text] for level in levels}) for each in standing
    }
    return _with_changed(passage, changed)


def _entailment_checked(passages: list[Passage], settings: Settings) -> list[Passage]:
    """Stop winners until one follows from the source, as written or with the glossary's terms."""
    while asked := [(at, each) for at, passage in enumerate(passages) for each in _unchecked(passage, settings)]:
        pairs = [(premise, each.text) for at, each in asked for premise in _premises(passages[at])]
        found = dict(zip(pairs, neural_features(pairs, ["entailment"], settings.models), strict=True))
        for at, each in asked:
            chance = max(found[premise, each.text]["entailment"] for premise in _premises(passages[at]))
            each = replace(each, features=each.features | {"entailment": chance})
            if chance < settings.guards.entailment:
                finding = of_whole("entailment", f"it follows from the source with probability {chance:.2f}", each.text)
                each = replace(each, findings=(finding,), stopped=finding)
            passages[at] = _with_changed(passages[at], {each.text: each})
    return passages


def _premises(passage: Passage) -> list[str]:
    return [each.text for each in passage.candidates if {s.parent for s in each.spans} <= {"source", "glossary"}][:2]


def _unchecked(passage: Passage, settings: Settings) -> list[Candidate]:
    orders = [_in_order(passage, level) for level in settings.levels]
    leaders = {each.text: each for order in orders for each in (order if passage.wants_choices else order[:1])}
    return [e for e in leaders.values() if "entailment" not in e.features and e.text not in _premises(passage)]
