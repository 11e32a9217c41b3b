"""Parses, adds the grammar's and the word graph's proposals, applies the rules, and keeps the few that rank well."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.pipeline.checking import ruled
from plainfuse.pipeline.parents import author_of, parsed, voting, with_parents
from plainfuse.pipeline.rankers import Describing, cheap_ranker, discouraged_terms, weights_at
from plainfuse.pipeline.records import Candidate, Passage, candidate_of, whole
from plainfuse.proposers.fusion.fuse import fusions
from plainfuse.proposers.protocol import DELETES, Brief
from plainfuse.ranking.ranker import score
from plainfuse.settings import Settings
from plainfuse.text.parser import parse

# The shortlist serves the whole dial, so a level's result does not depend on which others were asked for.
REGIONS = (0.5, 0.25, 0.9)


def shortlist(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    contested = {at: each for at, each in enumerate(passages) if _is_contested(each, settings)}
    if settings.models.parser == "spacy":
        decided = [each for each in passages if each.is_decided and len(each.candidates) > 1]
        candidates = [each for passage in (*contested.values(), *decided) for each in passage.candidates]
        _parse_ahead([each for each in candidates if not each.stopped], settings)
    contests = {at: Contest(with_parents(passage, settings), settings) for at, passage in contested.items()}
    # In rounds, so that the parser has a batch each time.
    while due := [(contest, each) for contest in contests.values() for each in contest.due()]:
        if settings.guards.enabled:
            _parse_ahead([each for _, each in due], settings)
        for contest, each in due:
            contest.checked[each.text] = ruled(contest.passage, each, settings)
    return [contests[at].decided() if at in contests else _uncontested(p, settings) for at, p in enumerate(passages)]


def _parse_ahead(candidates: Sequence[Candidate], settings: Settings) -> None:
    """The parser is faster on a batch, and remembers what it has parsed."""
    parse([each.text for each in candidates if len(each.text) <= settings.limits.fused_characters])


def _is_contested(passage: Passage, settings: Settings) -> bool:
    has_rivals = len(passage.candidates) > 1 or passage.ratings or "grammar" in settings.candidates
    return not passage.skipped and bool(has_rivals or discouraged_terms(passage.source, settings))


def _uncontested(passage: Passage, settings: Settings) -> Passage:
    return passage.with_changed([ruled(passage, passage.candidates[-1], settings)]) if passage.is_decided else passage


class Contest:
    """One passage's candidates, with their cheap features."""

    def __init__(self, passage: Passage, settings: Settings) -> None:
        self.passage, self.settings, self.describing = passage, settings, Describing(passage, settings)
        self.source, *self.rivals = map(self.describing, self._gathered())
        self.orders = list(map(self._in_order, REGIONS)) if settings.shortlist.enabled else []
        # A parent is always a finalist, as a fusion must be better than each of them.
        sure = {*passage.parents.values(), *(each.text for each in passage.ratings)}
        self.unsifted = [each for each in self.rivals if each.text in sure or not settings.shortlist.enabled]
        # With a grade to reach, the wording that is needed may be one that ranks low.
        has_a_grade = passage.wants_choices and settings.documents.grade is not None
        self.size = settings.shortlist.size * (2 if has_a_grade else 1)
        at_once = [each for each in self.rivals if each.origin in ("rewrite", "model") or not settings.guards.enabled]
        self.at_once = list({each.text: each for each in (*at_once, *self.unsifted)}.values())
        self.checked: dict[str, Candidate] = {}  # by text, with what the rules found

    def due(self) -> list[Candidate]:
        """Those that the rules must see next. It goes down each region's ranking in turn, until enough have passed."""
        if not self.checked and self.at_once:
            return self.at_once
        if len(self.checked) >= len(self.at_once) + self.settings.shortlist.checked:
            return []
        stopped = {text for text, each in self.checked.items() if each.stopped}
        rankings = [[each for each in order if each.text not in stopped] for order in self.orders]
        for place in range(self.size):
            for ranking in rankings:
                if place < len(ranking) and ranking[place].text not in self.checked:
                    return [ranking[place]]
        return []

    def decided(self) -> Passage:
        """The first of each region's ranking that passed are marked."""
        passage, settings, checked = self.passage, self.settings, self.checked
        passed = {text for text, each in checked.items() if not each.stopped}
        rankings = ([each.text for each in order if each.text in passed] for order in self.orders)
        chosen = {text for ranking in rankings for text in ranking[: self.size]}
        chosen |= {each.text for each in self.unsifted} & passed
        source = replace(ruled(passage, self.source, settings), shortlisted=True)
        marked = (replace(each, shortlisted=each.text in chosen) for each in checked.values())
        refused = (each for each in passage.candidates if each.stopped and each.text not in checked)
        return replace(passage, candidates=(source, *marked, *refused))

    def _gathered(self) -> list[Candidate]:
        passage, allowed = self.passage, self.settings.candidates
        barred = {origin for origin, name in (("rewrite", "rewrites"), ("fusion", "fusion")) if name not in allowed}
        found = [each for each in passage.candidates if each.origin not in barred and not each.stopped]
        if "fusion" in allowed and voting(passage):
            found += new_fusions(passage, self.describing, self.settings)
        known = {each.text for each in (*found, *passage.candidates)}
        # A person's rewrite that is no longer given was withdrawn or rejected, and so stays out.
        rated = (each for each in passage.ratings if each.text not in known and each.origin in allowed)
        return [*found, *(whole(each.text, each.origin, "ratings") for each in rated)]

    def _in_order(self, dial: float) -> list[Candidate]:
        weights = weights_at(cheap_ranker(self.settings), dial, self.passage.voters, self.settings)
        may_delete = self.settings.allows_deletion(str(dial))  # else they would crowd out those that can win
        rivals = (each for each in self.rivals if may_delete or not each.features.get(DELETES))
        return sorted(rivals, key=lambda each: (-score(weights, each.features, self.source.features), each.text))


def new_fusions(passage: Passage, describing: Describing, settings: Settings) -> list[Candidate]:
    """The new texts in the word graph that agree most with the rewrites."""
    found: dict[str, Candidate] = {}
    known = {each.text for each in passage.candidates}
    most = settings.shortlist.scored if settings.shortlist.enabled else None
    merit = describing.describe.consensus if most else None
    (proposals,) = fusions([Brief(passage.source, parents=parsed(passage.parents, settings), merit=merit)], settings)
    for each in map(candidate_of, proposals):
        if each.text not in known:
            found.setdefault(each.text, replace(each, author=author_of(passage, each.spans)))
        if most and len(found) == most:
            break
    return list(found.values())
