"""A document's `join`: one choice over all its passages, for a grade and a budget, written back into its file."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.checks.finding import Finding
from plainfuse.formats import Piece, holds
from plainfuse.pipeline.documents.decisions import decided
from plainfuse.pipeline.documents.editing import Item, within_budget, words_in
from plainfuse.pipeline.documents.glossing import glossed
from plainfuse.pipeline.documents.grading import PROSE, TITLES, Options, Wording, above, grade_of, toward
from plainfuse.pipeline.documents.opening import document_of
from plainfuse.pipeline.documents.salience import load_salience, salience_features
from plainfuse.pipeline.documents.style_notes import with_style_notes
from plainfuse.pipeline.records import Candidate, Outcome, Passage, Result, Simplified, Text
from plainfuse.pipeline.results import authors_of, origin_of, risk_of, status_of
from plainfuse.settings import Settings
from plainfuse.text.ngram_model import load_ngrams

Offer = Sequence[Candidate]  # a piece's safe wordings: the least changed, and then all of them, the best first
_UNWRITABLE = "the new wording cannot be written without changing a link, emphasis or other markup"


def join_document(text: Text, passages: Sequence[Passage], settings: Settings) -> Simplified:
    document, level = document_of(text), settings.levels[0]
    pieces, passages = document.pieces, passages[: len(document.pieces)]  # Spark gives an empty one a passage
    decisions = decided(pieces, text.decisions)
    deleted = {at for at, each in decisions.items() if not each.text}
    offers = {at: _offered(each, pieces[at], level) for at, each in enumerate(passages) if at not in deleted}
    chosen = _toward_the_grade(pieces, offers, settings)
    staying = {at for at in chosen if pieces[at].kind == "fixed" or (at in decisions and decisions[at].is_own)}
    chosen = _within_the_budget(pieces, offers, chosen, staying, text.category, settings)
    if settings.glossary.explain and float(level) and settings.documents.max_words is None:
        chosen |= glossed(pieces, passages, chosen, settings.glossary.explain)
    wanted = {at: chosen[at].text if at in chosen else None for at in range(len(pieces))}
    edits = document.accepted(wanted)
    outcomes: list[Outcome] = []
    winners: list[Candidate] = []
    for at, (piece, passage) in enumerate(zip(pieces, passages, strict=True)):
        is_refused = at not in edits and wanted[at] != piece.text
        winner = passage.candidates[0] if is_refused else chosen.get(at)
        outcome = _outcome(piece, passage, winner, edits.get(at, piece.text), offers.get(at, ()))
        outcomes.append(unwritten(outcome) if is_refused else outcome)
        if winner:
            winners.append(winner)
    if settings.glossary.replace:
        outcomes = list(with_style_notes(pieces, outcomes, settings.glossary))
    output = document.prose(edits) if text.file_bytes else str(document.edited(edits))
    result = _result(pieces, outcomes, winners, output, level)
    if (goal := settings.documents.grade) is None:
        return Simplified(tuple(passages), (result,), tuple(outcomes))
    prose = _prose(outcomes)
    is_reached = grade_of(prose) <= goal and result.status != "nothing_fits"
    too_hard = tuple(above(goal, prose))
    return Simplified(tuple(passages), (result,), tuple(outcomes), grade_reached=is_reached, above_grade=too_hard)


def _offered(passage: Passage, piece: Piece, level: str) -> Offer:
    """A wording that no check has read is not safe, unless the guards are off."""
    winner = passage.winner(level)
    if passage.is_decided:
        return winner, winner
    ranked = sorted((each for each in passage.candidates if level in each.ranks), key=lambda each: each.ranks[level])
    read = (each for each in ranked if each.risk is not None or winner.risk is None or each.origin == "source")
    safe = [each for each in read if holds(piece.kept, each.text) or each.origin == "source"]
    least = next((each for each in safe if each.author == "glossary"), passage.candidates[0])
    return [least, least] if piece.kind in TITLES else [least, *safe]


def _toward_the_grade(pieces: Sequence[Piece], offers: dict[int, Offer], settings: Settings) -> dict[int, Candidate]:
    chosen = {at: offer[1] for at, offer in offers.items()}
    if (goal := settings.documents.grade) is not None:
        prose = [at for at in offers if pieces[at].kind in PROSE]
        wordings = ([Wording(each.text, each.risk or 0) for each in offers[at]] for at in prose)
        texts = toward(goal, [Options(least, best, others) for least, best, *others in wordings], settings.max_risk)
        chosen |= {at: _worded(offers[at], text) for at, text in zip(prose, texts, strict=True)}
    return chosen


def _within_the_budget(
    pieces: Sequence[Piece],
    offers: dict[int, Offer],
    chosen: dict[int, Candidate],
    staying: set[int],
    category: str | None,
    settings: Settings,
) -> dict[int, Candidate]:
    """Without the pieces that are dropped. The words of those that are `staying` are spent first."""
    budget, level = settings.documents.max_words, settings.levels[0]
    if budget is None or _words_of(pieces, chosen) <= budget:
        return chosen
    kept = {at: chosen[at] for at in staying}
    left = max(0, budget - _words_of(pieces, kept))
    free, prose = [at for at in offers if at not in kept], [at for at in offers if pieces[at].kind in PROSE]
    salience = dict(zip(prose, _salience([pieces[at].text for at in prose], category, settings), strict=True))
    items = []
    for at in free:
        scores = {each.text: each.scores[level] for each in offers[at]}
        items.append(Item(pieces[at], scores, salience.get(at, 0.5)))
    for at, text in zip(free, within_budget(items, left, settings), strict=True):
        if text:
            kept[at] = _worded(offers[at], text)
    return dict(sorted(kept.items()))


def _words_of(pieces: Sequence[Piece], chosen: dict[int, Candidate]) -> int:
    return words_in([pieces[at] for at in chosen], [each.text for each in chosen.values()])


def _worded(offer: Offer, text: str) -> Candidate:
    return next(each for each in offer if each.text == text)


def _salience(sentences: Sequence[str], category: str | None, settings: Settings) -> list[float]:
    """From 0 to 1, so that every sentence is worth keeping if there is room."""
    features = salience_features(sentences, load_ngrams(settings.models.ngrams))
    return [1 / (1 + math.exp(-2 * s)) for s in load_salience(settings.models.salience).scores(features, category)]


def _outcome(piece: Piece, passage: Passage, winner: Candidate | None, written: str | None, offer: Offer) -> Outcome:
    placed = Outcome(piece.text, written, kind=piece.kind, heading=piece.heading, block=piece.block, line=piece.line)
    if not winner:
        return replace(placed, status="dropped" if offer else "approved")
    if passage.is_decided or written == piece.text:
        is_held_back = not passage.is_decided and offer[1].origin != "source"
        status = "not_needed" if is_held_back else status_of([passage], is_changed=False)
    else:
        status = "simplified"
    return replace(
        placed,
        origin=winner.origin,
        status=status,
        author=winner.author,
        risk=risk_of([winner]),
        findings=winner.findings,
    )


def unwritten(outcome: Outcome) -> Outcome:
    finding = Finding("context", "source", 0, len(outcome.source), _UNWRITABLE)
    return replace(outcome, simplification=outcome.source, status="unwritable", findings=(finding,))


def _prose(outcomes: Sequence[Outcome]) -> list[str]:
    return [each.simplification for each in outcomes if each.simplification and each.kind in PROSE]


def _result(
    pieces: Sequence[Piece], outcomes: Sequence[Outcome], winners: Sequence[Candidate], output: str, level: str
) -> Result:
    is_changed = any(each.simplification != each.source for each in outcomes)
    if_changed = "simplified" if winners else "nothing_fits"
    return Result(
        simplicity=level,
        simplification=output,
        origin=origin_of({winner.origin for winner in winners}),
        changed=is_changed,
        status=if_changed if is_changed else "unchanged",
        score=round(fmean([winner.scores.get(level, 0) for winner in winners] or [0]), 6),
        words_before=words_in(pieces, [piece.text for piece in pieces]),
        words_after=words_in(pieces, [each.simplification for each in outcomes]),
        grade_before=round(grade_of(piece.text for piece in pieces if piece.kind in PROSE), 2),
        grade_after=round(grade_of(_prose(outcomes)), 2),
        author=authors_of(winners),
        risk=risk_of(winners),
    )
