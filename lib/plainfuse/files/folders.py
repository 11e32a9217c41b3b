"""The documents in a local folder, and the text in each one's file."""

import codecs
import glob
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from plainfuse import formats
from plainfuse.errors import InputError
from plainfuse.files.reading import HAS_NUL
from plainfuse.files.records import WIDE_TEXT, not_in_encoding

MOST_BYTES = 50_000_000  # a Word file travels, and is stored, in one cell
TOO_LARGE = f"it is over {MOST_BYTES // 10**6} MB"
WITH_MARK = " with a byte-order mark"
OTHER_FORMAT = f"it is none of {', '.join(formats.ENDINGS)}; save it as one of these to have it read"
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_DECLARED = re.compile(rb"""<meta[^<>]+charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


class Opened(NamedTuple):
    text: str  # for Word, its prose
    format: str
    encoding: str | None  # of a text file
    content: bytes | None  # of a Word file


def format_of(name: str) -> str | None:
    return formats.format_of(name.lower().removesuffix(".gz"))


def is_ignored(name: str) -> bool:
    """Word's lock on an open file, the notes that macOS keeps beside one, and hidden files that are no documents."""
    return name.startswith(("~$", "._")) or (name.startswith(".") and not format_of(name))


def listed(path: str) -> list[tuple[str, Path]]:
    """Each file at an absolute path, with its id: its path below the folder, or below the last one before a glob."""
    if os.path.exists(path):
        root = path if os.path.isdir(path) else os.path.dirname(path)
        matches = [path]
    else:
        root = re.sub(r"/[^/]*[*?\[].*", "", path) or "/"
        matches = glob.glob(path)
    files = sorted(file for match in matches for file in _below(Path(match), ()) if not is_ignored(file.name))
    return [(printable(file.relative_to(root).as_posix()), file) for file in files]


def printable(name: str) -> str:
    """A name whose bytes are not UTF-8 has them spelt out."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _below(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Hidden folders and plainfuse's own tables are passed over, and so is a link back to a folder above."""
    if not os.path.isdir(path):
        yield path
        return
    is_passed_over = path.name.startswith(".") or os.path.isdir(path / "runs/_delta_log") or path.resolve() in above
    if above and is_passed_over:  # the folder that was named is always read
        return
    try:
        for entry in path.iterdir():
            yield from _below(entry, (*above, path.resolve()))
    except OSError as error:
        raise InputError(f"cannot list the folder {path}: {error.strerror}") from None


def bytes_of(file: Path) -> bytes:
    """Up to one byte past the limit."""
    if not os.path.isfile(file):
        raise InputError("it is no ordinary file, or is a link to one that is gone")
    try:
        with file.open("rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}") from None


def opened(name: str, content: bytes, encoding: str = "utf-8") -> Opened:
    """A file with no known ending is taken for text. An `InputError` names the cause, and not the file."""
    if name.lower().endswith(".gz"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"it is damaged: {error}") from None
    if len(content) > MOST_BYTES:
        raise InputError(TOO_LARGE)
    if (format := format_of(name)) == "word":
        return Opened(formats.read(content, "word").prose(), "word", None, content)
    text, encoding = _decoded(content, encoding, is_html=format == "html")
    if "\0" in text:
        raise InputError(HAS_NUL)
    return Opened(text, format or formats.guessed_format(text), encoding, None)


def _decoded(content: bytes, encoding: str, is_html: bool) -> tuple[str, str]:
    """A byte-order mark decides. Else the given encoding is tried, and then the one that a page declares."""
    mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
    declared = [name.decode() for name in _DECLARED.findall(content[:4_096])] if is_html else []
    for name in [_MARKS[mark]] if mark else [encoding, *declared]:
        with suppress(UnicodeError, LookupError):
            codec = codecs.lookup(name).name.removesuffix("-sig")
            if is_html and codec == "iso8859-1" and name != encoding:
                codec = "cp1252"  # as browsers do
            text = content[len(mark) :].decode(codec)
            if not re.match(WIDE_TEXT, text):
                return text, (codec + WITH_MARK if mark else codec)
    raise InputError(not_in_encoding("it", encoding))


def encoded(text: str, format: str | None, encoding: str | None) -> bytes:
    """As its file was. Plain text that has gained a character which its encoding lacks becomes UTF-8, and is marked."""
    codec = (encoding or "utf-8").removesuffix(WITH_MARK)
    marked = "\ufeff" + text if encoding and encoding.endswith(WITH_MARK) else text
    try:
        return marked.encode(codec, "strict" if format == "text" else "xmlcharrefreplace")
    except UnicodeError:
        return text.encode("utf-8-sig")
