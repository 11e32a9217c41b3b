"""Text put together from pieces, so that it reads as typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

FINAL_STOP = re.compile(r"""([.!?])["'”’)\]]*\s*$""")


@dataclass(frozen=True)
class Span:
    """A stretch of a candidate, with the white space before it, and the parent or rule that gave it."""

    text: str
    parent: str


def joined(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def merged(spans: Iterable[Span]) -> list[Span]:
    """Neighbours from one parent become one span."""
    return [Span(joined(run), parent) for parent, run in groupby(spans, key=lambda span: span.parent)]


def typeset(pieces: Sequence[Span], source: str) -> tuple[Span, ...]:
    """Join neighbours from one parent, and open with a capital and close with a stop if the source does."""
    spans = merged(pieces)
    opening = spans[0].text.lstrip()
    spans[0] = replace(spans[0], text=capitalised(opening) if source[:1].isupper() else opening)
    stop = FINAL_STOP.search(source)
    if stop and not FINAL_STOP.search(joined(spans)):
        spans[-1] = replace(spans[-1], text=spans[-1].text.rstrip(" ,;:") + stop[1])
    return tuple(spans)


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word is spelt like "iPhone" or is an address."""
    return text[0].upper() + text[1:] if re.match(r"[a-z][a-zà-ÿ'’-]*(?:[,;:]?\s|[.!?]?$)", text) else text


@dataclass(frozen=True, order=True)
class Edit:
    start: int
    end: int
    text: str
    parent: str


def edited(text: str, parent: str, edits: Iterable[Edit]) -> tuple[Span, ...]:
    """The text with the edits made. Of two that overlap, the earlier one is made."""
    spans, done = [], 0
    for edit in sorted(edits):
        if edit.start >= done:
            spans += [Span(text[done : edit.start], parent), Span(edit.text, edit.parent)]
            done = edit.end
    return tuple(span for span in (*spans, Span(text[done:], parent)) if span.text)
