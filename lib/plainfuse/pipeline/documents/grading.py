"""The changes that bring a document to a grade with the least risk, and the passages that keep it from one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from plainfuse.text.readability import Counts, count, summed

PROSE = ("sentence", "quotation")  # the kinds of piece that a grade is taken over
TITLES = ("heading", "label")  # those that only the glossary may change
_SLIGHT = 0.01  # the risk of any change at all, so that of two safe ones the larger is taken first


@dataclass(frozen=True)
class Wording:
    text: str
    risk: float = 0.0

    @cached_property
    def counts(self) -> Counts:
        return count(self.text)


@dataclass(frozen=True)
class Options:
    """A passage's safe wordings."""

    least: Wording  # as it is, but for house style
    best: Wording  # the ranker's choice
    others: Sequence[Wording] = ()


def most_for_a_grade(max_risk: float) -> float:
    """The risk allowed to a wording that the ranker passed over: a third of the odds of the limit."""
    return max_risk / (3 - 2 * max_risk)


def grade_of(texts: Iterable[str]) -> float:
    """Of sentences taken together, so that headings and code do not count."""
    return summed(map(count, texts)).grade


def toward(goal: float, passages: Sequence[Options], max_risk: float = 1.0) -> list[str]:
    """Only passages above the goal change, and only as many as it takes.

    The ranker's choices are taken first, in the order of what they lower the grade by for their risk. If that is not
    enough, other wordings are taken in the same way. Then each change that the goal can do without is undone.
    """
    draft = _Draft([each.least for each in passages])
    hard = [at for at, each in enumerate(passages) if each.least.counts.grade > goal]
    draft.lower([(at, passages[at].best) for at in hard], goal, must_gain=False)
    others = [(at, each) for at in hard for each in passages[at].others if each.risk <= most_for_a_grade(max_risk)]
    draft.lower(others, goal, must_gain=True)
    if draft.total.grade <= goal:
        for at in sorted(hard, key=lambda at: -draft.chosen[at].risk):
            if draft.with_one(at, passages[at].least).grade <= goal:
                draft.take(at, passages[at].least)
    return [each.text for each in draft.chosen]


def above(goal: float, texts: Sequence[str]) -> list[str]:
    """The passages that weigh most on the grade, as many as the rest would reach the goal without."""
    draft, nothing = _Draft([Wording(text) for text in texts]), Wording("")
    hard = [at for at, each in enumerate(draft.chosen) if each.counts.grade > goal]
    found = []
    for at in sorted(hard, key=lambda at: draft.with_one(at, nothing).grade):
        if draft.total.grade > goal:
            found.append(texts[at])
            draft.take(at, nothing)
    return found


class _Draft:
    """A wording for each passage, and their counts together."""

    def __init__(self, chosen: list[Wording]) -> None:
        self.chosen, self.total = chosen, summed(each.counts for each in chosen)

    def with_one(self, at: int, wording: Wording) -> Counts:
        columns = zip(self.total, self.chosen[at].counts, wording.counts, strict=True)
        return Counts(*(total - old + new for total, old, new in columns))

    def take(self, at: int, wording: Wording) -> None:
        self.total, self.chosen[at] = self.with_one(at, wording), wording

    def gain(self, at: int, wording: Wording) -> float:
        return self.total.grade - self.with_one(at, wording).grade

    def lower(self, changes: Sequence[tuple[int, Wording]], goal: float, must_gain: bool) -> None:
        def bargain(change: tuple[int, Wording]) -> float:
            at, wording = change
            return self.gain(at, wording) / (_SLIGHT + max(0, wording.risk - self.chosen[at].risk))

        for at, wording in sorted(changes, key=bargain, reverse=True):
            if self.total.grade > goal and (not must_gain or self.gain(at, wording) > 0):
                self.take(at, wording)
