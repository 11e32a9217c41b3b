"""Writing splices and comments into a Word document, as tracked changes or as clean text."""

import posixpath
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

from lxml import etree

from plainfuse.formats.splices import Splice
from plainfuse.formats.word_package import Package, W, Xml
from plainfuse.formats.word_units import TEXTS, Unit, units_of

AUTHOR = "plainfuse"

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_COMMENTS = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_ONCE_DELETED = {W + "t": W + "delText", W + "instrText": W + "delInstrText"}
# These outlive the sentence that they are anchored in.
_PICTURES = {W + "drawing", W + "pict", W + "object"}
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_ANCHORS = {W + "commentReference", W + "lastRenderedPageBreak"}


class Note(NamedTuple):
    start: int
    end: int
    text: str


class Reviser:
    """Makes tracked changes. `accept` then turns its own, and no one else's, into clean text."""

    def __init__(self, package: Package) -> None:
        self._package = package
        trees = [package.tree_to_change(package.main)]
        for kind in ("comments", "footnotes", "endnotes"):
            if name := package.related(package.main, kind):
                trees.append(package.tree(name))
        used = (element.get(W + "id", "") for tree in trees for element in tree.iter("*"))
        highest = max((int(number) for number in used if number.isdecimal() and len(number) < 10), default=0)
        self._ids = count(highest + 1)
        self._insertions: list[Xml] = []
        self._deletions: list[Xml] = []
        self._dropped: dict[Xml, None] = {}  # paragraphs, in order

    def revise(self, paragraph: Xml, start: int, splices: Sequence[Splice], notes: Sequence[Note], drop: bool) -> None:
        """`start` is the paragraph's offset. The splices are in order."""
        _split_runs(units_of(paragraph, start), splices, notes)
        units = units_of(paragraph, start)
        starts = [unit.start for unit in units]

        def unit_at(offset: int) -> Unit:
            return units[bisect_right(starts, offset) - 1]

        new_runs = [_run(splice.text, unit_at(splice.like) if splice.like >= 0 else None) for splice in splices]
        # A comment's range opens before anything is inserted at its start, and closes after anything at its end.
        comments = [self._comment(note.text) for note in notes]
        for note, comment in zip(notes, comments, strict=True):
            _in_paragraph(unit_at(note.start).element).addprevious(etree.Element(W + "commentRangeStart", comment))
        inserted_at: dict[int, Xml] = {}
        for splice, new_run in zip(splices, new_runs, strict=True):
            deletion = self._delete(units[bisect_left(starts, splice.start) : bisect_left(starts, splice.end)])
            if splice.text:
                inserted_at[splice.end] = insertion = self._tracked("ins", self._insertions)
                insertion.append(new_run)
                _place(insertion, splice, units, starts, deletion)
        for note, comment in zip(notes, comments, strict=True):
            reference = etree.Element(W + "r")
            etree.SubElement(reference, W + "commentReference", comment)
            _in_paragraph(inserted_at.get(note.end, unit_at(note.end - 1).element)).addnext(reference)
            reference.addprevious(etree.Element(W + "commentRangeEnd", comment))
        if drop and not any(_lasts(unit) and unit.element.tag not in _ANCHORS for unit in units):
            self._drop(paragraph)

    def accept(self) -> None:
        for insertion in self._insertions:
            insertion.getparent().replace(insertion, insertion[0])
        for element in self._deletions:
            # A link, field or control goes with the last of its text.
            while (parent := element.getparent()).tag != W + "p" and _has_only(parent, element):
                element = parent
            parent.remove(element)
        for paragraph in reversed(self._dropped):
            anchors = [child for child in paragraph if child.tag != W + "pPr"]  # bookmarks and comments
            after, before = _neighbour(paragraph.itersiblings()), _neighbour(paragraph.itersiblings(preceding=True))
            if after is not None:
                first = int(after.find(W + "pPr") is not None)
                after[first:first] = anchors
            elif before is not None:
                before.extend(anchors)
            if after is not None or before is not None:
                paragraph.getparent().remove(paragraph)

    def _tracked(self, name: str, made: list[Xml]) -> Xml:
        made.append(etree.Element(W + name, {W + "id": str(next(self._ids)), W + "author": AUTHOR}))
        return made[-1]

    def _delete(self, units: Iterable[Unit]) -> Xml | None:
        deletion = None
        for unit in units:
            if unit.kind in ("opens", "closes") or _lasts(unit):
                continue
            content = _holder(unit)
            if deletion is None or content.getprevious() is not deletion:
                deletion = self._tracked("del", self._deletions)
                content.addprevious(deletion)
            deletion.append(content)
            unit.element.tag = _ONCE_DELETED.get(unit.element.tag, unit.element.tag)
        return deletion

    def _drop(self, paragraph: Xml) -> None:
        """A cell must keep a paragraph, two tables need one between them, and a section ends in one."""
        before = _neighbour(paragraph.itersiblings(preceding=True))
        has_heir = _neighbour(paragraph.itersiblings()) is not None or before is not None
        if not has_heir or paragraph.find(f"{W}pPr/{W}sectPr") is not None:
            return
        if (properties := paragraph.find(W + "pPr")) is None:
            paragraph.insert(0, properties := etree.Element(W + "pPr"))
        if (mark := properties.find(W + "rPr")) is None:
            # The schema puts it after every property, and before the record of a change to them.
            last = len(properties) - (properties.find(W + "pPrChange") is not None)
            properties.insert(last, mark := etree.Element(W + "rPr"))
        mark.insert(0, self._tracked("del", []))
        self._dropped[paragraph] = None

    @cached_property
    def _comments(self) -> Xml:
        main = self._package.main
        name = posixpath.join(posixpath.dirname(main), "comments.xml")
        return self._package.part_to_change(main, "comments", name, _COMMENTS, f'<w:comments xmlns:w="{W[1:-1]}"/>')

    def _comment(self, text: str) -> dict[str, str]:
        """Adds a comment, and returns the attribute that refers to it."""
        reference = {W + "id": str(next(self._ids))}
        comment = etree.SubElement(
            self._comments, W + "comment", {**reference, W + "author": AUTHOR, W + "initials": "pf"}
        )
        for line in text.splitlines():
            etree.SubElement(comment, W + "p").append(_run(line, None))
        return reference


