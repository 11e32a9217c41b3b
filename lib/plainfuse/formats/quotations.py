"""Which sentences are someone else's words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

Span = tuple[int, int]

_OPENS = r"(?<![^\s(\[:—–\"'“‘-])"
_DOUBLE = re.compile(rf'(?P<opens>[“«]|{_OPENS}"(?=[^\s.,;:!?)]))|(?P<closes>[”»"]|\'\')')
# An apostrophe inside a word is neither, and one after an s may only be a possessive.
_SINGLE = re.compile(
    rf"(?P<opens>{_OPENS}[‘'](?!\d\ds\b)(?=[^\s.,;:!?)]))|(?P<may_close>(?<=s)[’'](?= \w))|(?P<closes>[’'](?!\w))"
)


def quoted(text: str, sentences: Sequence[Span]) -> set[int]:
    """The numbers of the sentences that lie inside a quotation, or share one with another sentence."""
    starts, ends = [start for start, _ in sentences], [end for _, end in sentences]
    found: set[int] = set()
    for marks in (_DOUBLE, _SINGLE):
        for start, end in _quotations(text, marks):
            touched = range(bisect_right(ends, start), bisect_left(starts, end))
            runs_on = end > len(text)
            holds_a_sentence = touched and start <= starts[touched[0]] and ends[touched[0]] <= end + 1
            if len(touched) > 1 or runs_on or holds_a_sentence:
                found.update(touched)
    return found


def _quotations(text: str, marks: re.Pattern[str]) -> Iterator[Span]:
    """One that runs on into the next paragraph ends past the text."""
    opened: int | None = None
    possible_end: int | None = None
    since, is_nested = 0, False  # where the quotation may have begun that a spare mark closes
    for count, mark in enumerate(marks.finditer(text)):
        if mark.lastgroup == "opens":
            if opened is not None and possible_end:
                yield opened, possible_end
            if opened is None or possible_end:
                opened, possible_end = mark.start(), None
            else:
                is_nested = True
        elif opened is None:
            if (not count or mark[0] in "”»") and text.endswith((".", "!", "?"), 0, mark.start()):
                yield since, mark.end()  # it held another quotation, or was opened in an earlier paragraph
        elif mark.lastgroup == "may_close":
            possible_end = possible_end or mark.end()
        else:
            yield opened, mark.end()
            since, is_nested = opened if is_nested else mark.end(), False
            opened = possible_end = None
    # A lone straight mark is more often an apostrophe, as in 'tis.
    if opened is not None and (possible_end or text[opened] != "'"):
        yield opened, possible_end or len(text) + 1
