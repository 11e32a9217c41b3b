"""Which word of a source each word of its rewrite stands for: IBM Model 1 in both directions, where they agree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from plainfuse.models.gzipped import packed, unpacked

_FORMAT = 1
_ROUNDS = 5
_LEAST = 0.05  # a less likely counterpart is none
_SAME = 0.5  # the least that a word stands for itself, so that one never seen in training is still aligned
Words = Sequence[str]
Chances = dict[str, dict[str, float]]  # for a word, the chance that each word of the other side gives it


@dataclass(frozen=True)
class Aligner:
    forward: Chances  # for the rewrite's words
    backward: Chances

    def counterparts(self, source: Words, rewrite: Words) -> dict[int, int]:
        """For a place in the rewrite, the place in the source."""
        back = _likeliest(source, rewrite, self.backward)
        return {j: i for j, i in _likeliest(rewrite, source, self.forward).items() if back.get(i) == j}

    def to_bytes(self) -> bytes:
        return packed(self, _FORMAT)


def _likeliest(words: Words, others: Words, chances: Chances) -> dict[int, int]:
    """Model 1 knows no order, so of equally likely words it takes the one at the nearest part of its sentence."""
    found = {}
    for at, word in enumerate(words):
        row = chances.get(word, {})
        options = [
            (chance, -abs(place / len(others) - at / len(words)), place)
            for place, other in enumerate(others)
            if (chance := max(row.get(other, 0.0), _SAME * (other == word)))
        ]
        if options:
            found[at] = max(options)[2]
    return found


def train_aligner(pairs: Sequence[tuple[Words, Words]]) -> Aligner:
    """From pairs of a source and its rewrite."""
    return Aligner(_chances((rewrite, source) for source, rewrite in pairs), _chances(pairs))


def _chances(pairs: Iterable[tuple[Words, Words]]) -> Chances:
    from nltk.translate import AlignedSent, IBMModel1

    table = IBMModel1([AlignedSent(list(words), list(others)) for words, others in pairs], _ROUNDS).translation_table
    return {
        word: kept
        for word, row in table.items()
        if (kept := {other: round(chance, 3) for other, chance in row.items() if other and chance >= _LEAST})
    }


@cache
def load_aligner(name: str) -> Aligner:
    return unpacked(name, Aligner, _FORMAT, "train-aligner")
