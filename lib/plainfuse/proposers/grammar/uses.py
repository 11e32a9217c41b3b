"""A rule at one place in a sentence, and what it puts there."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from plainfuse.proposers.grammar.rules import Rule
from plainfuse.text.tokens import Parse


class Stretch(NamedTuple):
    """Offsets of source text that is said again, with whatever other rules do inside it."""

    start: int
    end: int


class Case(Enum):
    """Of the next letter."""

    UPPER = "upper"
    LOWER = "lower"


Piece = str | Stretch | Case
NEW_SENTENCE = (". ", Case.UPPER)


@dataclass(frozen=True, eq=False)
class Use:
    rule: Rule
    start: int  # offsets in the sentence
    end: int
    pieces: tuple[Piece, ...]
    probability: float

    @property
    def new_words(self) -> str:
        """What it says that is no stretch of the source."""
        return " ".join(piece for piece in self.pieces if isinstance(piece, str))

    @property
    def stretches(self) -> list[Stretch]:
        """Its own, in the source's order. A stretch from elsewhere, such as a repeated subject, is a copy."""
        found = (piece for piece in self.pieces if isinstance(piece, Stretch))
        return sorted({piece for piece in found if self.start <= piece.start and piece.end <= self.end})

    @property
    def removed(self) -> list[tuple[int, int]]:
        """The offsets before, between and after its stretches."""
        edges = [self.start, *(edge for stretch in self.stretches for edge in stretch), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))


def stretch(parse: Parse, first: int, last: int) -> Stretch:
    return Stretch(parse.tokens[first].start, parse.tokens[last].end)
