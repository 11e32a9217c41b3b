"""A table's rows as a file, with the doubtful words of each result marked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from plainfuse.files import sheets, writing
from plainfuse.text.marks import doubted, doubts

Row = Mapping[str, Any]
DOUBTS = "doubts"  # a last column, which says in words what `findings` gives by offsets
_WIDE = ("source", "text", "simplification", DOUBTS)


def write_rows(file: Path, names: Sequence[str], rows: Iterable[Row]) -> None:
    """By the file's ending. JSON Lines has every value exactly, and nothing else."""
    ending = file.suffix.lower()
    if ending == ".jsonl":
        writing.write_json_lines(file, rows)
        return
    are_results = {"risk", "findings", "processed_at"} <= set(names)
    if are_results and {DOUBTS, "plainfuse_findings"}.isdisjoint(names):  # else `--keep` took one of the names
        names, rows = [*names, DOUBTS], (_with_doubts(row, can_mark=ending == ".xlsx") for row in rows)
    else:
        rows = ({name: writing.flat(value) for name, value in row.items()} for row in rows)
    if ending == ".csv":
        writing.write_csv(file, names, ([row[name] for name in names] for row in rows))
        return
    # A page's passages or findings would fill a cell long before its text does.
    if "grade_reached" in names:  # documents
        names = [name for name in names if name != "sentences"]
    elif "hard_share" in names:  # audits
        names = [name for name in names if name not in ("findings", "excerpts")]
    columns = [sheets.Column(name, 60 if name in _WIDE else 16) for name in names]
    sheets.write_sheet(file, columns, ([row[name] for name in names] for row in rows))


def _with_doubts(row: Row, can_mark: bool) -> Row:
    cells = {name: writing.flat(value) for name, value in row.items()}
    if "grade_reached" in row:
        return cells | {DOUBTS: "\n".join(_of_a_document(row["sentences"]))}
    new = "simplification" if "changed" in row else "text"  # the second is in `checks`
    findings = row["findings"] or ()
    if can_mark and findings and max(len(row["source"]), len(row[new])) <= sheets.MAX_CHARACTERS:
        cells |= {"source": doubted(row["source"], "source", findings), new: doubted(row[new], "text", findings)}
    return cells | {DOUBTS: "\n".join(doubts(row["source"], row[new], findings))}


def _of_a_document(passages: Sequence[Row], most: int = 20) -> Iterator[str]:
    doubtful = [each for each in passages if each["findings"]]
    for each in sorted(doubtful, key=lambda each: -(each["risk"] or 0))[:most]:
        said = doubts(each["source"], each["simplification"] or "", each["findings"])
        yield f"line {each['line']}: {'; '.join(said)}"
