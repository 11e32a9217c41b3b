"""Forced edits, and second opinions on their results from parsers that `plainfuse.formats` does not use."""

import re
from io import BytesIO
from random import Random

import docx
import lxml.html
from docx.oxml.ns import qn
from markdown_it import MarkdownIt

from plainfuse.formats import Document, Piece

HAZARDS = (
    *("*", "**", "*a*", "_", "_b_", "`", "`c`", "~~d~~", "\\", "|", "#", "##", "-", "+", ">", "===", "1.", "2)", "(a)"),
    *("<", "<b>", "</p>", "<!--", "&", "&amp;", "R&D", "[", "]", "[e](f)", "![g]", "$5", "$x$", "{{", "é", "😀", '"'),
)
_SLOT = "\x01"
_KEPT_TAGS = {"a", "abbr", "b", "code", "del", "em", "i", "pre", "s", "script", "strong", "style", "nav", "form"}
_KEPT_IN_WORD = """
bookmarkStart commentReference drawing endnoteReference fldChar fldSimple footnoteReference hyperlink instrText numId
ilvl p pStyle pict sdt sectPr tbl tc tr txbxContent br tab ins del moveFrom moveTo
"""
_WITH_TEXT = {qn(f"w:{name}") for name in ("hyperlink", "fldSimple", "instrText", "txbxContent", "ins", "del")}


def forced_edits(document: Document, random: Random) -> dict[int, str]:
    """Every piece that can be edited, with words reordered, cut and added, and with sentences split."""
    editable = (pair for pair in enumerate(document.pieces) if pair[1].kind != "fixed")
    return {number: _mangled(piece, random) for number, piece in editable}


def _mangled(piece: Piece, random: Random) -> str:
    text = piece.text
    for phrase in piece.kept:
        after_last = text.rfind(_SLOT) + 1
        whole_words = r"(?<!\w)" * phrase[0].isalnum() + re.escape(phrase) + r"(?!\w)" * phrase[-1].isalnum()
        text = text[:after_last] + re.sub(whole_words, _SLOT, text[after_last:], count=1)
    words = [word for word in text.split(" ") if _SLOT in word or random.random() > 0.1]
    turn = random.randrange(len(words) + 1) * (random.random() < 0.5)
    words = words[turn:] + words[:turn]
    for added in ("new", "end. Then", *random.sample(HAZARDS, 2)):
        words.insert(random.randrange(len(words) + 1), added)
    phrases = iter(piece.kept)
    return re.sub(_SLOT, lambda _: next(phrases), " ".join(words))


def second_reading(content: str | bytes, format: str) -> tuple[list[object], str]:
    """A file's structure, with the text of its links, emphasis and code; and all its text, without white space."""
    if isinstance(content, bytes):
        return _word_reading(content)
    if format == "text":
        return [len(re.split(r"\n\s*\n", content.strip()))], squeezed(content)
    return _html_reading(_rendered(content) if format == "markdown" else content)


def faults(content: str | bytes, format: str, document: Document, edits: dict[int, str]) -> list[str]:
    """What a second parser finds amiss in the edited file."""
    structure, text = second_reading(content, format)
    new_structure, new_text = second_reading(document.edited(edits, tracked=False), format)
    found = [f"{old} became {new}" for old, new in zip(structure, new_structure, strict=False) if old != new][:1]
    if len(structure) != len(new_structure):
        found.append(f"{len(structure)} elements became {len(new_structure)}")
    for number, new in document.accepted(edits).items():
        if squeezed(document.pieces[number].text) in text and squeezed(new or "") not in new_text:
            found.append(f"not shown as written: {new!r}")
    return found


def squeezed(text: str) -> str:
    return "".join(text.split())


def _rendered(markdown: str) -> str:
    """As Jekyll would: with no front matter, with values for its templates, and with Markdown in marked <div>s."""
    markdown = re.sub(r"\A\ufeff?---\r?\n\w+:.*?\n---\r?\n", "", markdown, flags=re.DOTALL)
    markdown = re.sub(r"\{\{ '(\S*)' \| relative_url \}\}", r"\1", markdown).replace('markdown="1">\n', ">\n\n")
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def _html_reading(html: str) -> tuple[list[object], str]:
    root = lxml.html.document_fromstring(b"<html>" + html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    structure: list[object] = [
        (
            element.tag,
            sum(1 for _ in element.iterancestors()),
            dict(element.attrib),
            squeezed(element.text_content()) if element.tag in _KEPT_TAGS and not _is_unclosed_link(element) else "",
        )
        for element in root.iter("*")
    ]
    return structure, squeezed(root.text_content())


def _is_unclosed_link(element: lxml.html.HtmlElement) -> bool:
    """A browser ends a link at the next one, and lxml lets it hold the rest of the page."""
    return element.tag == "a" and element.find(".//a") is not None


def _word_reading(content: bytes) -> tuple[list[object], str]:
    body = docx.Document(BytesIO(content)).element.body
    structure: list[object] = [
        (element.tag, dict(element.attrib), squeezed(_text_of(element)) if element.tag in _WITH_TEXT else "")
        for element in body.iter(*(qn(f"w:{name}") for name in _KEPT_IN_WORD.split()))
    ]
    return structure, squeezed(_text_of(body))


def _text_of(element: lxml.etree._Element) -> str:
    texts = element.iter(qn("w:t"), qn("w:delText"), qn("w:instrText"))
    hidden = f"{qn('w:rPr')}/{qn('w:vanish')}"
    return "".join(text.text or "" for text in texts if text.getparent().find(hidden) is None)
