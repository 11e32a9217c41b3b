"""The checker's reading of a pair: how sure it is of a fault, and the words that it doubts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from plainfuse.checks.finding import Finding, Side, Verdict, of_whole
from plainfuse.checks.paragraphs import parts
from plainfuse.models.checker_file import FAULTS, checker_base
from plainfuse.settings import Models

if TYPE_CHECKING:
    from plainfuse.backends.keras.checker import Reading

_DOUBTFUL = 0.0  # its log odds of a fault from which its place is worth showing
_BESIDE = 2.5  # a word whose log odds are this close to its neighbour's is part of the same finding
_MOST = 2  # findings on each side of a pair
_REASONS = {
    ("false", "text"): '"{}" may say something that the source does not',
    ("false", "source"): 'the meaning of "{}" may have changed',
    ("lost", "text"): 'something may be left out near "{}"',
    ("lost", "source"): '"{}" may be left out',
    ("broken", "text"): '"{}" may not be good English',
    ("broken", "source"): '"{}" may be badly put',
}


def checker_verdicts(pairs: Sequence[tuple[str, str]], models: Models) -> list[Verdict]:
    """For each source and its text. Keras is imported only now."""
    from plainfuse.backends.keras.checker import checker

    cut = [parts(*pair) for pair in pairs]
    asked = [
        (s[slice(*part.source)], t[slice(*part.text)]) for (s, t), some in zip(pairs, cut, strict=True) for part in some
    ]
    changed = [pair for pair in asked if pair[0] != pair[1]]
    readings = dict(zip(changed, checker(checker_base(models), models.checker).read(changed), strict=True))
    verdicts, pieces = [], iter(asked)
    for (_, text), some in zip(pairs, cut, strict=True):
        odds, findings = [-10.0], list[Finding]()
        for part, piece in zip(some, pieces, strict=False):
            if reading := readings.get(piece):
                odds.append(float(np.logaddexp.reduce(reading.logits, axis=None)))
                shifts = {"source": part.source[0], "text": part.text[0]}
                findings += (each.shifted(shifts) for each in _doubts(reading, *piece))
            elif piece in readings:
                findings.append(
                    replace(
                        of_whole("too_long", "this is too long to check", text), start=part.text[0], end=part.text[1]
                    )
                )
        verdicts.append(Verdict(tuple(findings), {"checker": round(float(np.logaddexp.reduce(odds)), 3)}))
    return verdicts


def _doubts(reading: "Reading", source: str, text: str) -> Iterator[Finding]:
    """The likeliest first. Each is a run of words around a peak."""
    odds = np.logaddexp.reduce(reading.logits, axis=1)
    if np.logaddexp.reduce(odds) < _DOUBTFUL:
        return
    sides: list[Side] = ["source" if side == "source" else "text" for side, _, _ in reading.places]
    taken, shown = set[int](), list[Side]()
    for peak in map(int, np.argsort(-odds)):
        if odds[peak] < min(odds.max() - 2, 0):
            break
        if peak in taken or shown.count(sides[peak]) == _MOST:
            continue
        is_part = [
            side == sides[peak] and value > odds[peak] - _BESIDE for side, value in zip(sides, odds, strict=True)
        ]
        first, last = peak, peak
        while first and is_part[first - 1] and first - 1 not in taken:
            first -= 1
        while last + 1 < len(odds) and is_part[last + 1] and last + 1 not in taken:
            last += 1
        taken.update(range(first - 2, last + 3))
        shown.append(sides[peak])
        words = source if sides[peak] == "source" else text
        start, end = _whole_words(words, reading.places[first][1], reading.places[last][2])
        kind = FAULTS[int(reading.logits[peak].argmax())]
        yield Finding(kind, sides[peak], start, end, _REASONS[kind, sides[peak]].format(words[start:end]))


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    start = min(end - 1, end - len(text[start:end].lstrip()))
    opening, closing = re.search(r"\w*$", text[max(0, start - 40) : start]), re.match(r"\w*", text[end:])
    return (
        start - len(opening[0]) if opening and text[start].isalnum() else start,
        end + len(closing[0]) if closing and text[end - 1].isalnum() else end,
    )
