"""A stored document with its decisions, and the content of its file, in its own format."""

from dataclasses import dataclass, replace
from functools import cached_property

from plainfuse.errors import InputError
from plainfuse.files.folders import encoded
from plainfuse.formats import Document
from plainfuse.pipeline.documents.decisions import decided
from plainfuse.pipeline.documents.joining import unwritten
from plainfuse.pipeline.documents.opening import document_of
from plainfuse.pipeline.records import Decision, Outcome, Text
from plainfuse.text.marks import doubts


@dataclass(frozen=True)
class Stored:
    """A row of `documents`, with the decisions that hold for it now."""

    id: str
    text: str
    simplification: str
    sentences: tuple[Outcome, ...] = ()
    decisions: tuple[Decision, ...] = ()
    file_format: str | None = None
    file_encoding: str | None = None
    file_bytes: bytes | None = None

    @cached_property
    def document(self) -> Document | None:
        """None if another release stored it, which cut it into other pieces."""
        document = document_of(Text(self.text, file_format=self.file_format, file_bytes=self.file_bytes))
        is_alike = [piece.text for piece in document.pieces] == [each.source for each in self.sentences]
        return document if is_alike else None

    def opened(self) -> Document:
        if not self.document:
            raise InputError(f"another release stored {self.id}; run `simplify-documents` again")
        return self.document

    def outcomes(self) -> list[Outcome]:
        """A decision counts as soon as it is stored or withdrawn, and does not wait for the next run."""
        document = self.opened()
        decisions = decided(document.pieces, self.decisions)
        found = [_as_decided(each, decisions.get(at)) for at, each in enumerate(self.sentences)]
        wanted = {at: each.simplification for at, each in enumerate(found) if each.simplification != each.source}
        refused = wanted.keys() - document.accepted(wanted) if decisions else ()
        return [unwritten(each) if at in refused else each for at, each in enumerate(found)]


def _as_decided(outcome: Outcome, decision: Decision | None) -> Outcome:
    unread = replace(outcome, author=None, risk=None, findings=())
    if not decision:
        was_approved = outcome.status == "approved"
        return replace(unread, simplification=outcome.source, status="withdrawn") if was_approved else outcome
    if outcome.status == "dropped" and not decision.is_own:  # its wording was approved, and not its place here
        return outcome
    wording = decision.text or None
    return replace(outcome if wording == outcome.simplification else unread, simplification=wording, status="approved")


def exported(stored: Stored, accept: bool = False, approved_only: bool = False) -> bytes:
    """A Word file has tracked changes and a comment for each finding, unless they are to be accepted."""
    if not (stored.document or stored.file_bytes or stored.decisions):
        text = stored.text if approved_only else stored.simplification
        return encoded(text, stored.file_format, stored.file_encoding)
    wanted = {at: each for at, each in enumerate(stored.outcomes()) if each.status == "approved" or not approved_only}
    notes = {at: _comment(each) for at, each in wanted.items() if each.findings}
    edits = {at: each.simplification for at, each in wanted.items()}
    content = stored.opened().edited(edits, notes, tracked=not accept)
    return content if isinstance(content, bytes) else encoded(content, stored.file_format, stored.file_encoding)


def doubts_about(outcome: Outcome) -> list[str]:
    return doubts(outcome.source, outcome.simplification or "", map(vars, outcome.findings))


def _comment(outcome: Outcome) -> str:
    risk = round(outcome.risk or 0, 2)
    return f"Check: {'; '.join(doubts_about(outcome))}." + (f" Risk {risk:.2f}." if risk else "")
