"""Simplifying edits in a MediaWiki history dump, as pairs of sentences."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import IO
from xml.etree.ElementTree import Element, iterparse

import mwparserfromhell

from plainfuse.text.sentences import sentences

REVERT_WINDOW = 15
_SIMPLIFYING = re.compile(r"simpl(?!e (english )?wiki|ewiki)", re.I)
_TEMPLATE = "\ue000"  # stands where a template did


@dataclass
class _Revision:
    id: str
    parent: str
    text: str  # empty if it is hidden or missing
    simplifies: bool
    undone: bool = False  # it was reverted, or is a revert


def simplifying_edits(dump: IO[bytes]) -> Iterator[tuple[str, str]]:
    """Changed passages, before and after. Memory holds one page's last few revisions, however long the dump.

    The XML is read by element name, so that unknown elements of later schemas are passed over.
    """
    window: deque[_Revision] = deque()
    page, in_article = Element("page"), True
    events = iterparse(dump, events=("start", "end"))
    _, root = next(events)
    for event, element in events:
        name = element.tag.rpartition("}")[2]
        if event == "start":
            page = element if name == "page" else page
        elif name == "ns":
            in_article = element.text == "0"
        elif name == "revision":
            if in_article:
                _add(window, element)
            page.clear()
            if len(window) > REVERT_WINDOW:  # this one can no longer be reverted
                yield from _edit(window[-REVERT_WINDOW - 1], window)
            if len(window) > 2 * REVERT_WINDOW:
                window.popleft()
        elif name == "page":
            for revision in list(window):
                yield from _edit(revision, window)
            window.clear()
            root.clear()


def _add(window: deque[_Revision], element: Element) -> None:
    id, parent, text, comment = (
        element.findtext(f"{{*}}{name}") or "" for name in ("id", "parentid", "text", "comment")
    )
    comment = re.sub(r"/\*.*?\*/", "", comment)  # a section's title
    revision = _Revision(id, parent, text, bool(_SIMPLIFYING.search(comment)))
    recent = list(window)[-REVERT_WINDOW - 1 :]
    if text and (same := [at for at, earlier in enumerate(recent) if earlier.text == text]):
        for each in (*recent[same[-1] + 1 :], revision):
            each.undone = True
    window.append(revision)


def _edit(revision: _Revision, window: deque[_Revision]) -> Iterator[tuple[str, str]]:
    parent = next((each for each in window if each.id == revision.parent), None)
    if revision.simplifies and not revision.undone and parent and parent.text and revision.text:
        before, after = _sentences(parent.text), _sentences(revision.text)
        for change, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            old, new = " ".join(before[i:j]), " ".join(after[k:m])
            if change == "replace" and _TEMPLATE not in old + new:
                yield old, new
    revision.simplifies = False  # done


def _sentences(wikitext: str) -> list[str]:
    code = mwparserfromhell.parse(wikitext)
    for node in code.filter(recursive=False):
        is_note = isinstance(node, mwparserfromhell.nodes.Tag) and str(node.tag).lower() in ("ref", "table")
        is_file = isinstance(node, mwparserfromhell.nodes.Wikilink) and ":" in node.title
        if is_note or is_file or isinstance(node, mwparserfromhell.nodes.Heading):
            code.remove(node)
    marked = mwparserfromhell.parse(str(code).replace("{{", _TEMPLATE + "{{"))
    lines = (line.strip() for line in marked.strip_code().splitlines())
    return [sentence for line in lines if line.strip(_TEMPLATE) for sentence in sentences(line)]
