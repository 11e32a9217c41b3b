"""Elements and text, as a parser meets them, gathered into blocks. HTML and Markdown both come this way."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from plainfuse.errors import InputError
from plainfuse.formats.blocks import BREAK, Block, Container, Mark, MarkKind, Place, Role, Run
from plainfuse.formats.templates import TEMPLATE
from plainfuse.text.lexicon import data_file

DEEPEST = 500  # elements inside one another; browsers stop at about as many

Attributes = Mapping[str, str | None]


@cache
def elements(group: str) -> frozenset[str]:
    return frozenset(data_file("plainfuse.formats", "html")[group].split())


@dataclass(eq=False)
class Element:
    """An open element, with what it hands down to those inside it."""

    name: str
    start: int
    container: Container  # its own, or for an inline element that of the block around it
    mark: MarkKind | None = None  # None for a block
    is_skipped: bool = False
    role: Role = "prose"
    place: Place = "paragraph"
    list_key: Container | None = None
    is_note_link: bool = False
    is_open: bool = True


class Outline:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.syntax = "html"  # for the next block
        self.marker_words = 0  # the same
        self._open = [Element("", 0, Container(0, 0, removable=False))]
        self._open_names: Counter[str] = Counter()
        self._block: Block | None = None

    def open(self, name: str, attributes: Attributes, start: int, end: int) -> Element:
        is_block = name in elements("blocks")
        if is_block:
            self._close_implied(name, start)
        elif name == "a" and self._open_names["a"]:  # links do not nest, so the last one lacks its end tag
            self.mark(start, start, "locked")
            self.close("a", start, start)
        if len(self._open) > DEEPEST:
            raise InputError(f"its elements are nested more than {DEEPEST} deep")
        parent = self._open[-1]
        element = replace(parent, name=name, start=start)
        element.is_note_link = name == "a" and (attributes.get("href") or "").startswith("#")
        is_note_mark = (element.is_note_link and parent.name == "sup") or (name == "sup" and parent.is_note_link)
        element.is_skipped = parent.is_skipped or is_note_mark or _is_skipped(name, attributes, is_block)
        if not is_block:
            element.mark = _mark_kind(name, attributes)
            self._reach(start, end)
        elif not parent.is_skipped:
            self.end_block()
            _enter_block(element, parent)
        self._open.append(element)
        self._open_names[name] += 1
        return element

    def close(self, name: str, start: int, end: int) -> None:
        """An end tag, which may have no start tag."""
        if self._open_names[name]:
            self.close_element(next(element for element in reversed(self._open) if element.name == name), start, end)
        elif name in elements("blocks"):
            self.end_block()
        elif _mark_kind(name, {"href": ""}) != "wrapper":
            self.mark(start, end, "logic")

    def close_element(self, element: Element, start: int, end: int) -> None:
        if not element.is_open:
            self.mark(start, end, "locked" if element.mark else "logic")
            return
        if element.mark and element.container is not self._open[-1].container:
            # As in "<b><p>text</b>": the paragraph goes on.
            self.mark(element.start, end, _kind_if_unbalanced(element))
            self._forget(element)
            return
        while self._open[-1] is not element:
            self._pop(start, has_end_tag=False)
        self._pop(end, has_end_tag=True)

    def text(self, text: str, start: int, end: int) -> None:
        is_verbatim = len(text) == end - start
        if not (block := self._reach(start, start + len(text.rstrip(" \t\r\n")) if is_verbatim else end)):
            return
        if not is_verbatim:
            block.runs.append(Run(text, start, end))
            if len(text) > 1:  # characters that share an offset can only be edited together
                block.marks.append(Mark(start, end, "literal"))
            return
        at = 0
        for tag in TEMPLATE.finditer(text):
            first, last = start + tag.start(), start + tag.end()
            block.marks.append(Mark(first, last, "literal" if tag["value"] else "logic"))
            if not tag["value"]:
                block.runs += [Run(text[at : tag.start()], start + at, first), Run(BREAK, first, first)]
                at = tag.end()
        block.runs.append(Run(text[at:], start + at, end))

    def mark(self, start: int, end: int, kind: MarkKind) -> None:
        if block := self._reach(start, end):
            block.marks.append(Mark(start, end, kind))

    def end_block(self) -> None:
        block = self._block
        if block is None:
            return
        for element in self._open:
            if element.mark:  # it holds more than this block, so no text may be put before or after it
                block.marks.append(Mark(element.start, block.end, _kind_if_unbalanced(element)))
        has_text = any(run.text.strip() for run in block.runs)
        if block.container and (has_text or block.marks):
            block.container.children += 1
        if has_text:
            self.blocks.append(block)
            block.marker_words, self.marker_words = self.marker_words, 0
        self._block = None

    def finish(self, end: int) -> list[Block]:
        while len(self._open) > 1:
            self._pop(end, has_end_tag=False)
        self.end_block()
        return self.blocks

    def _reach(self, start: int, end: int) -> Block | None:
        """The block that this stretch of the source is part of, unless it is skipped."""
        inside = self._open[-1]
        if inside.is_skipped:
            return None
        if self._block is None:
            self._block = Block(start, end, role=inside.role, place=inside.place, list_key=inside.list_key)
            self._block.syntax, self._block.container = self.syntax, inside.container
            self._block.has_lines = self.syntax.startswith("markdown")
        self._block.end = max(self._block.end, end)
        return self._block

    def _pop(self, end: int, has_end_tag: bool) -> None:
        element, parent = self._open[-1], self._open[-2]
        if not element.mark and not parent.is_skipped:
            self.end_block()
            element.container.end = end
        self._forget(element)
        if element.mark and not parent.is_skipped and (block := self._reach(end, end) if has_end_tag else self._block):
            is_whole = has_end_tag and element.start >= block.start
            kind = element.mark if is_whole else _kind_if_unbalanced(element)
            kind = "styled" if element.is_skipped and is_whole else kind
            block.marks.append(Mark(element.start, min(end, block.end), kind))

    def _forget(self, element: Element) -> None:
        self._open.remove(element)
        self._open_names[element.name] -= 1
        element.is_open = False

    def _close_implied(self, name: str, at: int) -> None:
        self._close_nearest(["p"], ["button", "object", "svg", "template"], at)
        if rule := data_file("plainfuse.formats", "html")["implied_ends"].get(name):
            self._close_nearest(rule["closes"].split(), rule["within"].split(), at)

    def _close_nearest(self, names: list[str], within: list[str], at: int) -> None:
        if any(self._open_names[name] for name in names):
            nearest = next(element for element in reversed(self._open) if element.name in names + within)
            if nearest.name in names:
                self.close_element(nearest, at, at)


def _is_skipped(name: str, attributes: Attributes, is_block: bool) -> bool:
    is_hidden = "hidden" in attributes or attributes.get("aria-hidden") == "true"
    has_skipped_role = (attributes.get("role") or "").lower() in elements("skipped_roles")
    is_verbatim = is_block and name not in ("html", "body") and attributes.get("translate") == "no"
    return name in elements("skipped") or is_hidden or has_skipped_role or is_verbatim


def _mark_kind(name: str, attributes: Attributes) -> MarkKind:
    if name in elements("literal") or attributes.get("translate") == "no":
        return "literal"
    if name in elements("locked"):
        return "locked"
    is_anchor = name == "a" and "href" not in attributes
    return "styled" if name in elements("styled") and not is_anchor else "wrapper"


def _kind_if_unbalanced(element: Element) -> MarkKind:
    return "wrapper" if element.mark == "wrapper" else "locked"


def _enter_block(element: Element, parent: Element) -> None:
    name = element.name
    element.mark = None
    element.container = Container(
        element.start, element.start, parent.container, removable=name in elements("removable")
    )
    parent.container.children += 1
    if name == "blockquote":
        element.role = "quotation"
    elif name in elements("headings") and parent.role != "quotation":
        element.role = "heading"
    elif name == "li":
        element.place, element.list_key = "item", parent.container
    elif name in ("td", "th"):
        element.place, element.list_key = "cell", None