def _lasts(unit: Unit) -> bool:
    tag = unit.element.tag
    is_page_break = tag == W + "br" and unit.element.get(W + "type") in ("page", "column")
    return is_page_break or tag in _PICTURES or tag in _ANCHORS or tag == _ALTERNATIVES


def _holder(unit: Unit) -> Xml:
    return unit.element.getparent() if unit.kind == "in a run" else unit.element


def _in_paragraph(element: Xml) -> Xml:
    """The element, or that one around it which is a child of the paragraph."""
    while element.getparent().tag != W + "p":
        element = element.getparent()
    return element


def _neighbour(siblings: Iterator[Xml]) -> Xml | None:
    """The nearest paragraph, unless a table or a control comes first."""
    nearest = next((sibling for sibling in siblings if sibling.tag in (W + "p", W + "tbl", W + "sdt")), None)
    return nearest if nearest is not None and nearest.tag == W + "p" else None


def _has_only(parent: Xml, child: Xml) -> bool:
    return all(other is child or str(other.tag).endswith("Pr") for other in parent)


def _place(insertion: Xml, splice: Splice, units: list[Unit], starts: list[int], deletion: Xml | None) -> None:
    """New words come after those that they replace."""
    following = bisect_left(starts, splice.end)
    if deletion is not None:
        deletion.addnext(insertion)
    elif following == len(units):
        _in_paragraph(units[-1].element).addnext(insertion)
    elif units[following].kind == "closes":
        units[following].element.append(insertion)
    else:
        _holder(units[following]).addprevious(insertion)


def _run(text: str, like: Unit | None) -> Xml:
    run = etree.Element(W + "r")
    if like is not None and (properties := _holder(like).find(W + "rPr")) is not None:
        run.append(deepcopy(properties))
    etree.SubElement(run, W + "t", {_SPACE: "preserve"}).text = text
    return run


def _split_runs(units: list[Unit], splices: Sequence[Splice], notes: Sequence[Note]) -> None:
    """Each run that a splice or the edge of a note touches becomes runs of one child each, cut at those edges."""
    stretches: list[Splice | Note] = [*splices, *notes]
    edges = sorted({edge for stretch in stretches for edge in (stretch.start, stretch.end)})
    splice_starts = [splice.start for splice in splices]
    runs: dict[Xml, list[Unit]] = {}
    for unit in units:
        if unit.kind == "in a run":
            runs.setdefault(_holder(unit), []).append(unit)
    for run, own in runs.items():
        start, end = own[0].start, own[-1].end
        has_edge = bisect_right(edges, start) < bisect_left(edges, end)
        splice = bisect_right(splice_starts, start) - 1
        is_deleted = splice >= 0 and start < splices[splice].end
        if has_edge or (is_deleted and len(own) > 1):
            contents = [content for unit in own for content in _cut(unit, edges)]
            properties = run.findall(W + "rPr")
            for content in contents:
                run.addprevious(part := etree.Element(run.tag, run.attrib))
                part.extend([*map(deepcopy, properties), content])
            run.getparent().remove(run)


def _cut(unit: Unit, edges: list[int]) -> Iterator[Xml]:
    inside = edges[bisect_right(edges, unit.start) : bisect_left(edges, unit.end)]
    if unit.element.tag not in TEXTS or not inside:
        yield unit.element
        return
    whole = unit.element.text
    for start, end in pairwise([unit.start, *inside, unit.end]):
        text = etree.Element(unit.element.tag, {_SPACE: "preserve"})
        text.text = whole[start - unit.start : end - unit.start]
        yield text
