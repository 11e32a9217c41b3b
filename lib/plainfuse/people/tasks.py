"""One question to a person, and the files that ask writers and raters."""

import csv
import hashlib
import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from plainfuse.files.sheets import Column, write_sheet

TASK = "plainfuse_task"  # the column that ties an answer to its question, as echoed text cannot be trusted to
_SHEETS = {
    "rewrite": (
        "Write each source more simply under rewrite. Keep every fact and condition. Put your name under author.",
        [Column("source", 70), Column("rewrite", 70), Column("author")],
    ),
    "rate": (
        "Adequacy: the text keeps the source's meaning, from 1 (not at all) to 5 (fully). "
        "Simplicity: from -2 (much harder than the source) to 2 (much simpler). Put your name under rater.",
        [
            Column("source", 60),
            Column("text", 60),
            Column("adequacy", choices=range(1, 6)),
            Column("simplicity", choices=range(-2, 3)),
            Column("rater"),
        ],
    ),
}


@dataclass(frozen=True)
class Task:
    kind: str  # rewrite, rate or review
    id: str
    source: str
    text: str | None = None  # to be rated or reviewed
    origin: str | None = None
    rewrites: Sequence[str] = ()
    occurrence: str | None = None  # for a passage of a document, which of its equal passages it is

    @property
    def key(self) -> str:
        """It opens with a letter, so that no spreadsheet takes it for a number."""
        asked = [self.kind, self.id, self.source, self.text, *filter(None, [self.occurrence])]
        return "t" + hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:20]


def write_tasks(kind: str, tasks: Sequence[Task], folder: Path) -> list[Path]:
    """A template and its CSV for Turkle or Mechanical Turk, and the same as a plain sheet."""
    template, table, sheet = (folder / f"{kind}{ending}" for ending in (".html", ".csv", ".xlsx"))
    shown = ["source", "text"] if kind == "rate" else ["source"]
    rows = [[task.key, *(getattr(task, name) for name in shown)] for task in tasks]
    note, columns = _SHEETS[kind]
    answers = [None] * (len(columns) - len(shown))
    write_sheet(sheet, [Column(TASK), *columns], ([*row, *answers] for row in rows), note)
    template.write_bytes((files("plainfuse.people") / "data" / template.name).read_bytes())
    with table.open("w", encoding="ascii", newline="") as opened:
        csv.writer(opened).writerows([[TASK, *shown], *(map(as_html, row) for row in rows)])
    return [template, table, sheet]


def as_html(text: str) -> str:
    """Both services paste values into the page unescaped, and Turkle then expands any ${name} that they hold.

    Mechanical Turk refuses characters above U+FFFF, and a spreadsheet would compute a value that opens with = + - @.
    """
    return re.sub(r"[^ -~]|\$|^[=+\-@ ]", lambda found: f"&#{ord(found.group())};", html.escape(text))
