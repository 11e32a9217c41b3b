"""Step 2: parse, fuse, guard, and keep the few candidates that the cheap ranker likes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from plainfuse.features.cheap import FEATURES, Describer
from plainfuse.features.ngram_model import load_ngrams
from plainfuse.fusion.fuse import fuse
from plainfuse.pipeline.parents import Family, family
from plainfuse.pipeline.people import as_approved
from plainfuse.pipeline.propose import whole
from plainfuse.pipeline.rankers import GLOSSARY_FEATURE, cheap_ranker, final_ranker, weights_at
from plainfuse.pipeline.records import Candidate, Passage, Work
from plainfuse.ranking.ranker import score
from plainfuse.settings import Settings
from plainfuse.text.glossary import discouraged
from plainfuse.text.surface import joined

# The shortlist serves the whole dial, so a level's result does not depend on which others were asked for.
REGIONS = (0.5, 0.25, 0.9)
_PROPOSERS = {"rewrite": "rewrites", "fusion": "fusion"}  # by origin


def shortlist(work: Work, settings: Settings) -> Work:
    if work.approved:
        return as_approved(work, work.approved, settings)
    passages = (
        replace(passage, ratings=tuple(each for each in work.ratings if each.source == passage.source))
        for passage in work.passages
    )
    return replace(work, ratings=(), passages=tuple(_shortlist(passage, settings) for passage in passages))


def _shortlist(passage: Passage, settings: Settings) -> Passage:
    alone = len(passage.candidates) == 1 and not passage.ratings and "grammar" not in settings.candidates
    if passage.skipped or (alone and not _discouraged(passage.source, settings)):
        return passage
    kin = family(passage.candidates, settings)
    describe = Describer(passage.source, kin.voters, load_ngrams(settings.models.ngrams))
    barred = {origin for origin, proposer in _PROPOSERS.items() if proposer not in settings.candidates}
    contenders = [each for each in kin.proposed if each.origin not in barred]
    if "fusion" not in barred and kin.voters:
        contenders += fusions(kin, describe, settings)
    known = {each.text for each in (*contenders, *kin.refused)}
    contenders += [  # a person's rewrite that is no longer given was withdrawn or rejected, and so stays out
        whole(each.text, each.origin, "ratings")
        for each in passage.ratings
        if each.text not in known and each.origin in settings.candidates
    ]

    wanted = cheap_ranker(settings).weights | final_ranker(settings).weights
    names = [name for name in FEATURES if name in wanted]
    for at, each in enumerate(contenders):
        features = describe(each.text, each.origin, names, each.features)
        if settings.glossary.replace:
            features[GLOSSARY_FEATURE] = _discouraged(each.text, settings)
        contenders[at] = replace(each, features=features)

    rated = {each.text for each in passage.ratings}
    unsifted = [each for each in contenders[1:] if each.text in rated or not settings.shortlist.enabled]
    if settings.guards.enabled:
        kin.parse_together(each.text for each in unsifted)
    checked = {
        each.text: kin.guarded(each, settings)
        for each in contenders[1:]
        if each.text in kin.parses or not settings.guards.enabled
    }
    if settings.shortlist.enabled:
        _pick(contenders, checked, kin, settings)
    for each in (checked[each.text] for each in unsifted):
        checked[each.text] = replace(each, shortlisted=not each.stopped)
    refused = [each for each in kin.refused if each.text not in checked]  # another proposer may have written the same
    candidates = (replace(contenders[0], shortlisted=True), *checked.values(), *refused)
    return replace(passage, candidates=candidates, crowd=kin.crowd)


def _discouraged(text: str, settings: Settings) -> float:
    return float(len(discouraged(text, settings.glossary.replace, settings.glossary.protect)))


def fusions(kin: Family, describe: Describer, settings: Settings) -> list[Candidate]:
    """The new texts in the word graph that agree most with the rewrites."""
    found: dict[str, Candidate] = {}
    most = settings.shortlist.scored if settings.shortlist.enabled else None
    for spans in fuse(kin.parents, settings, describe.consensus) if most else fuse(kin.parents, settings):
        if (text := joined(spans)) not in kin.parses:
            found.setdefault(text, Candidate(text, "fusion", spans))
        if len(found) == most:
            break
    return list(found.values())


def _pick(
    contenders: Sequence[Candidate],
    checked: dict[str, Candidate],
    kin: Family,
    settings: Settings,
) -> None:
    """Go down each region's ranking in turn, guarding only what is reached, and mark the first that pass."""
    budget = len(checked) + settings.shortlist.checked

    def in_order(dial: float) -> list[Candidate]:
        weights, source = weights_at(cheap_ranker(settings), dial, kin.crowd, settings), contenders[0].features
        return sorted(contenders[1:], key=lambda each: (-score(weights, each.features, source), each.text))

    def survivors(order: Sequence[Candidate]) -> Iterator[Candidate]:
        for each in order:
            if each.text not in checked and len(checked) < budget:
                checked[each.text] = kin.guarded(each, settings)
            if each.text in checked and not checked[each.text].stopped:
                yield checked[each.text]

    orders = list(map(in_order, REGIONS))
    if settings.guards.enabled:
        kin.parse_together(each.text for order in orders for each in order[: settings.shortlist.size])
    rankings = list(map(survivors, orders))
    for _ in range(settings.shortlist.size):
        for ranking in rankings:
            if survivor := next(ranking, None):
                checked[survivor.text] = replace(survivor, shortlisted=True)
