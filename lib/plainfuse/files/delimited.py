"""The rows of a CSV or TSV file. One bad quote costs one line, and never swallows those after it."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse

from plainfuse.files.reading import HAS_NUL, Record

_ID = r"(?=[\w./:-]*\d)[\w./:-]*\w"  # 7, N-7, 1.10 or a hash, but not the "1." of a list
_THOUSANDS = r"(?<=\d)(?:,\d{3})+(?![\d,])"
_LIST_ITEM = re.compile(r"\s*(?:[^\w\s\"]|\(?\w{1,3}[.)])?\t")  # as a word processor types it, or an indent
_UNESCAPED_QUOTE = re.compile(r'[^"\t\r\n]"[^"\t\r\n]')


class Delimited:
    def __init__(self, lines: Sequence[str], separator: str) -> None:
        self.lines, self.separator = lines, separator
        mark = re.escape(separator)
        # Prose has these too, but with a space after them, or between the thousands of a number.
        self._boundary = re.compile(mark if separator == "\t" else rf"(?!{_THOUSANDS}){mark}(?! )")
        self._leading_id = re.compile(rf"{_ID}(?!{_THOUSANDS})({mark} ?)")

    def records(self) -> Iterator[Record]:
        return self._records(0, width=0)

    def table(self, header: Record) -> tuple[list[str], Iterator[Record]]:
        width = len(header.cells)
        _, below = self._cells(header.line - 1)
        return header.cells, (self._within(width, record) for record in self._records(below, width))

    def _records(self, at: int, width: int) -> Iterator[Record]:
        while at < len(self.lines):
            record, at = self._record(at, width)
            yield record

    def _record(self, start: int, width: int) -> tuple[Record, int]:
        """The record that starts at this index, and the index after it. A width of 0 is one not yet known."""
        cells, end = self._cells(start)
        problem = None
        if cells is None:
            # Tab-separated files are often written with no quoting, so there a quote is just text.
            problem = None if self.separator == "\t" else "a quote is not closed, or has text after it"
        elif end == start + 1:
            cells = None if self._fits_only_unquoted(self.lines[start], cells, width) else cells
        elif width > 1 and self._are_rows(self.lines[start:end], width):
            if not (self._has_unescaped_quotes or self._fits_only_unquoted(self.lines[start], cells, width)):
                problem = (
                    f"a quote opens here and closes on line {end}, but those lines look like rows; "
                    "double a stray quote and put quotes around its cell, or save the file as xlsx"
                )
            cells, end = None, start + 1
        if any("\0" in line for line in self.lines[start:end]):
            problem = HAS_NUL
        return Record(start + 1, self._unquoted(self.lines[start]) if cells is None else cells, problem), end

    def _cells(self, start: int) -> tuple[list[str] | None, int]:
        """As the `csv` module reads them, or None if it cannot. Before Python 3.11 it stops at a NUL."""
        rest = (self.lines[at].replace("\0", "\ufffd") for at in range(start, len(self.lines)))
        reader = csv.reader(rest, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            return next(reader), start + reader.line_num
        except csv.Error:
            return None, start + 1

    def _unquoted(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self.separator)

    def _are_rows(self, lines: Sequence[str], width: int) -> bool:
        """Whether the lines of one record look like rows that two stray quotes have joined."""
        first, others = lines[0], [line for line in lines[1:] if line.strip()]
        if id := self._leading_id.match(first):
            joints = (its[1] for its in map(self._leading_id.match, others) if its)
            alike = sum(joint in (id[1], self.separator) for joint in joints)
        elif self._is_whole_row(first, width):
            unlisted = others if _LIST_ITEM.match(first) else filterfalse(_LIST_ITEM.match, others)
            alike = sum(self._is_whole_row(line, width) for line in unlisted)
        else:
            return False
        return 2 * alike > len(others)

    def _is_whole_row(self, line: str, width: int) -> bool:
        has_inner_boundary = bool(self._boundary.search(line.rstrip().removesuffix(",")))  # unlike "Dear Sir,"
        return has_inner_boundary and len(self._boundary.findall(line)) == width - 1

    def _fits_only_unquoted(self, line: str, cells: Sequence[str], width: int) -> bool:
        """A program that quotes its cells gives each row all of them."""
        return self.separator == "\t" and len(cells) != width == len(self._unquoted(line))

    @cached_property
    def _has_unescaped_quotes(self) -> bool:
        return self.separator == "\t" and any(map(_UNESCAPED_QUOTE.search, self.lines))

    def _within(self, width: int, record: Record) -> Record:
        if record.problem or not any(map(str.strip, record.cells[width:])):
            return record
        problem = (
            f"it has {len(record.cells)} cells, and the header has {width}; "
            f"put quotes around text that has {self.separator!r}"
        )
        return Record(record.line, record.cells, problem)
