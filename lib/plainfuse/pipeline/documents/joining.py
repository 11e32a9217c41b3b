"""A document's `join`: one choice over all its passages, for a grade and a budget."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from plainfuse.formats.layout import blocks, rebuilt
from plainfuse.pipeline.documents.editing import Item, edit, grade_of
from plainfuse.pipeline.documents.salience import load_salience, salience_features
from plainfuse.pipeline.records import Candidate, Outcome, Passage, Result, Simplified, Text
from plainfuse.pipeline.results import author_of, origin_of, risk_of, status_of
from plainfuse.settings import Settings
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.readability import count

PART = 200  # pieces chosen together: a longer document is edited in parts, each with its share of the budget


def join_document(document: Text, passages: Sequence[Passage], settings: Settings) -> Simplified:
    text, layout, level = document.source, blocks(document.source), settings.levels[0]
    placed = [(number, block, piece) for number, block in enumerate(layout) for piece in block.pieces]
    prose = [at for at, (_, _, piece) in enumerate(placed) if piece.kind in ("sentence", "quotation")]
    salience = dict(
        zip(prose, _salience([passages[at].source for at in prose], document.category, settings), strict=True)
    )
    offers = [_offered(passage, level) for passage in passages]
    items = [
        Item(
            piece,
            {wording: each.scores[level] for wording, each in offers[at].items()},
            salience.get(at, 0.5),
            number,
            count(text[block.start : block.pieces[0].start]).words,
        )
        for at, (number, block, piece) in enumerate(placed)
    ]
    winners = [offer.get(wording or "") for offer, wording in zip(offers, _in_parts(items, settings), strict=True)]
    chosen = {item.piece: winner.text for item, winner in zip(items, winners, strict=True) if winner}
    output = rebuilt(text, layout, chosen)
    kept = [winner for at in prose if (winner := winners[at])]
    before, after = grade_of([passages[at].source for at in prose]), grade_of([winner.text for winner in kept])
    result = Result(
        simplicity=level,
        simplification=output,
        origin=origin_of({winner.origin for winner in kept}),
        changed=output != text,
        status="unchanged" if output == text else "simplified" if chosen else "nothing_fits",
        score=round(fmean([winner.scores[level] for winner in kept] or [0]), 6),
        words_before=count(text).words,
        words_after=count(output).words,
        grade_before=round(before, 2),
        grade_after=round(after, 2),
        author=author_of(kept),
        risk=risk_of(kept),
    )
    goal = settings.documents.grade
    reached = None if goal is None else after <= goal and bool(chosen)
    return Simplified(tuple(passages), (result,), tuple(map(_outcome, passages, winners)), reached)


def _offered(passage: Passage, level: str) -> dict[str, Candidate]:
    """The source first."""
    ranked = [each for each in passage.candidates if level in each.ranks]
    is_checked = passage.winner(level).risk is not None
    others = [each for each in ranked if passage.wants_choices and (each.risk is not None or not is_checked)]
    return {each.text: each for each in (ranked[0], passage.winner(level), *others)}


def _outcome(passage: Passage, winner: Candidate | None) -> Outcome:
    if not winner:
        return Outcome(passage.source, None, "source", "dropped")
    status = status_of([passage], winner.origin != "source")
    return Outcome(
        passage.source, winner.text, winner.origin, status, winner.author, risk_of([winner]), winner.findings
    )


def _salience(sentences: Sequence[str], category: str | None, settings: Settings) -> list[float]:
    """From 0 to 1, so that every sentence is worth keeping if there is room."""
    features = salience_features(sentences, load_ngrams(settings.models.ngrams))
    return [1 / (1 + math.exp(-2 * s)) for s in load_salience(settings.models.salience).scores(features, category)]


def _in_parts(items: Sequence[Item], settings: Settings) -> Iterator[str | None]:
    budget, orphan = settings.documents.max_words, False
    left = sum(count(item.source).words + item.marker_words for item in items)
    for part in (items[start : start + PART] for start in range(0, len(items), PART)):
        size = sum(count(item.source).words + item.marker_words for item in part)
        share = None if budget is None else budget * size // left if size < left else budget
        picked = edit(part, share, orphan, settings)
        yield from picked
        for item, wording in zip(part, picked, strict=True):
            orphan = not wording if item.is_prose else orphan
        if budget is not None:
            kept = [(item, wording) for item, wording in zip(part, picked, strict=True) if wording]
            markers = {item.block: item.marker_words for item, _ in kept}
            budget -= sum(item.counts[wording].words for item, wording in kept) + sum(markers.values())
        left -= size
