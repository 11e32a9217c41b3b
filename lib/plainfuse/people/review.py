"""The sheet on which editors approve results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plainfuse.files.input_spec import plain_name
from plainfuse.files.sheets import Column, write_sheet
from plainfuse.people.tasks import TASK, Task
from plainfuse.text.marks import marked_changes

_NOTE = (
    "Under approved, type yes to take the suggestion (you may edit it first), no to keep the source, or your own text. "
    "Type withdraw to take back an approval. An empty cell decides nothing."
)
_OURS = [Column("suggestion", 50), Column("changes", 50), Column("notes", 50), Column("approved", 30), Column(TASK)]


@dataclass(frozen=True)
class Line:
    own: Sequence[Any]  # the input's cells
    task: Task | None  # none for a row with no source
    notes: Sequence[str]


def write_review(titles: Sequence[str], lines: Sequence[Line], folder: Path) -> Path:
    taken = {column.title for column in _OURS}
    own = [
        Column(
            f"your {title}" if plain_name(title) in taken else title,
            min(50, 2 + max(len(str(cell or "")) for cell in (title, *(line.own[at] for line in lines[:200])))),
        )
        for at, title in enumerate(titles)
    ]
    write_sheet(folder / "review.xlsx", [*own, *_OURS], map(_cells, lines), _NOTE)
    return folder / "review.xlsx"


def _cells(line: Line) -> list[Any]:
    task = line.task
    changes = marked_changes(task.source, task.text, ()) if task and task.text and task.text != task.source else None
    return [*line.own, task and task.text, changes, "\n".join(line.notes), None, task and task.key]
