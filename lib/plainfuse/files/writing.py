"""Local files that the jobs write."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from plainfuse.errors import InputError

FORMULA_START = re.compile(r"^(?=\s*[=+\-@]|[\t\r])")  # what a spreadsheet would compute


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Where to write, so that the file is replaced whole or not at all."""
    unfinished = file.with_name(f".{file.name[:50]}.part")  # the name may be as long as any can be
    try:
        yield unfinished
        unfinished.replace(file)
    except (PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot write {file}: {error.strerror}; if it is open in another program, close it") from None
    finally:
        unfinished.unlink(missing_ok=True)


def write_csv(file: Path, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """For spreadsheets: with a byte-order mark, and an apostrophe before text that one would take for a formula."""
    with replacing(file) as unfinished, unfinished.open("w", encoding="utf-8-sig", newline="") as opened:
        writer = csv.writer(opened)
        writer.writerow(names)
        writer.writerows(
            [FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def write_json_lines(file: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    with replacing(file) as unfinished, unfinished.open("w", encoding="utf-8") as opened:
        opened.writelines(f"{_as_json(row)}\n" for row in rows)


def flat(value: Any) -> Any:
    """For one cell: a list or a map becomes JSON."""
    return _as_json(value) if isinstance(value, list | dict) else value


def _as_json(value: Any) -> str:
    return json.dumps(
        value, ensure_ascii=False, default=lambda other: float(other) if isinstance(other, Decimal) else str(other)
    )
