"""From a text to its passages."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.checks.finding import Finding, of_whole
from plainfuse.checks.rules.junk import junk
from plainfuse.formats import Piece
from plainfuse.pipeline.documents.coherence import contexts
from plainfuse.pipeline.documents.decisions import decided
from plainfuse.pipeline.documents.grading import PROSE, TITLES, grade_of
from plainfuse.pipeline.documents.opening import document_of
from plainfuse.pipeline.rankers import discouraged_terms
from plainfuse.pipeline.records import Passage, Text, whole
from plainfuse.proposers.given import usable
from plainfuse.proposers.protocol import Rewrite
from plainfuse.settings import Documents, Settings
from plainfuse.text.context import Context
from plainfuse.text.parser import parse
from plainfuse.text.prose import not_prose
from plainfuse.text.sentences import sentences


def cut(text: Text, settings: Settings) -> list[Passage]:
    return _of_a_document(text, settings) if text.is_document else _of_a_row(text, settings)


def _of_a_row(text: Text, settings: Settings) -> list[Passage]:
    """Rewrites are of the whole text, so with one that is of any use the text is one passage."""
    source = text.source.strip()
    if text.checked is not None:
        return [_decided(source, text.checked.strip(), "checked")]
    if text.approved:
        return [_decided(source, text.approved.strip(), "approved")]
    rewrites, parts = usable(source, text.rewrites, settings), sentences(source) or [source]
    if rewrites and (len(parts) == 1 or not settings.guards.enabled or _has_a_use(source, rewrites, settings)):
        parts = [source]
    first, *others = (_passage(part, text, settings) for part in parts)
    if not others:
        return [replace(first, rewrites=rewrites)]
    refused = (
        replace(whole(each.text, "rewrite"), author=each.author, stopped=refusal(source, each.text, settings))
        for each in rewrites
    )
    return [replace(first, candidates=(*first.candidates, *refused)), *others]


def _has_a_use(source: str, rewrites: Sequence[Rewrite], settings: Settings) -> bool:
    return not all(refusal(source, each.text, settings) for each in rewrites)


def refusal(source: str, rewrite: str, settings: Settings) -> Finding | None:
    """Why a text is no rewrite of the source that can be used, such as another model's apology."""
    if finding := too_long(source, rewrite, settings):
        return finding
    before, after = parse([source, rewrite])
    return junk(before, after)


def too_long(source: str, rewrite: str, settings: Settings) -> Finding | None:
    longest, limit = max(len(rewrite), len(source)), settings.limits.fused_characters
    reason = f"{longest:,} characters; limits.fused_characters is {limit:,}"
    return of_whole("too_long", reason, rewrite[:limit]) if longest > limit else None


def _passage(source: str, text: Text, settings: Settings) -> Passage:
    ratings = tuple(each for each in text.ratings if each.source == source)
    skipped = not_prose(source) if settings.guards.enabled else None
    return Passage((whole(source, "source"),), ratings=ratings, skipped=skipped)


def _decided(source: str, text: str, status: str) -> Passage:
    author = "approval" if status == "approved" else None
    edited = [replace(whole(text, "rewrite", author), author=author)] if text != source else []
    return Passage((whole(source, "source"), *edited), skipped=status)


def _of_a_document(text: Text, settings: Settings) -> list[Passage]:
    """One for each piece. Those that need no model are skipped, with their status."""
    pieces, goal = document_of(text).pieces, settings.documents
    decisions, needless = decided(pieces, text.decisions), _needless(pieces, goal)
    passages = []
    for at, context in enumerate(contexts(pieces, with_surroundings=settings.uses_served_writer)):
        piece, alone = pieces[at], (whole(pieces[at].text, "source"),)
        is_out_of_style = bool(settings.glossary.replace and discouraged_terms(piece.text, settings))
        if at in decisions:
            passage = _decided(piece.text, decisions[at].text or piece.text, "approved")
        elif len(piece.text) > settings.limits.sentence_characters:
            passage = Passage(alone, skipped="too_long")
        elif piece.kind in TITLES and is_out_of_style:
            passage = Passage(alone, context=Context(kept=piece.kept))
        elif piece.kind != "sentence":
            passage = Passage(alone, skipped=piece.kind)
        elif at in needless and not is_out_of_style:
            passage = Passage(alone, skipped="not_needed")
        else:
            passage = _passage(piece.text, text, settings)
            skipped = None if is_out_of_style and passage.skipped == "heading" else passage.skipped
            passage = replace(passage, skipped=skipped, context=context, wants_choices=goal != Documents())
        passages.append(passage)
    return passages


def _needless(pieces: Sequence[Piece], goal: Documents) -> set[int]:
    """The pieces that need not be simplified, as they or their document are within the grade."""
    if goal.grade is None or goal.max_words is not None:
        return set()
    is_within = grade_of([piece.text for piece in pieces if piece.kind in PROSE]) <= goal.grade
    return {at for at, piece in enumerate(pieces) if is_within or grade_of([piece.text]) <= goal.grade}
