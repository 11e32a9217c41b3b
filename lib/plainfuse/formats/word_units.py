"""Offsets in a Word document, which its reader and its writer share.

A character of text is one unit. So is anything else in a run, and so are the start and the end of an element that
holds runs, such as a link. Splitting a run changes no offset.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from plainfuse.formats.word_package import W, Xml

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
TEXTS = (W + "t", W + "delText")
INSERTIONS = (W + "ins", W + "moveTo")
DELETIONS = (W + "del", W + "moveFrom")

_AROUND_RUNS = {
    *INSERTIONS,
    *DELETIONS,
    *(W + name for name in ("hyperlink", "fldSimple", "sdt", "sdtContent", "smartTag", "customXml", "dir", "bdo")),
}
_AROUND_PARAGRAPHS = {W + name for name in ("tbl", "tr", "tc", "sdt", "sdtContent", "customXml")}

Kind = Literal["in a run", "opens", "closes", "object"]  # an object stands between runs, as a formula does


class Unit(NamedTuple):
    element: Xml
    start: int
    end: int
    kind: Kind


def paragraphs_in(parent: Xml) -> Iterator[Xml]:
    """In reading order, with those in tables, and without those in text boxes."""
    for child in parent:
        if child.tag == W + "p":
            yield child
        elif child.tag in _AROUND_PARAGRAPHS:
            yield from paragraphs_in(child)


def units_of(paragraph: Xml, start: int) -> list[Unit]:
    units: list[Unit] = []

    def add(element: Xml, kind: Kind) -> None:
        at = units[-1].end if units else start
        length = len(element.text or "") if element.tag in TEXTS else 1
        if length:
            units.append(Unit(element, at, at + length, kind))

    def walk(parent: Xml) -> None:
        for child in parent.iterchildren("*"):
            if child.tag == W + "r":
                for content in child.iterchildren("*"):
                    if content.tag != W + "rPr":
                        add(content, "in a run")
            elif child.tag in _AROUND_RUNS:
                add(child, "opens")
                walk(child)
                add(child, "closes")
            elif not child.tag.startswith(W):
                add(child, "object")

    walk(paragraph)
    return units


def value_of(parent: Xml | None, path: str) -> str | None:
    """The `w:val` at a path such as "pPr/pStyle". It is "" if the element has none, and None if it is absent."""
    found = None if parent is None else parent.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(W + "val", "")
