"""A block's text as a reader sees it, with the way back from each character to the source."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import repeat

from plainfuse.formats.blocks import BREAK, Run
from plainfuse.text.lexicon import zipf

_SPACES = " \t\r\n\f\v"
_GAP = re.compile(rf"[{_SPACES}]{{2,}}|[\t\r\n\f\v]")
_HYPHENATED = re.compile(r"([^\W\d_]+)([-\u00ad])$")
# In "pre- and post-war" the hyphen joins nothing.
_SECOND_HALF = re.compile(r"(?!(?:and|or|to)\b)[^\W\d_]+")
_LONGEST_HALF = 40
_KNOWN_WORD = 2.0  # Zipf frequency from which two halves are taken for one word, and not for a compound


class Visible:
    """In `text`, each stretch of white space is one space, and a word that was broken across lines is whole."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.breaks: set[int] = set()  # the spaces that stand for a break
        self.line_ends: set[int] = set()  # and those that stand for the end of a wrapped line
        self.joints: list[int] = []  # where the second half of each broken word begins
        self._starts, self._ends = array("q"), array("q")
        for text, start, end in runs:
            is_verbatim = len(text) == end - start
            self._starts.extend(range(start, end) if is_verbatim else repeat(start, len(text)))
            self._ends.extend(range(start + 1, end + 1) if is_verbatim else repeat(end, len(text)))
        self._origins = array("q")  # each character's place in the runs' joined text, and then the end of the last
        self.text = "".join(self._collapsed("".join(run.text for run in runs)))

    def _collapsed(self, raw: str) -> Iterator[str]:
        at, end = len(raw) - len(raw.lstrip(_SPACES)), len(raw.rstrip(_SPACES))
        for gap in _GAP.finditer(raw, at, end):
            is_break = BREAK in gap[0] or "\f" in gap[0]
            is_line_end = not is_break and ("\n" in gap[0] or "\r" in gap[0])
            hyphens = _hyphens_to_drop(raw, at, gap) if is_line_end else None
            words_end = gap.start() - (hyphens or 0)
            self._origins.extend(range(at, words_end))
            yield raw[at:words_end]
            at = gap.end()
            if hyphens is not None:
                self.joints.append(len(self._origins))
                continue
            if is_break or is_line_end:
                (self.breaks if is_break else self.line_ends).add(len(self._origins))
            self._origins.append(gap.start())
            yield " "
        self._origins.extend(range(at, end + 1))
        yield raw[at:end]

    def start_of(self, at: int) -> int:
        return self._starts[self._origins[at]]

    def end_of(self, at: int) -> int:
        return self._ends[self._origins[at]]

    def index(self, offset: int) -> int:
        """The first character that starts at this offset of the source, or after it."""
        return bisect_left(self._origins, offset, hi=len(self.text), key=self._starts.__getitem__)

    def sources(self, start: int, end: int) -> list[tuple[int, int]]:
        """The stretches of the source that spell these characters, without the markup between them."""
        stretches: list[tuple[int, int]] = []
        for at in range(self._origins[start], self._origins[end]):
            if stretches and self._starts[at] <= stretches[-1][1]:
                stretches[-1] = (stretches[-1][0], self._ends[at])
            else:
                stretches.append((self._starts[at], self._ends[at]))
        return stretches

    def stripped(self, start: int, end: int) -> tuple[int, int]:
        while start < end and self.text[end - 1].isspace():
            end -= 1
        while start < end and self.text[start].isspace():
            start += 1
        return start, end


def _hyphens_to_drop(raw: str, line_start: int, gap: re.Match[str]) -> int | None:
    """1 for "in-/frequently", 0 for "well-/known", and None if no word is broken at this line end."""
    if raw[gap.start() - 1] not in "-\u00ad":
        return None
    first = _HYPHENATED.search(raw, max(line_start, gap.start() - _LONGEST_HALF), gap.start())
    second = _SECOND_HALF.match(raw, gap.end())
    if not (first and second):
        return None
    return int(first[2] != "-" or zipf(first[1] + second[0]) >= _KNOWN_WORD)
