"""Step 2: parse, fuse, guard, and keep the few candidates that the cheap ranker likes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest

from plainfuse.features.cheap import FEATURES, Describer
from plainfuse.features.ngram_model import load_ngrams
from plainfuse.fusion.fuse import fuse
from plainfuse.guards import objection
from plainfuse.guards.case import Case
from plainfuse.pipeline.rankers import cheap_ranker, final_ranker
from plainfuse.pipeline.records import Candidate, Passage, Work
from plainfuse.ranking.ranker import score
from plainfuse.settings import Settings
from plainfuse.text.parser import parse
from plainfuse.text.surface import joined
from plainfuse.text.tokens import Parse

# The shortlist serves the whole dial, so a level's result does not depend on which others were asked for.
REGIONS = (0.5, 0.25, 0.9)


def shortlist(work: Work, settings: Settings) -> Work:
    return replace(work, passages=tuple(_shortlist(passage, settings) for passage in work.passages))


def _shortlist(passage: Passage, settings: Settings) -> Passage:
    parents = [candidate for candidate in passage.candidates if not candidate.stopped]
    refused = [candidate for candidate in passage.candidates if candidate.stopped]
    if len(parents) == 1:
        return passage
    parses = dict(zip((parent.text for parent in parents), parse([parent.text for parent in parents]), strict=True))
    describe = Describer(passage.source, [parent.text for parent in parents[1:]], load_ngrams(settings.models.ngrams))

    contenders = parents if "rewrites" in settings.candidates else parents[:1]
    if "fusion" in settings.candidates:
        contenders = [*contenders, *fusions(parents, parses, describe, settings)]
    wanted = cheap_ranker(settings).weights | final_ranker(settings).weights
    names = [name for name in FEATURES if name in wanted]
    contenders = [replace(each, features=describe(each.text, each.origin, names)) for each in contenders]

    def guarded(candidate: Candidate) -> Candidate:
        parsed = parses.get(candidate.text) or parse([candidate.text])[0]
        return replace(
            candidate, stopped=objection(Case(parses[passage.source], parsed, (*parses.values(),), settings))
        )

    checked = {each.text: guarded(each) for each in contenders[1:] if each.text in parses}
    _pick(contenders, checked, guarded, settings)
    return replace(passage, candidates=(replace(contenders[0], shortlisted=True), *checked.values(), *refused))


def fusions(
    parents: Sequence[Candidate], parses: Mapping[str, Parse], describe: Describer, settings: Settings
) -> list[Candidate]:
    """The new texts in the word graph that agree most with the rewrites."""
    found: dict[str, Candidate] = {}
    for spans in fuse({parent.spans[0].parent: parses[parent.text] for parent in parents}, settings.fusion):
        if (text := joined(spans)) not in parses:
            found.setdefault(text, Candidate(text, "fusion", spans))
    best = nsmallest(settings.shortlist.scored, found, key=lambda text: (-describe.consensus(text), text))
    return [found[text] for text in best]


def _pick(
    contenders: Sequence[Candidate],
    checked: dict[str, Candidate],
    guarded: Callable[[Candidate], Candidate],
    settings: Settings,
) -> None:
    """Go down each region's ranking in turn, guarding only what is reached, and mark the first that pass."""
    budget = len(checked) + settings.shortlist.checked

    def survivors(dial: float) -> Iterator[Candidate]:
        weights, source = cheap_ranker(settings).at(dial), contenders[0].features
        for each in sorted(contenders[1:], key=lambda each: (-score(weights, each.features, source), each.text)):
            if each.text not in checked and len(checked) < budget:
                checked[each.text] = guarded(each)
            if each.text in checked and not checked[each.text].stopped:
                yield checked[each.text]

    rankings = [survivors(dial) for dial in REGIONS]
    for _ in range(settings.shortlist.size):
        for ranking in rankings:
            if survivor := next(ranking, None):
                checked[survivor.text] = replace(survivor, shortlisted=True)
