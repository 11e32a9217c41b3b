"""Markdown as blocks, by pyromark: CommonMark with tables, footnotes, task lists, formulas and embedded HTML."""

import re
from array import array
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from plainfuse.formats.blocks import BREAK, Mark
from plainfuse.formats.html import follow_html, follow_tag, tokens
from plainfuse.formats.outline import Element, Outline, elements
from plainfuse.formats.templates import TEMPLATE

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
# The HTML element that each of the parser's tags amounts to. Nothing inside "pre" or "picture" is prose.
_ELEMENTS = {
    "Paragraph": "p",
    "Heading": "h1",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "List": "ul",
    "Item": "li",
    "FootnoteDefinition": "aside",
    "Table": "table",
    "TableHead": "tr",
    "TableRow": "tr",
    "TableCell": "td",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "s",
    "Link": "a",
    "Image": "picture",
}

_MONEY = re.compile(r"\$(?=\d)(?![^$\n]*[^\s$]\$(?!\d))")  # pandoc's rule: no digit follows the end of a formula
_OPENS_MARKDOWN = re.compile(
    r"""^( {0,3}<(?:div|section)\b[^<>\n]*\bmarkdown=["']1["'][^<>\n]*)>(?=[ \t]*\r?\n)""", re.M
)
_INDENTATION = re.compile(r"[ \t>]*")
LABEL = re.compile(r"\[((?:[^\[\]\\]|\\.){1,999})\]", re.DOTALL)
_LIKE_A_DEFINITION = re.compile(f"{LABEL.pattern}:", re.DOTALL)
_MARKDOWN_IN_HTML = re.compile(r"\]\(|\]\[|\*\w|`|(?<!\w)_\w|^[ \t]*(?:#+|[-*+>|]|\d+\.) ", re.MULTILINE)


def normal_label(label: str) -> str:
    return " ".join(label.casefold().split())


def defined_labels(markdown: str) -> set[str]:
    """Whatever looks like a link's definition is used above the text, and the parser says which uses are links."""
    alike = dict.fromkeys(map(normal_label, _LIKE_A_DEFINITION.findall(markdown)))
    uses = "".join(f"[x][{label}]\n\n" for label in alike)
    starts = (_named(detail) for name, detail, *_ in _events(uses + markdown if uses else "", 0) if name == "Start")
    return {normal_label(link["id"]) for tag, link in starts if tag == "Link"} & alike.keys()


def _masked(source: str, start: int) -> str:
    """The source as the parser is to see it, with every character in its place."""
    body = TEMPLATE.sub(lambda tag: "x" * len(tag[0]), source[start:])
    body = _OPENS_MARKDOWN.sub(r"\1\n", body)  # a blank line, after which CommonMark reads Markdown too
    body = _MONEY.sub("%", body)
    body = re.sub(r"\r(?!\n)", "\n", body)
    return re.sub(r"[\ud800-\udfff]", "\ufffd", body)


def _events(markdown: str, offset: int) -> Iterator[tuple[str, Any, int, int]]:
    """Each event's name and detail, and its range in characters. The parser counts UTF-8 bytes."""
    characters: range | array[int] = range(len(markdown) + 1)
    if not markdown.isascii():
        characters = array("q", (at for at, character in enumerate(markdown + " ") for _ in character.encode()))
    for event, span in pyromark.events_with_range(markdown, options=_OPTIONS):
        yield *_named(event), offset + characters[span["start"]], offset + characters[span["end"]]


