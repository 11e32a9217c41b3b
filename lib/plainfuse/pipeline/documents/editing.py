"""Which sentences of a document stay, and in what words, for a budget of words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from plainfuse.formats import Piece
from plainfuse.pipeline.documents.coherence import leans_back
from plainfuse.pipeline.documents.document_ilp import Choice, select
from plainfuse.pipeline.documents.grading import PROSE, grade_of
from plainfuse.settings import Settings
from plainfuse.text import readability

PART = 200  # pieces chosen together: a longer document is edited in parts, each with its share of the budget
# The weights of h_w and h_sy to try. The first that reaches the grade is used, so little is changed in vain.
PRESSURES = (0.0, 0.05, 0.15, 0.4, 1.0, 10.0)
_WORDING = 0.3  # what g + h counts beside salience


@dataclass(frozen=True)
class Item:
    piece: Piece
    wordings: Mapping[str, float]  # each with the ranker's score; the least changed first
    salience: float

    @property
    def source(self) -> str:
        return next(iter(self.wordings))

    @cached_property
    def counts(self) -> dict[str, readability.Counts]:
        return {text: readability.count(text) for text in self.wordings}

    @property
    def is_prose(self) -> bool:
        return self.piece.kind in PROSE


def words_in(pieces: Sequence[Piece], texts: Sequence[str | None]) -> int:
    """With the numbers and letters that mark the items of lists."""
    kept = [(piece, text) for piece, text in zip(pieces, texts, strict=True) if text]
    markers = {piece.block: piece.marker_words for piece, _ in kept}
    return sum(readability.count(text).words for _, text in kept) + sum(markers.values())


def within_budget(items: Sequence[Item], budget: int, settings: Settings) -> Iterator[str | None]:
    """The text of each item, or None."""
    parts = [items[start : start + PART] for start in range(0, len(items), PART)]
    sizes = [words_in([item.piece for item in part], [item.source for item in part]) for part in parts]
    left, orphan = sum(sizes), False
    for part, size in zip(parts, sizes, strict=True):
        share = budget * size // left if size < left else budget
        picked = _edited(part, share, orphan, settings)
        yield from picked
        for item, wording in zip(part, picked, strict=True):
            if item.is_prose:
                orphan = not wording
        budget -= words_in([item.piece for item in part], picked)
        left -= size


def _edited(items: Sequence[Item], budget: int, orphan: bool, settings: Settings) -> list[str | None]:
    """With `orphan`, what came before these items was dropped."""
    goal = settings.documents.grade
    for pressure in PRESSURES:
        picked = _within(items, _worth(items, pressure), budget, orphan, settings)
        prose = [text for item, text in zip(items, picked, strict=True) if text and item.is_prose]
        if goal is None or grade_of(prose) <= goal:
            break
    return picked


def _worth(items: Sequence[Item], pressure: float) -> Callable[[Item, str], float]:
    """g + h: the score, less what a wording adds to the grade of these sentences, to first order."""
    counts = [item.counts[item.source] for item in items if item.is_prose]
    sentences, words, syllables = (max(1, total) for total in readability.summed(counts))
    per_sentence, per_word = words / sentences, syllables / words

    def worth(item: Item, text: str) -> float:
        own = item.counts[text]
        h_w = per_sentence * own.sentences - own.words
        h_sy = per_word * own.words - own.syllables
        return item.wordings[text] + item.is_prose * pressure * (0.39 * h_w + 11.8 * h_sy / per_sentence)

    return worth


def _within(
    items: Sequence[Item], worth: Callable[[Item, str], float], budget: int, orphan: bool, settings: Settings
) -> list[str | None]:
    choices = []
    for at, item in enumerate(items):
        # Salience counts for each word of the source, or the budget would go on the shortest sentences.
        f = item.salience * item.counts[item.source].words / 10
        values = tuple(f + _WORDING * worth(item, text) for text in item.wordings)
        words = tuple(counts.words for counts in item.counts.values())
        needs = tuple(_needs(items, at, orphan))
        choices.append(Choice(values, words, item.piece.marker_words, item.piece.block, needs))
    picked = select(choices, budget, settings.limits.solver_nodes)
    return [None if at is None else list(item.wordings)[at] for item, at in zip(items, picked, strict=True)]


def _needs(items: Sequence[Item], at: int, orphan: bool) -> Iterator[tuple[int, ...]]:
    """Groups of other items. This one may stay only if one of each group does."""
    item, earlier, later = items[at], range(at - 1, -1, -1), range(at + 1, len(items))
    following = items[at + 1].piece if later else None
    if item.piece.kind == "heading":
        section = tuple(takewhile(lambda other: items[other].piece.kind != "heading", later))
        if following:
            yield section or (at + 1,)
    elif item.is_prose and (item.piece.kind == "quotation" or leans_back(item.source)):
        leant_on = next((other for other in earlier if items[other].is_prose), None)
        if leant_on is not None:
            yield (leant_on,)
        elif orphan:
            yield ()  # which nothing can meet
    if item.piece.lead_in:
        lead_in = next((other for other in earlier if items[other].piece.text == item.piece.lead_in), None)
        if lead_in is not None:
            yield (lead_in,)
    if following and following.lead_in == item.piece.text:  # a lead-in needs an item of its list
        yield tuple(takewhile(lambda other: items[other].piece.lead_in, later))
    if following and following.kind == "quotation":  # an open quotation must close
        yield (at + 1,)
