"""The word-level changes that turn a piece into its new text, and those that drop it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from plainfuse.formats.kept import WORD_CHARACTER, placed
from plainfuse.formats.paragraphs import Paragraph, Sentence

_TOKEN = re.compile(rf"{WORD_CHARACTER}+(?:['’.,-]{WORD_CHARACTER}+)*|[^ ]")


class Change(NamedTuple):
    """A stretch of a paragraph's visible text, and what takes its place."""

    start: int
    end: int
    text: str


def rewording(paragraph: Paragraph, sentence: Sentence, new: str, by_word: bool = True) -> Iterator[Change]:
    """No change touches a kept phrase. Unless `by_word`, all the text between two of them is written anew."""
    old_at, new_at = sentence.start, 0
    for old_start, new_start, length in [*_pins(paragraph, sentence, new), (sentence.end, len(new), 0)]:
        between = Change(old_at, old_start, new[new_at:new_start])
        if by_word:
            yield from _differences(paragraph, between)
        elif between.start < between.end or between.text:
            yield between
        old_at, new_at = old_start + length, new_start + length


def dropping(paragraph: Paragraph, dropped: Sequence[Sentence]) -> Iterator[Change]:
    """Sentences go with one of the spaces around them, and a typed item that is left empty goes with its marker."""
    text, visible = paragraph.text, paragraph.visible
    stretches: list[tuple[int, int]] = []
    for sentence in dropped:
        start, end, part = sentence.start, sentence.end, sentence.part
        if stretches and text[stretches[-1][1] : start].isspace() and stretches[-1][1] > part.start:
            start = stretches.pop()[0]
        if start <= part.start and visible.stripped(end, part.end)[1] == end:
            start = min(start, part.marker_start)
        if stretches and text[stretches[-1][1] : start].isspace():
            start = stretches.pop()[0]
        stretches.append((start, end))
    after_markers = {part.start for part in paragraph.parts if part.marker_start < part.start}
    for start, end in stretches:
        before = visible.stripped(0, start)[1]
        after = visible.stripped(end, len(text))[0]
        keeps_before = after < len(text) and _strength(paragraph, before, start) > _strength(paragraph, end, after)
        if not before or start in after_markers or keeps_before:
            yield Change(start, after, "")
        else:
            yield Change(before, end, "")


def _strength(paragraph: Paragraph, start: int, end: int) -> int:
    """A break outranks the end of a line, and that outranks a space."""
    spaces = range(start, end)
    has_break = not paragraph.visible.breaks.isdisjoint(spaces)
    has_line_end = not paragraph.visible.line_ends.isdisjoint(spaces)
    return 2 * has_break + has_line_end


def _pins(paragraph: Paragraph, sentence: Sentence, new: str) -> Iterator[tuple[int, int, int]]:
    """What stays whatever else changes: its start in the paragraph, its start in the new text, and its length."""
    spans = [(phrase.start - sentence.start, phrase.end - sentence.start) for phrase in sentence.kept]
    starts = placed(spans, paragraph.text[sentence.start : sentence.end], new)
    for phrase, start, next_start in zip(sentence.kept, starts, [*starts[1:], len(new)], strict=False):
        length = phrase.end - phrase.start
        yield phrase.start, start, length
        space = new.find(" ", start + length, next_start)
        if phrase.end < sentence.end and phrase.end in paragraph.visible.breaks and space >= 0:
            yield phrase.end, space, 1


def _differences(paragraph: Paragraph, whole: Change) -> Iterator[Change]:
    old = list(_TOKEN.finditer(paragraph.text, whole.start, whole.end))
    new = list(_TOKEN.finditer(whole.text))
    matcher = SequenceMatcher(None, [token[0] for token in old], [token[0] for token in new])
    same = [
        (old[match.a + step].span(), new[match.b + step].span())
        for match in matcher.get_matching_blocks()
        for step in range(match.size)
    ]
    old_at, new_at = whole.start, 0
    for (old_start, old_end), (new_start, new_end) in [*same, ((whole.end, 0), (len(whole.text), 0))]:
        if paragraph.text[old_at:old_start] != whole.text[new_at:new_start]:
            yield _without_shared_spaces(paragraph, Change(old_at, old_start, whole.text[new_at:new_start]))
        old_at, new_at = old_end, new_end


def _without_shared_spaces(paragraph: Paragraph, change: Change) -> Change:
    """Where only one of two spaces can stay, it is the one that ends a line."""
    start, end, text = change
    last_matters = end - 1 > start and end - 1 in paragraph.visible.line_ends and text == " "
    if start < end and text.startswith(" ") and paragraph.text[start] == " " and not last_matters:
        start, text = start + 1, text[1:]
    if start < end and text.endswith(" ") and paragraph.text[end - 1] == " ":
        end, text = end - 1, text[:-1]
    return Change(start, end, text)
