"""A document's way: each sentence through the three steps, then one choice over them all."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.documents.editing import Item, edit, grade_of
from plainfuse.documents.layout import Piece, blocks, rebuilt
from plainfuse.documents.salience import load_salience, salience_features
from plainfuse.features.ngram_model import load_ngrams
from plainfuse.pipeline.flow import through_the_steps
from plainfuse.pipeline.judge import entailed
from plainfuse.pipeline.propose import whole
from plainfuse.pipeline.records import Candidate, Outcome, Passage, Result, Work
from plainfuse.pipeline.results import origin_of, why_unchanged
from plainfuse.settings import Settings, with_changes
from plainfuse.text.readability import count

PART = 200  # pieces chosen together: a longer document is edited in parts, each with its share of the budget


def simplify_document(work: Work, settings: Settings) -> Work:
    if settings.documents.grade is not None:  # the wording with the lowest grade need not be one that ranks high
        settings = with_changes(settings, {"shortlist.size": settings.shortlist.checked})
    text, layout = work.source, blocks(work.source)
    pieces = [piece for block in layout for piece in block.pieces]
    prose = [piece for piece in pieces if piece.kind in ("sentence", "quotation")]
    salience = dict(zip(prose, _salience([text[p.start : p.end] for p in prose], work.category, settings), strict=True))
    items = [
        Item(
            piece,
            {text[piece.start : piece.end]: 0.0},
            salience.get(piece, 0.5),
            number,
            count(text[block.start : block.pieces[0].start]).words,
        )
        for number, block in enumerate(layout)
        for piece in block.pieces
    ]
    edited = dict(zip(pieces, _in_parts(items, settings), strict=True))
    outcomes = [outcome for outcome, _ in edited.values()]
    chosen = {piece: o.simplification for piece, (o, _) in edited.items() if o.simplification is not None}
    output = rebuilt(text, layout, chosen)
    before = grade_of([edited[piece][0].source for piece in prose])
    after = grade_of([chosen[piece] for piece in prose if piece in chosen])
    goal = settings.documents.grade
    result = Result(
        simplicity=settings.levels[0],
        simplification=output,
        origin=origin_of({outcome.origin for outcome in outcomes}),
        changed=output != text,
        status="unchanged" if output == text else "simplified" if chosen else "nothing_fits",
        score=round(fmean([edited[piece][1] for piece in prose] or [0]), 6),
        words_before=count(text).words,
        words_after=count(output).words,
        grade_before=round(before, 2),
        grade_after=round(after, 2),
    )
    reached = None if goal is None else after <= goal and bool(chosen)
    return replace(work, results=(result,), sentences=tuple(outcomes), grade_reached=reached)


def _salience(sentences: Sequence[str], category: str | None, settings: Settings) -> list[float]:
    """From 0 to 1, so that every sentence is worth keeping if there is room."""
    features = salience_features(sentences, load_ngrams(settings.models.ngrams))
    return [1 / (1 + math.exp(-2 * s)) for s in load_salience(settings.models.salience).scores(features, category)]


def _in_parts(items: Sequence[Item], settings: Settings) -> Iterator[tuple[Outcome, float]]:
    budget, orphan = settings.documents.max_words, False
    left = sum(count(item.source).words + item.marker_words for item in items)
    for start in range(0, len(items), PART):
        part = items[start : start + PART]
        size = sum(count(item.source).words + item.marker_words for item in part)
        share = None if budget is None else budget * size // left if size < left else budget
        passages = [_judged(item.source, item.piece, settings) for item in part]
        winners = _settled(part, passages, share, orphan, settings)
        for item, passage, winner in zip(part, passages, winners, strict=True):
            if not winner:
                yield Outcome(item.source, None, "source", "dropped"), 0.0
            else:
                status = "simplified" if winner.origin != "source" else why_unchanged([passage])
                yield (
                    Outcome(item.source, winner.text, winner.origin, status),
                    winner.scores.get(settings.levels[0], 0.0),
                )
            orphan = not winner if item.is_prose else orphan
        if budget is not None:
            kept = [(item, winner) for item, winner in zip(part, winners, strict=True) if winner]
            budget -= sum(count(w.text).words for _, w in kept) + sum(
                {i.block: i.marker_words for i, _ in kept}.values()
            )
        left -= size


def _judged(source: str, piece: Piece, settings: Settings) -> Passage:
    too_long = len(source) > settings.limits.sentence_characters
    if piece.kind == "sentence" and not too_long:
        work = through_the_steps(Work(source), settings)
        if len(work.passages) == 1:
            return work.passages[0]
    return Passage(0, (whole(source, "source"),), "too_long" if too_long and piece.kind == "sentence" else piece.kind)


def _settled(
    items: Sequence[Item], passages: Sequence[Passage], budget: int | None, orphan: bool, settings: Settings
) -> list[Candidate | None]:
    """Edit, and edit again for as long as a wording that was chosen then fails the entailment check."""
    level = settings.levels[0]
    standing = [
        {each.text: each for each in p.candidates if each.origin == "source" or level in each.ranks} for p in passages
    ]
    while True:
        offered = [
            replace(item, wordings={text: each.scores.get(level, 0.0) for text, each in own.items()})
            for item, own in zip(items, standing, strict=True)
        ]
        picked = edit(offered, budget, orphan, settings)
        for text, own, passage in zip(picked, standing, passages, strict=True):
            if text and settings.checks_entailment:
                own[text] = entailed(own[text], passage.candidates, settings)
                if own[text].stopped:
                    del own[text]
        if all(text is None or text in own for text, own in zip(picked, standing, strict=True)):
            return [None if text is None else own[text] for text, own in zip(picked, standing, strict=True)]
