"""Finding, in a piece's new text, the phrases that it had to keep."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

WORD_CHARACTER = r"[\w\u00ad\u0300-\u036f]"  # with the soft hyphen and combining accents
_INSIDE_A_WORD = re.compile(rf"(?<={WORD_CHARACTER})(?={WORD_CHARACTER})")
_NEIGHBOURS = 4  # words on each side that tell one occurrence from another
_WINDOW = 60  # characters that are searched for them


class _Placing(NamedTuple):
    """The best way to place the phrases so far, given where the last one goes."""

    score: float
    start: int
    end: int
    earlier: "_Placing | None"


def holds(kept: Sequence[str], text: str) -> bool:
    """Whether the text has these phrases exactly, in this order, and not as parts of longer words."""
    at = 0
    for phrase in kept:
        if (start := next(_occurrences(phrase, text, at), None)) is None:
            return False
        at = start + len(phrase)
    return True


def placed(spans: Sequence[tuple[int, int]], old: str, new: str) -> list[int]:
    """Where each span of the old text starts in the new one, which must hold them. The most alike neighbours win."""
    placings = [_Placing(0, 0, 0, None)]
    for start, end in spans:
        before, after = _neighbours(old, start, end)
        waiting, best, placings = placings[::-1], None, []
        for at in _occurrences(old[start:end], new, waiting[-1].end):
            while waiting and waiting[-1].end <= at:
                earlier = waiting.pop()
                best = earlier if best is None or earlier.score > best.score else best
            assert best is not None
            new_before, new_after = _neighbours(new, at, at + end - start)
            drift = abs(at / len(new) - start / len(old))
            score = _agreement(before, new_before) + _agreement(after, new_after) - drift / 10
            placings.append(_Placing(best.score + score, at, at + end - start, best))
    last = max(placings, key=lambda placing: placing.score)
    starts = []
    while last.earlier:
        starts.append(last.start)
        last = last.earlier
    return starts[::-1]


def is_inside_a_word(text: str, at: int) -> bool:
    return _INSIDE_A_WORD.match(text, at) is not None


def _occurrences(phrase: str, text: str, at: int) -> Iterator[int]:
    while (at := text.find(phrase, at)) >= 0:
        if not is_inside_a_word(text, at) and not is_inside_a_word(text, at + len(phrase)):
            yield at
        at += 1


def _neighbours(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    """The words before and the words after, the nearest first."""
    before = re.findall(r"\w+", text[max(0, start - _WINDOW) : start].lower())
    after = re.findall(r"\w+", text[end : end + _WINDOW].lower())
    return before[::-1][:_NEIGHBOURS], after[:_NEIGHBOURS]


def _agreement(old: list[str], new: list[str]) -> float:
    return sum(1 / (1 + rank + new.index(word)) for rank, word in enumerate(old) if word in new)
