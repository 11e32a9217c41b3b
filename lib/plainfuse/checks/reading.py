"""The checker's reading of a pair: how sure it is of a fault, and the words that it doubts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from plainfuse.checks.finding import Finding, Side, Verdict
from plainfuse.checks.paragraphs import Part, parts
from plainfuse.models.checker_file import FAULTS, checker_base
from plainfuse.settings import Models

if TYPE_CHECKING:
    from plainfuse.backends.keras.checker import Reading

Pair = tuple[str, str]  # a source and its text
_UNCHANGED = -10.0  # the log odds of a fault where there is no change to read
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


def checker_verdicts(pairs: Sequence[Pair], models: Models) -> list[Verdict]:
    """For each pair. Keras is imported only now."""
    from plainfuse.backends.keras.checker import checker

    cut = [{part: part.of(*pair) for part in parts(*pair)} for pair in pairs]
    changed = [(source, text) for by_part in cut for source, text in by_part.values() if source != text]
    readings = dict(zip(changed, checker(checker_base(models), models.checker).read(changed), strict=True))
    return [_verdict(by_part, readings) for by_part in cut]


def _verdict(by_part: Mapping[Part, Pair], readings: Mapping[Pair, "Reading | None"]) -> Verdict:
    """The odds of a fault in any part are the sum of each part's."""
    odds = [_UNCHANGED]
    findings: list[Finding] = []
    for part, (source, text) in by_part.items():
        if source == text:
            continue
        if reading := readings[source, text]:
            odds.append(float(np.logaddexp.reduce(reading.logits, axis=None)))
            shifts = {"source": part.source[0], "text": part.text[0]}
            findings += (each.shifted(shifts) for each in _doubts(reading, source, text))
        else:
            findings.append(Finding("too_long", "text", *part.text, "this is too long to check"))
    return Verdict(tuple(findings), {"checker": round(float(np.logaddexp.reduce(odds)), 3)})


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
        side = sides[peak]
        if peak in taken or shown.count(side) == _MOST:
            continue
        alike = {at for at in range(len(odds)) if sides[at] == side and odds[at] > odds[peak] - _BESIDE}
        first, last = _run_around(peak, alike - taken)
        taken.update(range(first - 2, last + 3))
        shown.append(side)
        words = source if side == "source" else text
        start, end = _whole_words(words, reading.places[first][1], reading.places[last][2])
        kind = FAULTS[int(reading.logits[peak].argmax())]
        yield Finding(kind, side, start, end, _REASONS[kind, side].format(words[start:end]))


def _run_around(peak: int, among: set[int]) -> tuple[int, int]:
    first = last = peak
    while first - 1 in among:
        first -= 1
    while last + 1 in among:
        last += 1
    return first, last


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    start = min(end - 1, end - len(text[start:end].lstrip()))
    opening, closing = re.search(r"\w*$", text[max(0, start - 40) : start]), re.match(r"\w*", text[end:])
    return (
        start - len(opening[0]) if opening and text[start].isalnum() else start,
        end + len(closing[0]) if closing and text[end - 1].isalnum() else end,
    )
