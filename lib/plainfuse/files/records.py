"""The rows of a CSV, TSV, xlsx or text file, as people save them."""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice

from plainfuse.errors import InputError
from plainfuse.files.input_spec import plain_name, plain_names

SEPARATORS = ("\t", ",", ";", "|")  # tab first: it wins for a file of one column, whose commas are then text
HEADER_WITHIN = 30  # rows
MAX_BYTES = 200_000_000  # one task holds the whole file

csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]
    problem: str | None = None


@dataclass(frozen=True)
class Expected:
    """What marks a row as the header."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    def rank(self, cells: Sequence[str]) -> tuple[bool, int, int]:
        names = [name for name in map(plain_name, cells) if name]
        known = sum(name.rstrip("_0123456789") in self.optional or name in self.optional for name in names)
        return set(self.required) <= set(names) and bool(self.required or known), known, len(names)

    @property
    def first(self) -> str:
        return (self.required or self.optional)[0]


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
            return _below_header(name, [(None, rows) for rows in _sheets(content)], expected)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{name} is damaged or is not what its ending says ({error}); save it again") from None
    if format == "document":
        return {expected.first: expected.first}, [Record(1, [decode(name, content, encoding)])]
    lines = io.StringIO(decode(name, content, encoding), newline="").readlines()
    if format == "text":
        numbered = enumerate(lines, start=1)
        return {expected.first: expected.first}, (
            Record(n, [line.rstrip("\r\n")]) for n, line in numbered if line.strip()
        )
    readings = [(separator, _delimited(lines, separator)) for separator in SEPARATORS]
    return _below_header(name, readings, expected)


def too_large(name: str) -> str:
    return f"{name} is over {MAX_BYTES // 10**6} MB; split it, or use JSON Lines or Parquet, which have no limit"


def not_in_encoding(name: str, encoding: str) -> str:
    return f"{name} is not {encoding} text; name its encoding, as in --encoding windows-1252 or --encoding utf-16"


def decode(name: str, content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding)
    except UnicodeError:
        raise InputError(not_in_encoding(name, encoding)) from None
    if "\0" in text:  # UTF-16 with no byte-order mark is valid UTF-8
        raise InputError(not_in_encoding(name, encoding))
    return text.removeprefix("\ufeff")


def _delimited(lines: list[str], separator: str) -> Iterator[Record]:
    """One bad quote costs one line, and never swallows those after it."""
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Record(done + 1, cells)
                done = start + reader.line_num
        except csv.Error:
            # Tab-separated files are often written with no quoting, so there a quote is just text.
            problem = None if separator == "\t" else "a quote is not closed, or has text after it"
            yield Record(done + 1, lines[done].rstrip("\r\n").split(separator), problem)
            done += 1


def _sheets(content: bytes) -> Iterator[Iterator[Record]]:
    from openpyxl import load_workbook

    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs store a wrong size
            rows = enumerate(sheet.iter_rows(values_only=True), start=1)
            yield (Record(number, [_cell_text(value) for value in row]) for number, row in rows)


def _cell_text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else unescape(str(value))


def _below_header(
    name: str, readings: Sequence[tuple[str | None, Iterator[Record]]], expected: Expected
) -> tuple[dict[str, str], Iterable[Record]]:
    """Of the ways to read a file (its separators, or its sheets), take the one with the most header-like row."""
    options = []
    for separator, records in readings:
        filled = (record for record in records if any(map(str.strip, record.cells)))
        top = list(islice(filled, HEADER_WITHIN))
        if top:
            at = max(range(len(top)), key=lambda row: expected.rank(top[row].cells)[:2])
            if not expected.rank(top[at].cells)[0]:  # no header: the first of the widest rows is the best guess at one
                at = max(range(len(top)), key=lambda row: expected.rank(top[row].cells)[1:])
            options.append((top[at], separator, chain(top[at + 1 :], filled)))
    if not options:
        return {}, ()
    header, separator, rows = max(options, key=lambda option: expected.rank(option[0].cells))
    if not expected.rank(header.cells)[0]:
        header = header if separator else options[0][0]  # of a workbook, the first sheet's is the one to list
        return {cell.strip()[:40]: cell for cell in header.cells}, ()
    rivals = [expected.rank(option[0].cells)[: 1 if expected.required else 2] for option in options]
    if separator is None and rivals.count(max(rivals)) > 1:
        raise InputError(f"several sheets of {name} have the columns to read; save each as its own file")
    names = plain_names(header.cells, unique=(*expected.required, "id"))
    return dict(zip(names, header.cells, strict=True)), (
        _fitted(row, len(names), separator) for row in rows if row.cells != header.cells
    )


def _fitted(record: Record, width: int, separator: str | None) -> Record:
    cells, problem = record.cells, record.problem
    if separator and any(map(str.strip, cells[width:])):
        problem = problem or f"{len(cells)} cells under {width} columns; put quotes around text that has {separator!r}"
    if problem:
        return Record(record.line, cells, problem)
    return Record(record.line, [*cells, *[""] * width][:width])
