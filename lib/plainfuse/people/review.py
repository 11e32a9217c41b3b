"""The sheet on which editors approve the results of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plainfuse.files.input_spec import plain_name
from plainfuse.files.sheets import Column, write_sheet
from plainfuse.people.tasks import TASK, Task
from plainfuse.text.marks import Findings, doubts, marked_changes

NOTE = (
    "Under approved, type yes to take the suggestion (you may edit it first), no to keep the source, or your own text. "
    "Type withdraw to take back an approval. An empty cell decides nothing."
)
SUGGESTION = [Column("suggestion", 50), Column("changes", 50), Column("risk", 7), Column("notes", 50)]
DECISION = [Column("approved", 30), Column(TASK)]
_OURS = [*SUGGESTION, *DECISION]
_MEASURED, _WIDEST = 200, 50  # the lines that set the width of an input's column, and its limit in characters


@dataclass(frozen=True)
class Line:
    own: Sequence[Any]  # the input's cells
    task: Task | None  # none for a row with no source
    notes: Sequence[str]
    risk: float | None = None
    findings: Findings = ()


def write_review(titles: Sequence[str], lines: Sequence[Line], folder: Path) -> Path:
    taken = {column.title for column in _OURS}
    own = []
    for at, title in enumerate(titles):
        longest = max(len(str(cell or "")) for cell in (title, *(line.own[at] for line in lines[:_MEASURED])))
        own.append(Column(f"your {title}" if plain_name(title) in taken else title, min(_WIDEST, longest + 2)))
    rows = ([*line.own, *suggestion_cells(line), None, line.task and line.task.key] for line in lines)
    write_sheet(folder / "review.xlsx", [*own, *_OURS], rows, NOTE)
    return folder / "review.xlsx"


def suggestion_cells(line: Line) -> list[Any]:
    if not line.task or line.task.text is None:
        return [None, None, None, "\n".join(line.notes)]
    source, text = line.task.source, line.task.text
    changes = marked_changes(source, text, line.findings) if text != source or line.findings else None
    notes = [*(f"Check: {doubt}" for doubt in doubts(source, text, line.findings)), *line.notes]
    return [text, changes, line.risk and round(line.risk, 2), "\n".join(notes)]
