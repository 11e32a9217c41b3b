"""A document's file as pieces of prose, and back. Nothing else knows about markup."""

import re

from plainfuse.errors import InputError
from plainfuse.formats import word_review
from plainfuse.formats.document import Document
from plainfuse.formats.html import Html
from plainfuse.formats.kept import holds
from plainfuse.formats.markdown import Markdown
from plainfuse.formats.pieces import Piece
from plainfuse.formats.plain_text import PlainText
from plainfuse.formats.word import Word

__all__ = ["ENDINGS", "Document", "Piece", "format_of", "guessed_format", "holds", "read", "word_review"]

ENDINGS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "text",
    ".text": "text",
    ".html": "html",
    ".htm": "html",
    ".docx": "word",
}
MOST_CHARACTERS = 20_000_000  # in a text file, with its markup

_TEXT_FORMATS: dict[str, type[Markdown | PlainText | Html]] = {"markdown": Markdown, "text": PlainText, "html": Html}
_WHOLE_PAGE = re.compile(r"<(?:!doctype html|html|head|body)[\s>]|<\?xml[^>]*>\s*<(?:!doctype )?html", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|h[1-6]|[uod]l|li|table|section|article|main|blockquote|br)[\s/>]", re.IGNORECASE)
# A line after a blank one that is neither a tag nor indented, or Markdown's own heading or link.
_MARKDOWN = re.compile(r">[ \t]*\r?\n\r?\n[^\s<]|^#{1,6} |\]\((?:https?:|/)", re.MULTILINE)


def format_of(name: str) -> str | None:
    """By the ending of a file's name: "markdown", "text", "html", "word" or None."""
    _, dot, ending = name.rpartition(".")
    return ENDINGS.get(dot + ending.lower())


def guessed_format(text: str) -> str:
    """For a document with no name: "html" if it plainly is, and otherwise "markdown", which suits plain text too."""
    text = text.lstrip("\ufeff").strip()
    if _WHOLE_PAGE.match(text):
        return "html"
    is_all_tags = text.startswith("<") and text.endswith(">") and _BLOCK_TAG.search(text)
    return "html" if is_all_tags and not _MARKDOWN.search(text) else "markdown"


def read(content: str | bytes, format: str) -> Document:
    """A Word file comes as bytes, and any other as text, with its byte-order mark and line ends as they are."""
    if format == "word" and isinstance(content, bytes | bytearray):
        return Word(bytes(content))
    if format not in _TEXT_FORMATS or not isinstance(content, str):
        raise InputError(
            f"cannot read {type(content).__name__} as {format!r}: word takes bytes; markdown, text, html str"
        )
    if len(content) > MOST_CHARACTERS:
        raise InputError(f"it has {len(content):,} characters, and the limit is {MOST_CHARACTERS:,}")
    return _TEXT_FORMATS[format](content)