def _named(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class Reader:
    def __init__(self, source: str, start: int) -> None:
        self.masked = _masked(source, start)
        self.footnotes: set[str] = set()
        self._source, self._start = source, start
        self._outline = Outline()
        self._open: list[tuple[Element | None, str]] = []  # each with the syntax outside it
        self._html_lines: list[tuple[int, int]] = []
        self._reached = start  # the end of the last text
        self._syntax = "markdown"
        self._collapsed: set[Element] = set()  # links such as "[label][]", whose range lacks the last two brackets
        for name, detail, first, last in _events(self.masked, start):
            self._outline.syntax = self._syntax
            if name == "Start":
                self._enter(*_named(detail), first, last)
            elif name == "End":
                self._leave(first, last)
            else:
                self._follow(name, detail, first, last)
        self.blocks = self._outline.finish(len(source))

    def _enter(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag == "HtmlBlock":
            self._outline.end_block()
            self._open.append((None, self._syntax))
            return
        is_alert = tag == "BlockQuote" and detail is not None  # "> [!NOTE]" quotes no one
        element = self._outline.open("aside" if is_alert else _ELEMENTS[tag], {"href": ""}, start, start)
        self._open.append((element, self._syntax))
        opening = self._source[start : start + 12].lstrip()
        if tag == "Item":
            self._syntax, self._outline.marker_words = "markdown item", int(opening[:1].isdigit())
            # A list that starts from 2 cannot follow straight on from a paragraph.
            is_first = element.container.parent is not None and element.container.parent.children == 1
            element.container.separates = is_first and opening[:1].isdigit()
        elif tag in ("Paragraph", "Heading", "BlockQuote"):
            element.container.separates = True
            if tag == "Heading" and re.match(r"#{1,6}\s", opening):
                self._syntax = "markdown heading"
        elif tag in ("Link", "Image") and detail["link_type"] == "Collapsed" and self._source.startswith("[]", end):
            self._collapsed.add(element)
        elif tag == "TableCell":
            self._syntax = "markdown cell"
        elif tag == "FootnoteDefinition":
            self.footnotes.add(normal_label("^" + detail))

    def _leave(self, start: int, end: int) -> None:
        element, self._syntax = self._open.pop()
        is_item = element is not None and element.name == "li"
        end += 2 * (element in self._collapsed)
        if element is None:
            self._follow_html_block()
        elif element.is_open or element.mark:
            self._outline.close_element(element, end if element.is_open else start, end)
        else:
            self._outline.end_block()
        if is_item:  # one with no text leaves its marker to no other block
            self._outline.marker_words = 0

    def _follow(self, name: str, detail: Any, start: int, end: int) -> None:
        outline, source = self._outline, self._source
        if name == "Html":
            self._html_lines.append((start, end))
        elif name == "Text" and self._open[-1][0] is not None:
            self._follow_text(detail, start, end)
        elif name in ("SoftBreak", "HardBreak"):
            while start > self._reached and source[start - 1] in " \t":
                start -= 1
            indentation = _INDENTATION.match(source, end)
            outline.text("\n" if name == "SoftBreak" else BREAK, start, indentation.end() if indentation else end)
        elif name in ("Code", "InlineMath"):
            is_masked = source[start:end] != self.masked[start - self._start : end - self._start]
            outline.text(
                source[start:end].strip("`$" if name == "InlineMath" else "`") if is_masked else detail, start, end
            )
            outline.mark(start, end, "literal")
        elif name == "DisplayMath":
            outline.text(BREAK, start, start)
            outline.mark(start, end, "logic")
        elif name == "FootnoteReference":
            outline.mark(start, end, "styled")
        elif name == "InlineHtml":
            self._follow_tag(detail, start, end)
        elif name == "Rule":
            outline.close_element(outline.open("hr", {}, start, end), end, end)
        self._reached = end

    def _follow_text(self, text: str, start: int, end: int) -> None:
        if text != self.masked[start - self._start : end - self._start]:
            self._outline.text(text, start, end)  # an entity
            return
        if start > self._reached and self._source[start - 1] == "\\":  # the parser leaves out an escape's backslash
            self._outline.text(self._source[start], start - 1, start + 1)
            start += 1
        self._outline.text(self._source[start:end], start, end)

    def _follow_tag(self, tag: str, start: int, end: int) -> None:
        found = tokens(tag)
        if len(found) != 1:  # such as CDATA, which a browser reads in another way
            self._outline.mark(start, end, "locked")
        elif found[0].name in elements("blocks"):  # Markdown's paragraph goes on past it
            self._outline.text(BREAK, start, start)
            self._outline.mark(start, end, "logic")
        else:
            follow_tag(self._outline, found[0]._replace(start=start, end=end))

    def _follow_html_block(self) -> None:
        lines, self._html_lines = self._html_lines, []
        at = offset = lines[0][0]
        html = []
        for start, end in lines:  # the prefix of a quotation or an item becomes white space
            html.append(" " * (start - at) + self._source[start:end])
            at = end
        known = len(self._outline.blocks)
        self._outline.syntax = "html"
        follow_html(self._outline, "".join(html), offset)
        self._outline.end_block()
        for block in self._outline.blocks[known:]:
            # Some generators read Markdown inside HTML, and some do not.
            if _MARKDOWN_IN_HTML.search("".join(run.text for run in block.runs)):
                block.marks.append(Mark(block.start, block.end, "locked"))
