"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

_MOST = 1_000  # words that are compared; comparing costs the square of this


def stretches(before: str, after: str) -> Iterator[tuple[bool, int, int, int, int]]:
    """Whether each is the same in both, and its offsets in the one and in the other."""
    old, new = (re.findall(r"\s*(?:\w+(?:['’.,]\w+)*|\S)|\s+", text) for text in (before, after))
    ours, theirs = ([0, *accumulate(map(len, words))] for words in (old, new))
    for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=max(len(old), len(new)) > _MOST).get_opcodes():
        yield change == "equal", ours[i], ours[j], theirs[k], theirs[m]


def moved(before: str, after: str, start: int, end: int) -> tuple[int, int]:
    """Where a stretch of `before` is in `after`."""
    places = []
    for is_same, i, j, k, m in stretches(before, after):
        if i < end and start < j:
            places += [k + max(0, start - i), m - max(0, j - end)] if is_same else [k, m]
    return min(places, default=0), max(places, default=0)
