"""Changes to visible text as changes to the source, which leave the markup where it is."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plainfuse.formats.changes import Change
from plainfuse.formats.paragraphs import Paragraph, Sentence


class Splice(NamedTuple):
    """A stretch of the source, and what takes its place."""

    start: int
    end: int
    text: str = ""
    like: int = -1  # the offset of a character whose formatting the text takes


def reworded(paragraph: Paragraph, sentence: Sentence, changes: Iterable[Change]) -> Iterator[Splice]:
    visible = paragraph.visible
    # New text goes outside the markup of a kept phrase. A space just inside it, as in "<a>form </a>", is moved out.
    outside = {sentence.end: visible.end_of(sentence.end - 1)}
    inner_spaces = set()
    for phrase in sentence.kept:
        outside |= {phrase.start: phrase.source_start, phrase.end: phrase.source_end}
        if phrase.start and visible.start_of(phrase.start - 1) >= phrase.source_start:
            outside[phrase.start - 1] = phrase.source_start
            inner_spaces.add(phrase.start - 1)
        if phrase.end < len(paragraph.text) and visible.start_of(phrase.end) < phrase.source_end:
            inner_spaces.add(phrase.end)
    inner_spaces -= visible.breaks
    phrase_starts = {phrase.start for phrase in sentence.kept}
    like = _plain_character(paragraph, sentence)
    for start, end, text in changes:
        if text and start == end and start in inner_spaces and start + 1 not in phrase_starts:
            end, text = end + 1, text + paragraph.text[start]
        elif text and start in phrase_starts and start - 1 in inner_spaces:
            start, text = start - 1, paragraph.text[start - 1] + text
        if text:
            at = outside[start] if start in outside else visible.start_of(start)
            yield Splice(at, at, text, like)
        # Only a kept word has a break after it, so only a change's first character can be one.
        if start < end and start in visible.breaks:
            start += 1
        yield from (Splice(*source) for source in visible.sources(start, end))


def erased(paragraph: Paragraph, change: Change) -> Iterator[Splice]:
    """Text goes with its own links, emphasis and note marks."""
    yield from (Splice(*source) for source in paragraph.visible.sources(change.start, change.end))
    start, end = paragraph.visible.stripped(change.start, change.end)
    for spot in paragraph.spots_within(start, end):
        if spot.mark.kind in ("styled", "literal"):
            yield Splice(spot.mark.start, spot.mark.end)


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    """Splices that overlap or touch become one."""
    ordered: list[Splice] = []
    for splice in sorted(splices, key=lambda splice: splice.start):
        if ordered and splice.start <= ordered[-1].end:
            last = ordered.pop()
            like = last.like if last.text else splice.like
            splice = Splice(last.start, max(last.end, splice.end), last.text + splice.text, like)
        ordered.append(splice)
    return ordered


def applied(source: str, splices: Iterable[Splice | Change], start: int = 0, end: int | None = None) -> str:
    """A stretch of the source with these splices, which are in order."""
    parts = []
    for splice in splices:
        parts += [source[start : splice.start], splice.text]
        start = max(start, splice.end)
    return "".join([*parts, source[start:end]])


def _plain_character(paragraph: Paragraph, sentence: Sentence) -> int:
    starts = [sentence.start, *(phrase.end for phrase in sentence.kept)]
    ends = [*(phrase.start for phrase in sentence.kept), sentence.end]
    free = (at for start, end in zip(starts, ends, strict=True) for at in range(start, end))
    return next((paragraph.visible.start_of(at) for at in free if paragraph.text[at].isalnum()), -1)
