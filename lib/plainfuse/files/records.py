"""The rows of a CSV, TSV, xlsx or text file, as people save them."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from plainfuse.errors import InputError
from plainfuse.files.delimited import Delimited
from plainfuse.files.input_spec import plain_name, plain_names
from plainfuse.files.reading import HAS_NUL, Reading, Record

SEPARATORS = ("\t", ",", ";", "|")  # tab first: it wins for a file of one column, whose commas are then text
HEADER_WITHIN = 30  # rows
MAX_BYTES = 200_000_000  # one task holds the whole file
# How UTF-16 or UTF-32 with no byte-order mark starts, when it is taken for UTF-8. A pattern for Java too.
WIDE_TEXT = r"^[^\x00]{0,9}\x00{0,3}(?:[^\x00]\x00{1,3}){3}"

csv.field_size_limit(MAX_BYTES)


class Rank(NamedTuple):
    """How much a row looks like the header."""

    is_header: bool  # it has every required column; if none is required, an optional one
    optional: int  # cells that name an optional column
    named: int  # cells that hold any name


@dataclass(frozen=True)
class Expected:
    """What marks a row as the header."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    def rank(self, cells: Sequence[str]) -> Rank:
        names = [name for name in map(plain_name, cells) if name]
        known = sum(map(self._is_optional, names))
        is_header = set(self.required) <= set(names) and bool(self.required or known)
        return Rank(is_header, known, len(names))

    def is_read(self, name: str) -> bool:
        return name in self.required or self._is_optional(name)

    @property
    def first(self) -> str:
        return (self.required or self.optional)[0]

    def _is_optional(self, name: str) -> bool:
        return name in self.optional or name.rstrip("_0123456789") in self.optional


def read_records(
    name: str, content: bytes, format: str, encoding: str, expected: Expected
) -> tuple[dict[str, str], Iterable[Record]]:
    """A file's columns, as plain name and heading, and its rows. Each row has a cell for each column, or a problem."""
    try:
        if name.lower().endswith(".gz"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(too_large(name))
        if format == "xlsx":
            from plainfuse.files.workbook import visible_sheets  # openpyxl is slow to import

            return _below_header(name, visible_sheets(content), expected, are_sheets=True)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, KeyError, SyntaxError) as error:  # the last is XML's
        raise InputError(f"{name} is damaged or is not what its ending says ({error}); save it again") from None
    text = decode(name, content, encoding)
    lines = io.StringIO(text, newline="").readlines()
    if format == "text":
        records = (_whole(number, line.rstrip("\r\n")) for number, line in enumerate(lines, start=1) if line.strip())
        return {expected.first: expected.first}, records
    readings = [Delimited(_unfenced(lines), separator) for separator in SEPARATORS]
    return _below_header(name, readings, expected, are_sheets=False)


def too_large(name: str) -> str:
    return f"{name} is over {MAX_BYTES // 10**6} MB; split it, or use JSON Lines or Parquet, which have no limit"


def not_in_encoding(name: str, encoding: str) -> str:
    return f"{name} is not {encoding} text; name its encoding, as in --encoding windows-1252 or --encoding utf-16"


def decode(name: str, content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding)
    except UnicodeError:
        raise InputError(not_in_encoding(name, encoding)) from None
    if re.match(WIDE_TEXT, text):
        raise InputError(not_in_encoding(name, encoding))
    return text.removeprefix("\ufeff")


def _unfenced(lines: list[str]) -> list[str]:
    """A table that was copied with its Markdown code fence. The opening line is passed over as a title is."""
    if not lines or not lines[0].startswith("```"):
        return lines
    last = max(at for at, line in enumerate(lines) if line.strip())
    return lines[:last] if lines[last].strip() == "```" else lines


def _whole(line: int, text: str) -> Record:
    return Record(line, [text], HAS_NUL if "\0" in text else None)


def _below_header(
    name: str, readings: Sequence[Reading], expected: Expected, are_sheets: bool
) -> tuple[dict[str, str], Iterable[Record]]:
    """Of the ways to read a file (its separators, or its sheets), take the one with the most header-like row."""
    options = [(header, reading) for reading in readings if (header := _likeliest_header(reading, expected))]
    if not options:
        return {}, ()
    header, reading = max(options, key=lambda option: _merit(option[0], expected))
    if not expected.rank(header.cells).is_header:
        header = options[0][0] if are_sheets else header  # of a workbook, the first sheet's is the one to list
        return {cell.strip()[:40]: cell for cell in header.cells}, ()
    ranks = [expected.rank(rival.cells) for rival, _ in options]
    rivals = [(rank.is_header, 0 if expected.required else rank.optional) for rank in ranks]
    if are_sheets and rivals.count(max(rivals)) > 1:
        raise InputError(f"several sheets of {name} have the columns to read; save each as its own file")
    headings, rows = reading.table(header)
    names = plain_names(headings, unique=(*expected.required, "id"))
    read = {column for column, plain in enumerate(names) if expected.is_read(plain)}
    fitted = (_fitted(row, len(names), read) for row in rows if row.cells != header.cells)
    return dict(zip(names, headings, strict=True)), (row for row in fitted if row.problem or not row.is_blank)


def _merit(header: Record, expected: Expected) -> tuple[int, ...]:
    """`,source` names one column whatever the separator, but it has two, of which one has no name."""
    return *expected.rank(header.cells), len(header.cells)


def _likeliest_header(reading: Reading, expected: Expected) -> Record | None:
    top = list(islice((record for record in reading.records() if not record.is_blank), HEADER_WITHIN))
    ranked = [(expected.rank(record.cells), record) for record in top]
    if headers := [(rank.optional, record) for rank, record in ranked if rank.is_header]:
        return max(headers, key=itemgetter(0))[1]
    # With no header, the first of the widest rows is the best guess at one.
    return max(ranked, key=itemgetter(0))[1] if ranked else None


def _fitted(record: Record, width: int, read: Collection[int]) -> Record:
    faults = (fault for column, fault in sorted(record.faults.items()) if column in read)
    if problem := record.problem or next(faults, None):
        return Record(record.line, record.cells, problem)
    return Record(record.line, [*record.cells, *[""] * width][:width])
