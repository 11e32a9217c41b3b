"""Which sentences of a revised document stand for each sentence of the original.

Phrases that occur once in each document give a rough path, as in patience diff. Dynamic programming then finds the
best assignment near that path, so the cost is linear in the documents' length.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import log

from plainfuse.text.lexicon import is_content

_MOST_SENTENCES = 8  # that one sentence may become
_SLACK = 4  # sentences on each side of a known point of the path
_WIDEST = 40  # and on each side of a guessed one
_STEM = 5  # letters by which two forms of a word are taken for one

# Scores, in shared content words.
_STOPWORD = 0.25
_SAME_TEXT = 2.0
_SAME_EDGE = 0.5  # for opening, or closing, its paragraph as the original did
_SAME_KIND = 0.5  # for being a heading if the original was
_UNEQUAL_LENGTH = -0.5  # times the logarithm of the ratio
_ACROSS_PARAGRAPHS = -1.5
_STRAY_SENTENCE = -4.0  # for one that stands for nothing, though the rest of its paragraph does


@dataclass(frozen=True)
class Line:
    """A sentence. An original has a second wording if one was offered to the editor."""

    wordings: tuple[str, ...]
    opens: bool
    closes: bool
    is_heading: bool

    @cached_property
    def stems(self) -> dict[str, float]:
        words = re.findall(r"\w+", " ".join(self.wordings).lower())
        return {word[:_STEM]: 1 if is_content(word) else _STOPWORD for word in sorted(words, key=is_content)}


def phrases(text: str) -> set[tuple[str, ...]]:
    """Each three words in a row, or all the words of a shorter text."""
    words = re.findall(r"\w+", text.lower())
    return set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}


def matched(originals: Sequence[Line], revised: Sequence[Line]) -> list[range]:
    """For each original, the revised lines that stand for it: none if it was deleted."""
    paragraph_ends = list(range(1, len(revised) + 1))
    for at in reversed(range(len(revised) - 1)):
        paragraph_ends[at] = at + 1 if revised[at].closes else paragraph_ends[at + 1]
    # rows[i][j]: the best score with i originals and j revised lines used, and the lines that the last original took.
    rows: list[dict[int, tuple[float, range]]] = [{0: (0, range(0))}]
    for number, window in enumerate(_windows(originals, revised)):
        row, following = rows[-1], dict[int, tuple[float, range]]()
        for at in range(min(row), window.stop):
            if at not in row:
                continue
            score, taken = row[at]
            if at + 1 in window or at < window.start:
                _offer(row, at + 1, score + _STRAY_SENTENCE, taken)
                if revised[at].opens:
                    _offer(row, paragraph_ends[at], score, taken)
            if number < len(originals) and at in window:
                _offer(following, at, score, range(at, at))
                for count, gain in enumerate(_gains(originals[number], revised[at : at + _MOST_SENTENCES]), start=1):
                    _offer(following, at + count, score + gain, range(at, at + count))
        rows.append(following)
    found, at = [], len(revised)
    for row in reversed(rows[1:-1]):
        found.append(row[at][1])
        at = found[-1].start
    return found[::-1]


def _offer(row: dict[int, tuple[float, range]], at: int, score: float, taken: range) -> None:
    """Of equal scores the later wins, so that an added sentence goes with the one before it."""
    if at not in row or score >= row[at][0]:
        row[at] = (score, taken)


def _gains(original: Line, lines: Sequence[Line]) -> Iterator[float]:
    """The score for taking the first line, the first two, and so on."""
    unmatched, text, total = dict(original.stems), "", 0.0
    for count, line in enumerate(lines):
        shared = sum(unmatched.pop(stem) for stem in unmatched.keys() & line.stems.keys())
        if count and line.opens and not shared:
            return
        total += shared
        if count:
            total += _ACROSS_PARAGRAPHS * line.opens
        else:
            total += _SAME_EDGE * (line.opens == original.opens) + _SAME_KIND * (line.is_heading == original.is_heading)
        text = f"{text} {line.wordings[0]}" if count else line.wordings[0]
        unequal = min(abs(log(len(text) / len(wording))) for wording in original.wordings)
        ending = _SAME_EDGE * (line.closes == original.closes)
        yield total + ending + _SAME_TEXT * (text in original.wordings) + _UNEQUAL_LENGTH * unequal


def _windows(originals: Sequence[Line], revised: Sequence[Line]) -> Iterator[range]:
    """For each count of originals, from none to all, the counts of revised lines that may go with it."""
    path = [(-1, 0), *_longest_chain(_landmarks(originals, revised)), (len(originals), len(revised))]
    for (first, low), (last, high) in pairwise(path):
        step = (high - low) / max(1, last - first)
        for number in range(first + 1, last + 1):
            start = max(low - _SLACK, int(low + (number - first - 1) * step) - _WIDEST, 0)
            end = min(high + _SLACK, int(low + (number - first) * step) + _WIDEST, len(revised))
            yield range(start, end + 1)


def _landmarks(originals: Sequence[Line], revised: Sequence[Line]) -> list[tuple[int, int]]:
    """Each original that has phrases of its own, with the revised line that has the most of them."""
    old, new = _sole_owners(originals), _sole_owners(revised)
    votes = Counter((number, new[phrase]) for phrase, number in old.items() if phrase in new)
    best = dict(sorted(votes, key=lambda pair: (votes[pair], -pair[1])))
    return sorted(best.items())


def _sole_owners(lines: Sequence[Line]) -> dict[tuple[str, ...], int]:
    owners: dict[tuple[str, ...], int] = {}
    for number, line in enumerate(lines):
        for phrase in set().union(*map(phrases, line.wordings)):
            owners[phrase] = -1 if phrase in owners else number
    return {phrase: number for phrase, number in owners.items() if number >= 0}


def _longest_chain(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs whose second numbers never fall."""
    tails: list[int] = []  # for each length, the pair that ends the best chain of that length
    earlier: list[int] = []
    for at, (_, second) in enumerate(pairs):
        length = bisect_right(tails, second, key=lambda tail: pairs[tail][1])
        earlier.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [at]
    chain, at = [], tails[-1] if tails else -1
    while at >= 0:
        chain.append(pairs[at])
        at = earlier[at]
    return chain[::-1]
