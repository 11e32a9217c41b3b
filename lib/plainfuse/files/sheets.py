"""Writes a workbook in which text stays text: no cell is a formula, whatever it begins with."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from plainfuse.errors import InputError
from plainfuse.files.writing import replacing
from plainfuse.text.marks import Marked

MAX_ROWS = 1_048_000
MAX_CHARACTERS = 32_767
_MARKS: dict[str, dict[str, Any]] = {
    "same": {},
    "cut": {"strike": True, "color": "B91C1C"},
    "new": {"b": True, "color": "15803D"},
}
_DOUBTFUL = {"u": "double", "color": "C2410C"}
_UNSTORABLE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_WRAPPED = Alignment(wrap_text=True, vertical="top")


@dataclass(frozen=True)
class Column:
    title: str
    width: int = 14  # characters
    choices: Sequence[int] = ()


def write_sheet(file: Path, columns: Sequence[Column], rows: Iterable[Sequence[Any]], note: str | None = None) -> None:
    """The note stands above the header. A value that is a list of pieces is written with their marks."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet("plainfuse")
    top = 3 if note else 2  # the first row below the header
    sheet.freeze_panes = f"A{top}"
    for number, column in enumerate(columns, start=1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = column.width
        if column.choices:
            choices, cells = f'"{",".join(map(str, column.choices))}"', f"{letter}{top}:{letter}{MAX_ROWS}"
            sheet.data_validations.append(DataValidation("list", choices, showErrorMessage=True, sqref=cells))
    try:
        if note:
            sheet.append([note])
        sheet.append([_cell(sheet, column.title, Font(name="Calibri", size=11, bold=True)) for column in columns])
        for row in rows:
            sheet.append([_cell(sheet, value) for value in row])
    except BaseException:
        sheet.close()
        raise
    with replacing(file) as unfinished:
        book.save(unfinished)


def _cell(sheet: Any, value: Any, font: Font | None = None) -> Any:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    if isinstance(value, float | Decimal | date) or (isinstance(value, int) and abs(value) < 10**15):  # Excel's digits
        return value
    cell = WriteOnlyCell(sheet, _marked(value) if isinstance(value, list) else _stored(str(value or "")) or None)
    # The format keeps what a person then types as text too.
    cell.data_type, cell.number_format, cell.alignment = "s", "@", _WRAPPED
    if font:
        cell.font = font
    return cell


def _marked(pieces: Sequence[Marked]) -> CellRichText | None:
    """White space joins the piece after it, as openpyxl does not mark a piece of nothing else to be kept."""
    if not pieces or sum(len(piece.text) for piece in pieces) > MAX_CHARACTERS:
        return None
    blocks, space = [], ""
    for change, text, is_doubtful in pieces:
        if text.strip():
            font = InlineFont(**_MARKS[change] | (_DOUBTFUL if is_doubtful else {}))
            blocks.append(TextBlock(font, _stored(space + text)))
            space = ""
        else:
            space += text
    if not blocks:
        return None
    blocks[-1].text += _stored(space)
    return CellRichText(blocks)


def _stored(text: str) -> str:
    stored = _UNSTORABLE.sub(lambda found: f"_x{ord(found.group()):04X}_", text)
    if len(stored) > MAX_CHARACTERS:
        raise InputError(
            f"a cell holds {MAX_CHARACTERS:,} characters, too few for {text[:40]!r}...; use another format"
        )
    return stored
