"""A Markdown or plain text document as blocks, so that only its prose is touched."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt

from plainfuse.text.lexicon import word_list
from plainfuse.text.sentences import sentence_spans

_FRONT_MATTER = re.compile(r"---\r?\n.*?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)", re.S)
_MARKER = re.compile(r"\s*(?:(?:[-*+•]|\d{1,9}[.)])\s+)*(?:\[[ xX]\]\s+)?")
# In plain text, a short line with no stop above a line that opens with a capital is a title.
_TITLE_LINE = re.compile(r"[^\n]{0,59}[^\s.,;:!?]\r?\n(?=[A-Z“\"])")


@dataclass(frozen=True)
class Piece:
    """A sentence, or a block that is kept or dropped whole. `kind` is sentence, quotation, heading or fixed."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True)
class Block:
    start: int  # with any list marker, and the blank lines after it: the blocks tile the text
    end: int
    pieces: tuple[Piece, ...]


def blocks(text: str) -> list[Block]:
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
    offsets = [0, *accumulate(map(len, lines))]
    front = _FRONT_MATTER.match(text)
    skipped = offsets.index(front.end()) if front else 0
    kinds = {0: "fixed"} if front else {}  # by first line
    for token in MarkdownIt("commonmark").enable("table").parse("\n" * skipped + "".join(lines[skipped:])):
        if token.map and token.map[0] not in kinds:
            kind = {"paragraph_open": "sentence", "heading_open": "heading"}.get(token.type, "fixed")
            if not token.type.endswith(("list_open", "list_item_open")):
                kinds |= dict.fromkeys(range(*token.map), "") | {token.map[0]: kind}
    # Lines that belong to no token, such as the definitions of links, are fixed too.
    loose = {at: "fixed" for at, line in enumerate(lines) if at >= skipped and at not in kinds and line.strip()}
    firsts = sorted((at, kind) for at, kind in (kinds | loose).items() if kind)
    edges = [0, *(offsets[at] for at, _ in firsts[1:]), len(text)]
    return [
        Block(start, end, tuple(_pieces(text, start, end, kind)))
        for (_, kind), start, end in zip(firsts, edges, edges[1:], strict=False)
    ]


def _pieces(text: str, start: int, end: int, kind: str) -> Iterator[Piece]:
    end = start + len(text[start:end].rstrip())
    if kind != "sentence":
        yield Piece(start, end, kind)
        return
    start = marker.end() if (marker := _MARKER.match(text, start, end)) else start
    if (title := _TITLE_LINE.match(text, start, end)) and title.group().split()[-1].lower() not in word_list(
        "stopwords"
    ):
        yield Piece(start, start + len(title.group().rstrip()), "heading")
        start = title.end()
    quoting = False
    for first, last in sentence_spans(text[start:end]):
        sentence = text[start + first : start + last]
        yield Piece(start + first, start + last, "quotation" if quoting else "sentence")
        for mark in re.findall('["“”]', sentence):
            quoting = mark == "“" or (mark == '"' and not quoting)


def rebuilt(text: str, layout: Sequence[Block], chosen: Mapping[Piece, str]) -> str:
    """The document with each piece as chosen. One that is absent is dropped, and so is a block left empty."""
    parts: list[str] = []
    for block in layout:
        kept = [(at, piece) for at, piece in enumerate(block.pieces) if piece in chosen]
        after = text[block.pieces[-1].end : block.end] if block.pieces else text[block.start : block.end]
        if kept:
            parts.append(text[block.start : block.pieces[0].start])
            for at, piece in kept:
                parts += [
                    chosen[piece],
                    after if piece == kept[-1][1] else text[piece.end : block.pieces[at + 1].start],
                ]
        elif not block.pieces:
            parts.append(after)
        elif parts and after.count("\n") > parts[-1].count("\n"):
            parts[-1] = after  # the blank line after a list outlives its last item
    return "".join(parts) if layout else text
