"""From ratings to the pairs that a RankSVM learns from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from plainfuse.ranking.ranker import DIALS

SCALES = {"adequacy": (1, 5), "simplicity": (-2, 2), "overall": (0, 100)}
_NOISE = 0.02  # a smaller difference of utility says nothing


@dataclass(frozen=True)
class Rating:
    """One text's mean ratings, on the scales in SCALES."""

    text: str
    origin: str = "rewrite"
    adequacy: float | None = None
    simplicity: float | None = None
    overall: float | None = None
    given: dict[str, float] | None = None  # features from its proposer


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    preference: tuple[float, ...]  # at each dial: the sign says which is better, the size how much the pair counts


def with_source(source: str, ratings: Sequence[Rating]) -> list[Rating]:
    """The ratings, the source first. By definition it is fully adequate and no simpler than itself."""
    copies = [rating for rating in ratings if rating.text == source]
    overall = copies[0].overall if copies else None
    others = sorted((rating for rating in ratings if rating.text != source), key=lambda rating: rating.text)
    return [Rating(source, "source", 5, 0, overall), *others]


def utility(rating: Rating, dial: float) -> float | None:
    """The weighted geometric mean of adequacy and simplicity (Schwarzer 2018), each rescaled to (0, 1]."""
    if rating.adequacy is None or rating.simplicity is None:
        return None
    return float((rating.adequacy / 5) ** (1 - dial) * ((rating.simplicity + 3) / 5) ** dial)


def preference(first: Rating, second: Rating, dial: float) -> float:
    """Overall scores speak for the middle of the dial. Separate ratings speak wherever overall ones do not."""
    middle = 0.0
    gap = 0.0
    if first.overall is not None and second.overall is not None:
        middle = 1 - abs(2 * dial - 1)
        gap = middle * (first.overall - second.overall) / 100
    ours, theirs = utility(first, dial), utility(second, dial)
    if ours is not None and theirs is not None:
        gap += (1 - middle) * (ours - theirs)
    return gap if abs(gap) >= _NOISE else 0.0


def pairs(ratings: Sequence[Rating], most: int) -> list[Pair]:
    """Pairs among one source's ratings: all of them, or a sample of `most` seeded by the first text."""
    found = [
        Pair(i, j, tuple(preference(ratings[i], ratings[j], dial) for dial in DIALS))
        for i, j in combinations(range(len(ratings)), 2)
    ]
    found = [pair for pair in found if any(pair.preference)]
    return found if len(found) <= most else random.Random(ratings[0].text).sample(found, most)
