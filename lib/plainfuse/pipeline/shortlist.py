"""Parses, adds the grammar's and the word graph's proposals, applies the rules, and keeps the few that rank well."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from plainfuse.pipeline.parents import Family, family
from plainfuse.pipeline.people import with_warnings
from plainfuse.pipeline.rankers import GLOSSARY_FEATURE, cheap_ranker, final_ranker, weights_at
from plainfuse.pipeline.records import Candidate, Passage, candidate_of, whole
from plainfuse.proposers.fusion.fuse import fusions
from plainfuse.proposers.protocol import Brief
from plainfuse.ranking.features.cheap import FEATURES, Describer
from plainfuse.ranking.ranker import score
from plainfuse.settings import Settings
from plainfuse.text.glossary import discouraged
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.parser import parse

# The shortlist serves the whole dial, so a level's result does not depend on which others were asked for.
REGIONS = (0.5, 0.25, 0.9)


def shortlist(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    contested = {at: each for at, each in enumerate(passages) if _is_contested(each, settings)}
    if settings.models.parser == "spacy":
        parse([each.text for passage in contested.values() for each in passage.candidates if not each.stopped])
    contests = {at: Contest(passage, settings) for at, passage in contested.items()}
    if settings.guards.enabled:
        parse([each.text for contest in contests.values() for each in contest.front_runners()])
    return [contests[at].decided() if at in contests else with_warnings(p, settings) for at, p in enumerate(passages)]


def _is_contested(passage: Passage, settings: Settings) -> bool:
    has_rivals = len(passage.candidates) > 1 or passage.ratings or "grammar" in settings.candidates
    return not passage.skipped and bool(has_rivals or _discouraged(passage.source, settings))


def _discouraged(text: str, settings: Settings) -> float:
    return float(len(discouraged(text, settings.glossary.replace, settings.glossary.protect)))


class Contest:
    """One passage's candidates, with their cheap features."""

    def __init__(self, passage: Passage, settings: Settings) -> None:
        self.passage, self.settings = passage, settings
        self.kin = family(passage.candidates, settings)
        self.describe = Describer(passage.source, self.kin.voters, load_ngrams(settings.models.ngrams))
        wanted = cheap_ranker(settings).weights | final_ranker(settings).weights
        self.names = [name for name in FEATURES if name in wanted]
        self.source, *self.rivals = map(self._described, self._gathered())
        self.orders = list(map(self._in_order, REGIONS)) if settings.shortlist.enabled else []
        rated = {each.text for each in passage.ratings}
        self.unsifted = [each for each in self.rivals if each.text in rated or not settings.shortlist.enabled]
        # With a grade to reach, the wording that is needed may be one that ranks low.
        has_a_grade = passage.wants_choices and settings.documents.grade is not None
        self.size = settings.shortlist.checked if has_a_grade else settings.shortlist.size

    def front_runners(self) -> list[Candidate]:
        """Those that are sure to be shown to the rules."""
        return [*self.unsifted, *(each for order in self.orders for each in order[: self.size])]

    def decided(self) -> Passage:
        """Go down each region's ranking in turn, checking only what is reached, and mark the first that pass."""
        kin, settings = self.kin, self.settings
        at_once = [each for each in self.rivals if each.text in kin.parses or not settings.guards.enabled]
        checked = {each.text: kin.checked(each, settings) for each in (*at_once, *self.unsifted)}
        budget = len(checked) + settings.shortlist.checked

        def survivors(order: Sequence[Candidate]) -> Iterator[str]:
            for each in order:
                if each.text not in checked and len(checked) < budget:
                    checked[each.text] = kin.checked(each, settings)
                if each.text in checked and not checked[each.text].stopped:
                    yield each.text

        rankings = list(map(survivors, self.orders))
        chosen = {next(ranking, None) for _ in range(self.size) for ranking in rankings}
        chosen |= {each.text for each in self.unsifted if not checked[each.text].stopped}
        marked = (replace(each, shortlisted=each.text in chosen) for each in checked.values())
        refused = [each for each in kin.refused if each.text not in checked]  # another may have written the same
        candidates = (replace(self.source, shortlisted=True), *marked, *refused)
        return replace(self.passage, candidates=candidates, voters=kin.voters_are)

    def _gathered(self) -> list[Candidate]:
        allowed = self.settings.candidates
        barred = {origin for origin, name in (("rewrite", "rewrites"), ("fusion", "fusion")) if name not in allowed}
        found = [each for each in self.kin.proposed if each.origin not in barred]
        if "fusion" in allowed and self.kin.voters:
            found += new_fusions(self.kin, self.describe, self.settings)
        known = {each.text for each in (*found, *self.kin.refused)}
        # A person's rewrite that is no longer given was withdrawn or rejected, and so stays out.
        rated = (each for each in self.passage.ratings if each.text not in known and each.origin in allowed)
        return [*found, *(whole(each.text, each.origin, "ratings") for each in rated)]

    def _described(self, candidate: Candidate) -> Candidate:
        features = self.describe(candidate.text, candidate.origin, self.names, candidate.features)
        if self.settings.glossary.replace:
            features[GLOSSARY_FEATURE] = _discouraged(candidate.text, self.settings)
        return replace(candidate, features=features)

    def _in_order(self, dial: float) -> list[Candidate]:
        weights = weights_at(cheap_ranker(self.settings), dial, self.kin.voters_are, self.settings)
        return sorted(self.rivals, key=lambda each: (-score(weights, each.features, self.source.features), each.text))


def new_fusions(kin: Family, describe: Describer, settings: Settings) -> list[Candidate]:
    """The new texts in the word graph that agree most with the rewrites."""
    found: dict[str, Candidate] = {}
    most = settings.shortlist.scored if settings.shortlist.enabled else None
    brief = Brief(kin.proposed[0].text, parents=kin.parents, merit=describe.consensus if most else None)
    for each in map(candidate_of, fusions([brief], settings)[0]):
        if each.text not in kin.parses:
            found.setdefault(each.text, replace(each, author=kin.author_of(each.spans)))
        if len(found) == most:
            break
    return list(found.values())
