"""HTML, by the standard library's parser, which can say where each tag lies."""

import re
from html import escape, unescape
from html.parser import HTMLParser
from typing import NamedTuple

from plainfuse.errors import InputError
from plainfuse.formats.blocks import BREAK, Block
from plainfuse.formats.front_matter import body_start
from plainfuse.formats.outline import Attributes, Outline, elements
from plainfuse.formats.templates import OPENS_A_TAG
from plainfuse.formats.text_document import TextDocument
from plainfuse.formats.typed_lists import MARKER

_ENTITY = re.compile(r"&(?:#\d{1,10}|#[xX][\da-fA-F]{1,8}|[a-zA-Z][a-zA-Z\d]{0,31});?")


class Token(NamedTuple):
    kind: str  # start, end, empty (as in <br/>), text or other
    name: str
    attributes: Attributes
    start: int
    end: int


class Html(TextDocument):
    def __init__(self, source: str) -> None:
        super().__init__(source, html_blocks(source, body_start(source)))

    def _spelt(self, block: Block, text: str, strictly: bool) -> str:
        return spelt_in_html(text, strictly)

    def _read_again(self, block: Block, source: str) -> list[Block]:
        return html_blocks(source)


def spelt_in_html(text: str, strictly: bool) -> str:
    def numbered(match: re.Match[str]) -> str:
        return f"&#{ord(match[0])};"

    text = re.sub(OPENS_A_TAG, numbered, escape(text, quote=False))
    if strictly and MARKER.match(text + " A"):
        return re.sub(r"\S(?=\s|$)", numbered, text, count=1)
    return re.sub(r"[{$:!]", numbered, text) if strictly else text


def html_blocks(source: str, start: int = 0) -> list[Block]:
    outline = Outline()
    follow_html(outline, source[start:], start)
    return outline.finish(len(source))


def follow_html(outline: Outline, html: str, offset: int) -> None:
    """Tells the outline of this HTML, which starts at that offset of its file."""
    for token in tokens(html):
        if token.kind != "text":
            follow_tag(outline, token._replace(start=offset + token.start, end=offset + token.end))
            continue
        at = token.start
        for entity in _ENTITY.finditer(html, token.start, token.end):
            outline.text(html[at : entity.start()], offset + at, offset + entity.start())
            outline.text(unescape(entity[0]), offset + entity.start(), offset + entity.end())
            at = entity.end()
        outline.text(html[at : token.end], offset + at, offset + token.end)


def follow_tag(outline: Outline, token: Token) -> None:
    kind, name, attributes, start, end = token
    if name == "br":
        outline.text(BREAK, start, end)
    elif kind == "end":
        outline.close(name, start, end)
    elif kind == "other" or (name in elements("void") and name not in elements("blocks")):
        outline.mark(start, end, "styled")
    else:
        element = outline.open(name, attributes, start, end)
        if kind == "empty" or name in elements("void"):
            outline.close_element(element, end, end)


def tokens(html: str) -> list[Token]:
    """The tokens tile the text, up to a tag or comment that never ends. A browser shows nothing after that either."""
    parser = _Tokenizer(html)
    # The parser holds back text that might end in half an entity, unless a space follows. It is never closed,
    # because closing it on an unfinished tag takes quadratic time.
    try:
        parser.feed(html + " ")
    except ValueError as error:
        raise InputError("it has a character reference with thousands of digits") from error
    ends = [*(token.start for token in parser.tokens[1:]), parser.place()]
    ended = (token._replace(end=min(end, len(html))) for token, end in zip(parser.tokens, ends, strict=False))
    return [token for token in ended if token.start < token.end]


class _Tokenizer(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.tokens: list[Token] = []
        self._lines = [0, *(line_end.end() for line_end in re.finditer("\n", html))]

    def place(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _add(self, kind: str, name: str = "", attributes: Attributes | None = None) -> None:
        self.tokens.append(Token(kind, name, attributes or {}, self.place(), 0))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("start", tag, dict(attrs))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("empty", tag, dict(attrs))

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """As browsers do. The inherited method raises an AssertionError on "<![" before an unknown word."""
        return self.parse_bogus_comment(i)
