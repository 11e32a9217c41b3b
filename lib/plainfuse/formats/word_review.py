"""What an editor decided, read from the Word file that they send back.

Accepting or rejecting a change erases its mark, so decisions are inferred from the text.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from lxml import etree

from plainfuse.formats.document import NOTHING, Edits
from plainfuse.formats.matching import Line, matched, phrases
from plainfuse.formats.pieces import Located, Piece
from plainfuse.formats.word import Word
from plainfuse.formats.word_changes import AUTHOR
from plainfuse.formats.word_origin import changed_pieces, fingerprint, origin
from plainfuse.formats.word_package import Package, W, Xml
from plainfuse.formats.word_units import DELETIONS, INSERTIONS, TEXTS, paragraphs_in

__all__ = ["changed_pieces", "decisions", "fingerprint", "likeness", "origin"]

# A file that is set to remove personal information calls every author "Author". Such a change may be ours.
_PERHAPS_OURS = re.compile(rf"{AUTHOR}|Author\d*|")


def decisions(original: bytes, reviewed: bytes, offered: Edits = NOTHING) -> dict[int, str]:
    """By the original's piece number, the text that the editor settled on, which is "" if they deleted the piece.

    A piece is absent while a change of ours is pending in it. The editor's own tracked changes count as made.
    `offered` holds the edits that were exported; with them, a rewrite that shares no words with its source is placed
    by its words, and not only by its position.
    """
    source, returned = Word(original), _as_decided(reviewed)
    pieces = source.pieces
    originals, revised = _lines(pieces, offered), _lines(returned.pieces, NOTHING)
    taken = matched(originals, revised)
    _follow_moves(originals, revised, taken)
    pending = {
        number for number, lines in enumerate(taken) if any(returned.located[at].sentence.is_locked for at in lines)
    }
    # Beside a pending change, a piece that seems deleted may only be waiting for its replacement.
    unsettled_blocks = {pieces[number].block for number in pending}
    texts = [
        _with_its_fields(located, [returned.located[at] for at in lines])
        for located, lines in zip(source.located, taken, strict=True)
    ]
    for _, block in groupby(range(len(pieces)), key=lambda number: pieces[number].block):
        numbers = list(block)
        known = [(pieces[number].text, offered.get(number, pieces[number].text) or "") for number in numbers]
        if wordings := _spelt_from(known, " ".join(filter(None, texts[numbers[0] : numbers[-1] + 1]))):
            texts[numbers[0] : numbers[-1] + 1] = wordings
    _part_run_ons(pieces, texts)
    return {
        number: text
        for number, text in enumerate(texts)
        if number not in pending and (text or pieces[number].block not in unsettled_blocks)
    }


def likeness(original: bytes, reviewed: bytes) -> float:
    """From 0 to 1: the share of three-word phrases that the two files have in common (Dice's coefficient)."""
    old, new = (
        {phrase for piece in document.pieces for phrase in phrases(piece.text)}
        for document in (Word(original), _as_decided(reviewed))
    )
    return 2 * len(old & new) / (len(old) + len(new)) if old or new else 0.0


def _as_decided(reviewed: bytes) -> Word:
    """The file with the editor's changes made. Where ours are pending it has the source's words, locked."""
    package = Package(reviewed)
    etree.strip_elements(package.body, W + "rPrChange")
    for paragraph in paragraphs_in(package.body):
        changes = list(paragraph.iter(*INSERTIONS, *DELETIONS))
        ours = [change for change in changes if _PERHAPS_OURS.fullmatch(change.get(W + "author", ""))]
        for change in set(changes) - set(ours):
            if change.tag in DELETIONS:
                change[:] = []
            change.tag = W + "customXml" if len(change) else W + "proofErr"  # either means nothing for the text
        for change in ours:
            if change.getparent().tag == W + "rPr":
                change.tag = W + "proofErr"  # the mark of a paragraph that we dropped says nothing about the next one
            else:
                change.tag = W + "ins" if change.tag in DELETIONS else W + "del"
        if ours and not any(map(str.isalnum, _shown(paragraph))):
            for change in paragraph.iter(W + "del"):
                change.tag = W + "ins"
    return Word(reviewed, package)


def _shown(paragraph: Xml) -> str:
    shown = (text for text in paragraph.iter(*TEXTS) if next(text.iterancestors(W + "del"), None) is None)
    return "".join(text.text or "" for text in shown)


def _lines(pieces: Sequence[Piece], offered: Edits) -> list[Line]:
    blocks = [None, *(piece.block for piece in pieces), None]
    return [
        Line(
            wordings=tuple(filter(None, (piece.text, offered.get(number)))),
            opens=blocks[number] != piece.block,
            closes=blocks[number + 2] != piece.block,
            is_heading=piece.kind == "heading",
        )
        for number, piece in enumerate(pieces)
    ]


def _with_its_fields(original: Located, revised: Sequence[Located]) -> str:
    """The revised text with the original's field results, as a date or a number that was refreshed is no decision."""
    results, parts = _around_fields(original)[1::2], [_around_fields(each) for each in revised]
    if sum(len(own) // 2 for own in parts) == len(results):
        for own in parts:
            own[1::2], results = results[: len(own) // 2], results[len(own) // 2 :]
    return " ".join(map("".join, parts))


def _around_fields(located: Located) -> list[str]:
    """Its text in parts, of which every second one is a computed field's result."""
    _, paragraph, sentence = located
    edges = [sentence.start]
    spots = paragraph.spots_within(sentence.start, sentence.end)
    for start, end, mark in sorted(spots, key=lambda spot: (spot.start, -spot.end)):
        if mark.is_computed and edges[-1] <= start < end:
            edges += [start, end]
    return [paragraph.text[start:end] for start, end in pairwise([*edges, sentence.end])]


def _follow_moves(originals: Sequence[Line], revised: Sequence[Line], taken: list[range]) -> None:
    """A piece that is not found in its place, but stands word for word among the new paragraphs, was moved."""
    claimed = {at for lines in taken for at in lines}
    spare: dict[str, range] = {}
    for start in set(range(len(revised))) - claimed:
        for end in range(start + 1, min(start + 4, len(revised)) + 1):
            spare[" ".join(line.wordings[0] for line in revised[start:end])] = range(start, end)
    for number, original in enumerate(originals):
        if " ".join(revised[at].wordings[0] for at in taken[number]) not in original.wordings:
            taken[number] = next((spare.pop(text) for text in original.wordings if text in spare), taken[number])


def _spelt_from(known: list[tuple[str, str]], paragraph: str) -> list[str] | None:
    """One known wording of each piece, if together they spell the paragraph. That holds wherever sentences end."""
    chosen, at = [], 0
    paragraph += " "
    for wordings in known:
        fitting = [wording for wording in wordings if not wording or paragraph.startswith(wording + " ", at)]
        if not fitting:
            return None
        chosen.append(max(fitting, key=len))
        at += len(chosen[-1]) + bool(chosen[-1])
    return chosen if at == len(paragraph) else None


def _part_run_ons(pieces: Sequence[Piece], texts: list[str]) -> None:
    """Where no sentence seems to end, as after "plan B.", one piece gets its neighbour's text with its own."""
    for number, (first, second) in enumerate(pairwise(pieces)):
        if first.block != second.block or (texts[number] and texts[number + 1]):
            continue
        both = texts[number] or texts[number + 1]
        if both.endswith(" " + second.text):
            texts[number : number + 2] = both.removesuffix(" " + second.text), second.text
        elif both.startswith(first.text + " "):
            texts[number : number + 2] = first.text, both.removeprefix(first.text + " ")
