"""Simplifying edits in a MediaWiki history dump, as pairs of sentences."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any
from xml.etree.ElementTree import Element, XMLPullParser

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.definitions import is_visible
from mwparserfromhell.wikicode import Wikicode

from plainfuse.text.sentences import sentences

REVERT_WINDOW = 15
_SIMPLIFYING = re.compile(r"simpl(?!e (english )?wiki|ewiki)", re.I)
_UNKNOWN = "\ue000"  # stands for words that only the wiki can supply, as of a template or a formula
# MediaWiki takes these out before it parses, so broken markup inside them does no harm.
_NOTE = re.compile(r"<(ref|references)\b(?:[^<>]*/>|[^<>]*>(?:(?!<\1\b).)*?</\1\s*>)", re.I | re.S)
_BROKEN_NOTE = re.compile(r"</?ref\b.*", re.I)
_EMPHASIS = re.compile(r"'{5}|'{2,3}")
_PICTURE_OR_CATEGORY = re.compile(r"\s*(file|image|category)\s*:", re.I)
_OTHER_LANGUAGE = re.compile(r"\s*([a-z]{2,3}(-[a-z]+)*|simple):")


@dataclass
class _Revision:
    id: str
    parent: str
    text: str  # empty if it is hidden or missing
    simplifies: bool
    undone: bool = False  # it was reverted, or is a revert


def simplifying_edits(dump: Iterable[bytes]) -> Iterator[tuple[str, str]]:
    """Changed passages, before and after, from a dump's lines. Memory holds one page's last few revisions.

    The XML is read by element name, so that unknown elements of later schemas are passed over.
    """
    window: deque[_Revision] = deque()
    page, in_article = Element("page"), True
    events = _events(dump)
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


def _events(dump: Iterable[bytes]) -> Iterator[Any]:
    parser: Any = XMLPullParser(("start", "end"))
    for line in dump:
        parser.feed(line)
        yield from parser.read_events()
    parser.close()
    yield from parser.read_events()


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
            if change == "replace" and _UNKNOWN not in old + new:
                yield old, new
    revision.simplifies = False  # done


def _sentences(wikitext: str) -> list[str]:
    code = mwparserfromhell.parse(_NOTE.sub("", wikitext), skip_style_tags=True)
    prose = _BROKEN_NOTE.sub(_UNKNOWN, _EMPHASIS.sub("", _shown(code)))
    lines = (line.strip() for line in prose.splitlines())
    return [sentence for line in lines if line.strip(_UNKNOWN) for sentence in sentences(line)]


def _shown(code: Wikicode) -> str:
    """What a reader sees in the running text."""
    return "".join(map(_node_shown, code.nodes))


def _node_shown(node: nodes.Node) -> str:
    match node:
        case nodes.Template():
            return _UNKNOWN
        case nodes.Heading():
            return ""
        case nodes.Wikilink():
            return _link_shown(node)
        case nodes.Tag():
            return _tag_shown(node)
        case nodes.ExternalLink() if node.title:
            return _shown(node.title)
    return Wikicode([node]).strip_code(collapse=False)


def _link_shown(link: nodes.Wikilink) -> str:
    """A colon may be part of a title, or name a sister project. A leading one makes any link an ordinary one."""
    title = str(link.title)
    if _PICTURE_OR_CATEGORY.match(title) or (_OTHER_LANGUAGE.match(title) and not link.text):
        return ""
    return _shown(link.text) if link.text else _shown(link.title).removeprefix(":")


def _tag_shown(tag: nodes.Tag) -> str:
    name = str(tag.tag).lower()
    if name == "br":
        return " "
    if name == "table":
        return ""
    return _shown(tag.contents) if is_visible(name) else _UNKNOWN
