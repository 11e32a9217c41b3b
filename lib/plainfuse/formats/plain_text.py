"""Plain text: paragraphs between blank lines. Its lists and titles are found as in any format, by `typed_lists`."""

import re
from collections.abc import Iterator

from plainfuse.formats.blocks import BREAK, Block, Container, Run
from plainfuse.formats.front_matter import body_start
from plainfuse.formats.text_document import TextDocument
from plainfuse.formats.typed_lists import MARKER, could_be_title

# The prefix of a quoted reply, or of a title, is no part of the text.
_LINE = re.compile(r"(?P<quote>[ \t]*>[ \t>]*)?[ \t]*(?P<title>#{1,6} +)?(?P<text>[^\r\n]*)(?:\r\n?|\n|\Z)")
_RULE = re.compile(r"[-=_*~+|: \t]{3,}")
_COLUMN_GAP = re.compile(r"[ \t]{3,}| ?\t ?")
_FENCES = ("```", "~~~")


class PlainText(TextDocument):
    indentation = " \t>"

    def __init__(self, source: str) -> None:
        super().__init__(source, list(_blocks(source, body_start(source))))

    def _spelt(self, block: Block, text: str, strictly: bool) -> str:
        return text

    def _read_again(self, block: Block, source: str) -> list[Block]:
        return list(_blocks("> " + source if block.role == "quotation" else source, 0))


def _blocks(source: str, start: int) -> Iterator[Block]:
    lines: list[re.Match[str]] = []
    fence = ""
    for line in _LINE.finditer(source, start):
        text = line["text"].strip()
        if fence:
            fence = "" if text.startswith(fence) else fence
            continue
        if text.startswith(_FENCES) and text.count(text[:3]) == 1 and not _RULE.fullmatch(text):
            fence = text[:3]
        is_rule = _RULE.fullmatch(text) is not None
        is_prose = bool(text) and not (fence or is_rule or text.startswith("|"))
        if lines and (not is_prose or line["title"] or lines[0]["title"] or _depth(line) != _depth(lines[0])):
            yield _block(source, lines, underline=line if is_rule and len(lines) == 1 else None)
            lines = []
        if is_prose:
            lines.append(line)
    if lines:
        yield _block(source, lines, underline=None)


def _depth(line: re.Match[str]) -> int:
    return (line["quote"] or "").count(">")


def _block(source: str, lines: list[re.Match[str]], underline: re.Match[str] | None) -> Block:
    first = lines[0]
    block = Block(first.start("text"), lines[-1].end("text"), has_lines=True)
    at = block.start
    for line in lines:
        if line is not first:
            block.runs.append(Run("\n", at, line.start("text")))
        at = line.start("text")
        end = at + len(line["text"].rstrip(" \t"))
        for gap in _COLUMN_GAP.finditer(source, at, end):
            block.runs += [Run(source[at : gap.start()], at, gap.start()), Run(BREAK, *gap.span())]
            at = gap.end()
        block.runs.append(Run(source[at:end], at, end))
        at = end
    text = first["text"].strip()
    is_titled = len(lines) == 1 and not MARKER.match(text) and could_be_title(text)
    is_underlined = underline is not None and not text.endswith(".")
    if first["quote"]:
        block.role = "quotation"
    elif first["title"] or is_titled or is_underlined:
        block.role = "heading"
    end = underline.end("text") if underline and is_underlined else block.end
    block.container = Container(first.start("title") if first["title"] else block.start, end, children=1)
    return block
