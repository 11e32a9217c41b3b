"""The rows of a workbook's sheets, as a person sees them."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from plainfuse.files.number_formats import shown_number
from plainfuse.files.reading import Record

_UNCALCULATED = "is a formula that was never calculated; open the workbook in a spreadsheet program and save it"


def visible_sheets(content: bytes) -> list["Sheet"]:
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    # openpyxl reports this flag as set when the file does not have it.
    with ZipFile(io.BytesIO(content)) as parts:
        awaits_calculation = bool(re.search(rb'fullCalcOnLoad="(1|true)"', parts.read("xl/workbook.xml")))
    return [Sheet(sheet, awaits_calculation) for sheet in book.worksheets if sheet.sheet_state == "visible"]


class Sheet:
    def __init__(self, sheet: Any, awaits_calculation: bool) -> None:
        sheet.reset_dimensions()  # some programs store a wrong size
        self._sheet = sheet
        self._merges: dict[int, list[CellRange]] = defaultdict(list)  # by their first row
        self._uncalculated: dict[int, set[int]] = defaultdict(set)  # columns by row, both from 1
        self._scan(awaits_calculation)

    def records(self) -> Iterator[Record]:
        """A cell that is merged downwards counts in each of its rows, in its first column."""
        above: list[tuple[CellRange, Record]] = []  # each merged cell that reaches this row, and the row it starts in
        for number, row in enumerate(self._sheet.iter_rows(), start=1):
            above = [(area, top) for area, top in above if area.max_row >= number]
            starting = self._merges.get(number, [])
            cells, faults = [_shown(cell) for cell in row], self._faults(number, row)
            for area in (*starting, *(area for area, _ in above)):
                _clear_covered(cells, area, number)
            if not Record(number, cells, faults=faults).is_blank:  # or else it only adds height to the row above
                for area, top in above:
                    column = area.min_col - 1
                    cells[column] = top.cells[column]
                    if column in top.faults:
                        faults[column] = top.faults[column]
            record = Record(number, cells, faults=faults)
            above += [(area, record) for area in starting]
            yield record

    def table(self, header: Record) -> tuple[list[str], Iterator[Record]]:
        """`Rewrites`, merged over three columns, gives `Rewrites`, `Rewrite 2` and `Rewrite 3`."""
        headings, last = list(header.cells), header.line
        for area in self._merges.get(header.line, ()):
            if heading := headings[area.min_col - 1]:
                further = range(2, area.size["columns"] + 1)
                headings[area.min_col : area.max_col] = [f"{heading.rstrip('sS ')} {number}" for number in further]
                last = max(last, area.max_row)
        return headings, (record for record in self.records() if record.line > last)

    def _faults(self, number: int, row: tuple[Any, ...]) -> dict[int, str]:
        faults = {at: f"holds the error {cell.value}" for at, cell in enumerate(row) if cell.data_type == "e"}
        faults |= {column - 1: _UNCALCULATED for column in self._uncalculated.get(number, ())}
        return {at: f"cell {get_column_letter(at + 1)}{number} {fault}" for at, fault in faults.items()}

    def _scan(self, awaits_calculation: bool) -> None:
        """When it streams values, openpyxl tells of neither merged cells nor formulas."""
        number = 0
        with self._sheet._get_source() as source:
            for _, element in iterparse(source):
                if element.tag.endswith("}mergeCell"):
                    area = CellRange(element.get("ref"))
                    self._merges[area.min_row].append(area)
                elif element.tag.endswith("}row"):
                    number = int(float(element.get("r", number + 1)))
                    for position, cell in enumerate(element, start=1):
                        if _is_uncalculated(cell, awaits_calculation):
                            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else position
                            self._uncalculated[number].add(column)
                    element.clear()


def _clear_covered(cells: list[str], area: CellRange, row: int) -> None:
    """Only a merged cell's top left value is seen, though the file may keep the others."""
    cells += [""] * (area.max_col - len(cells))
    first = area.min_col if row == area.min_row else area.min_col - 1
    cells[first : area.max_col] = [""] * (area.max_col - first)


def _is_uncalculated(cell: Element, awaits_calculation: bool) -> bool:
    """A library that writes a formula stores no result, or stores 0 and marks the workbook to be calculated."""
    if not (len(cell) and cell[0].tag.endswith("}f")):
        return False
    result = cell.findtext("{*}v")
    is_empty_text = result == "" and cell.get("t") == "str"
    return (not result and not is_empty_text) or (result == "0" and awaits_calculation)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return shown_number(value, cell.number_format)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else unescape(str(value))
