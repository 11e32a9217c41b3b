"""The decisions in the Word files that editors send back."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath

from plainfuse.errors import InputError
from plainfuse.files.documents import Stored
from plainfuse.formats import word_review
from plainfuse.people.answers import Answers
from plainfuse.pipeline.documents.decisions import occurrences
from plainfuse.pipeline.records import Outcome

# For a file that does not say where it came from: the likeness that it needs, its lead over the next document, and
# the most documents that it is compared with.
_ALIKE, _LEAD, _MOST_COMPARED = 0.4, 0.1, 100


def original_of(
    name: str, content: bytes, fingerprints: Mapping[str, str], load: Callable[[Sequence[str]], Sequence[Stored]]
) -> Stored:
    """`fingerprints` has that of each stored Word file by its id, and `load` gives the documents with some ids."""
    if origin := word_review.origin(content):
        ids = [id for id, fingerprint in fingerprints.items() if fingerprint == origin]
        if not ids:
            raise InputError(
                "it was exported from a document that these tables do not hold, or from an earlier version of one; "
                "give the --output that it came from, or run `simplify-documents` on that version first"
            )
        return load([min(_named(name, ids))])[0]  # copies of one file have the same passages
    ids = _named(name, list(fingerprints))
    compared = load(ids) if 0 < len(ids) <= _MOST_COMPARED else ()
    scored = [(word_review.likeness(each.file_bytes or b"", content), each) for each in compared]
    best, second, *_ = [*sorted((likeness for likeness, _ in scored), reverse=True), 0, 0]
    if best < _ALIKE or best - second < _LEAD:
        raise InputError("cannot tell which stored document it is a copy of; give it the name that `export` gave it")
    return next(each for likeness, each in scored if likeness == best)


def _named(name: str, ids: list[str]) -> list[str]:
    """The ids with this path, or else with this file name, or else all."""
    same_name = [id for id in ids if PurePosixPath(id).name == PurePosixPath(name).name]
    return [name] if name in ids else same_name or ids


def add_decisions(found: Answers, stored: Stored, content: bytes, approver: str) -> None:
    """A passage that neither plainfuse nor the editor changed decides nothing, and nor does the original file."""
    if content == stored.file_bytes:
        found.passed_over["files that are still the original"] += 1
        return
    pieces, outcomes = stored.opened().pieces, stored.outcomes()
    offered = {at: each.simplification for at, each in enumerate(outcomes) if each.simplification != each.source}
    settled = word_review.decisions(stored.file_bytes or b"", content, offered)
    # What is offered now may be more than the editor saw, and they cannot have rejected that.
    if (seen := word_review.changed_pieces(content)) is None:
        seen = _probably_seen(outcomes, settled)
    found.passed_over["changes still pending"] += len(seen - settled.keys())
    # Beside a deletion, an edit may be two sentences made one.
    with_deletions = {pieces[at].block for at, text in settled.items() if not text}
    for at, occurrence in enumerate(occurrences([piece.text for piece in pieces])):
        piece, text = pieces[at], settled.get(at)
        if text is None or (text == piece.text and at not in seen):
            continue
        if piece.kind == "fixed":
            found.passed_over["edits to fixed passages"] += 1
            continue
        shown = offered.get(at, piece.text) or ""
        is_ours = text in (piece.text, shown)
        # A label such as "None" means something else in each cell, so an editor's own edit of one is not shared.
        stands_alone = piece.kind == "sentence" and piece.block not in with_deletions
        is_shared = bool(text and shown) and (is_ours or stands_alone)
        decision = {"text": text, "offered": shown, "is_shared": is_shared, "approver": approver}
        first = found.decisions.setdefault((stored.id, piece.text, occurrence), decision)
        if first and first["text"] != text:
            raise InputError(f"another file decides otherwise for line {piece.line}; import them one at a time")


def _probably_seen(outcomes: Sequence[Outcome], settled: Mapping[int, str]) -> set[int]:
    """For a file that does not say: the run's own suggestions, if the file shows a trace of any of them."""
    changed = (at for at, each in enumerate(outcomes) if each.simplification != each.source)
    suggested = {at for at in changed if outcomes[at].status != "approved"}
    return suggested if any(settled.get(at) != outcomes[at].source for at in suggested) else set()
