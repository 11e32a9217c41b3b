"""The sheet on which editors approve the changes to documents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from plainfuse.files.documents import Stored
from plainfuse.files.sheets import Column, write_sheet
from plainfuse.formats import Piece
from plainfuse.people.review import DECISION, NOTE, SUGGESTION, Line, suggestion_cells
from plainfuse.people.tasks import Task
from plainfuse.pipeline.documents.decisions import decided, occurrences
from plainfuse.pipeline.records import Decision, Outcome

_PLACE = [Column("document", 22), Column("line", 6), Column("heading", 22), Column("context", 40), Column("source", 50)]
_OPTIONS = [Column("option A", 40), Column("option B", 40)]
_CONTEXT = 300  # characters on each side


@dataclass(frozen=True)
class Change:
    task: Task
    number: int  # of its passage in the document
    line: Line
    is_decided: bool


def changes_in(stored: Stored) -> Iterator[Change]:
    """Also the passages that have a finding, and those that an editor kept as they were, who may think again."""
    pieces, outcomes = stored.opened().pieces, stored.outcomes()
    decisions = decided(pieces, stored.decisions)
    for at, occurrence in enumerate(occurrences([piece.text for piece in pieces])):
        piece, outcome, decision = pieces[at], outcomes[at], decisions.get(at)
        if outcome.simplification != piece.text or outcome.findings or (decision and decision.is_own):
            task = Task("review", stored.id, piece.text, outcome.simplification or "", occurrence=occurrence)
            place = [stored.id, piece.line, piece.heading, _context(pieces, at), piece.text]
            notes, findings = list(_notes(piece, outcome, decision)), list(map(vars, outcome.findings))
            yield Change(task, at, Line(place, task, notes, outcome.risk, findings), outcome.status == "approved")


def _context(pieces: Sequence[Piece], at: int) -> str:
    """What a reader meets before the passage, which for an item is its lead-in, and after it."""
    piece, before, after = pieces[at], _prose_at(pieces, at - 1), _prose_at(pieces, at + 1)
    if piece.lead_in and pieces[at - 1].block != piece.block:
        before = piece.lead_in
    return f"{before[-_CONTEXT:]} […] {after[:_CONTEXT]}".strip() if before or after else ""


def _prose_at(pieces: Sequence[Piece], at: int) -> str:
    return pieces[at].text if 0 <= at < len(pieces) and pieces[at].kind != "heading" else ""


def _notes(piece: Piece, outcome: Outcome, decision: Decision | None) -> Iterator[str]:
    if outcome.status == "approved":
        yield "Already approved." if decision and decision.is_own else "Already approved in another place."
    elif outcome.status == "unwritable" and decision:
        yield f"This was approved, but is not used: {decision.text}"
    if outcome.simplification is None:
        yield "The passage is dropped. Type no to keep it."
    elif piece.kept:
        yield "Keep these words, which have a link or other markup: " + "; ".join(piece.kept)


def write_document_review(
    changes: Sequence[Change], wordings: Mapping[tuple[str, int], Sequence[str]], folder: Path
) -> Path:
    """`wordings` holds each passage's safe candidates, the best first."""

    def cells(change: Change) -> list:
        task = change.task
        others = [text for text in wordings.get((task.id, change.number), ()) if text != task.text]
        option_a, option_b, *_ = *others, None, None
        return [*change.line.own, *suggestion_cells(change.line), option_a, option_b, None, task.key]

    note = f"{NOTE} Type A or B to take that option. A decision holds wherever its passage recurs."
    write_sheet(folder / "review.xlsx", [*_PLACE, *SUGGESTION, *_OPTIONS, *DECISION], map(cells, changes), note)
    return folder / "review.xlsx"
