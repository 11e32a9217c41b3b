"""The pieces of a document: its sentences, headings and labels, each with its context."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from plainfuse.formats.blocks import Place
from plainfuse.formats.paragraphs import Paragraph, Sentence
from plainfuse.formats.typed_lists import style_of
from plainfuse.text.context import LEADS_IN

Kind = Literal["sentence", "heading", "label", "quotation", "fixed"]

_FULL_STOP = re.compile(r"[.!?…][\"'”’)\]]*$")
# The fewest words that are taken for a sentence: with a full stop, as a clause of a list, and with no sign of either.
_WORDS_WITH_A_STOP, _WORDS_IN_A_CLAUSE, _WORDS_ALONE = 2, 3, 7


@dataclass(frozen=True)
class Piece:
    text: str  # what a reader sees
    kind: Kind
    kept: tuple[str, ...]  # the phrases of `text` that an edit must keep, exactly and in this order
    block: int  # the same for the pieces of one paragraph, item or cell
    place: Place
    heading: str  # the nearest one above
    lead_in: str  # for a list item, the piece that introduces its list, if that ends with a colon or a dash
    line: int  # from 1; in Word, the paragraph's number
    marker_words: int  # in the marker that the file spells out for its block: 1 for "(a)" or "2.", 0 for a bullet


class Located(NamedTuple):
    piece: Piece
    paragraph: Paragraph
    sentence: Sentence


class _Lists:
    """The lists that are open, the outermost first, each with its lead-in."""

    def __init__(self) -> None:
        self._lead_ins: dict[Hashable, str] = {}

    def lead_in(self, key: Hashable, previous: str) -> str:
        if key is None:
            self._lead_ins.clear()
            return ""
        lead_in = self._lead_ins.setdefault(key, previous if previous.endswith(LEADS_IN) else "")
        while next(reversed(self._lead_ins)) != key:
            self._lead_ins.popitem()
        return lead_in


def located_pieces(paragraphs: Iterable[Paragraph], lines: list[int]) -> Iterator[Located]:
    """`lines` holds the offset at which each line starts."""
    lists = _Lists()
    heading = previous = previous_marker = ""
    number = line = 0
    for paragraph in paragraphs:
        block = paragraph.block
        for part, sentences in groupby(paragraph.sentences, key=lambda sentence: sentence.part):
            marker = paragraph.text[part.marker_start : part.start]
            key = (block.list_key, style_of(marker, previous_marker)) if marker else block.list_key
            lead_in = lists.lead_in(key, previous)
            place = "item" if marker else block.place
            marker_words = any(map(str.isalnum, marker)) + (0 if part.marker_start else block.marker_words)
            for sentence in sentences:
                while line < len(lines) and lines[line] <= paragraph.visible.start_of(sentence.start):
                    line += 1
                text = paragraph.text[sentence.start : sentence.end]
                kept = tuple(paragraph.text[phrase.start : phrase.end] for phrase in sentence.kept)
                kind = _kind(paragraph, sentence, text, kept, lead_in)
                piece = Piece(text, kind, kept, number, place, heading, lead_in, line, marker_words)
                yield Located(piece, paragraph, sentence)
                previous = text
            heading = previous if part.is_title else heading
            previous_marker = marker or previous_marker
            number += 1


def _kind(paragraph: Paragraph, sentence: Sentence, text: str, kept: tuple[str, ...], lead_in: str) -> Kind:
    if sentence.is_fixed:
        return "fixed"
    if paragraph.block.role == "quotation":
        return "quotation"
    if sentence.part.is_title:
        return "heading"
    if sentence.is_quoted:
        return "quotation"
    words = len(text.split())
    has_stop = _FULL_STOP.search(text[-8:]) is not None
    is_clause = bool(lead_in) or text.endswith((*LEADS_IN, ";"))
    fewest = _WORDS_IN_A_CLAUSE if is_clause else _WORDS_ALONE
    if words < (_WORDS_WITH_A_STOP if has_stop else fewest):
        return "label"
    if sum(map(str.isalnum, text)) > sum(map(str.isalnum, "".join(kept))):
        return "sentence"
    return "fixed" if has_stop else "label"  # all of it is a link, or emphasis
