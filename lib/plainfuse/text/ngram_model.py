"""Corpus statistics: an interpolated Kneser-Ney trigram model (Kneser and Ney 1995), and IDF."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from plainfuse.models.gzipped import packed, unpacked

FORMAT = 1
BEGIN, FINISH = "<s>", "</s>"


def padded(words: Sequence[str]) -> list[str]:
    return [BEGIN, BEGIN, *words, FINISH]


@dataclass(frozen=True)
class NgramModel:
    """P(w | h) = discounted[h w] + backoff[h] * P(w | h without its first word). Keys are words joined by spaces.

    A history's backoff weight is all the mass that its stored n-grams leave, so a pruned model still sums to 1.
    """

    discounted: dict[str, float]
    backoff: dict[str, float]
    unknown: float  # the probability of a word that is not stored
    sentences: int
    document_frequency: dict[str, int]

    def unigram(self, word: str) -> float:
        return self.discounted.get(word, self.unknown)

    def probability(self, first: str, second: str, word: str) -> float:
        probability = self.unigram(word)
        for history in (second, f"{first} {second}"):
            probability = self.discounted.get(f"{history} {word}", 0.0) + self.backoff.get(history, 1.0) * probability
        return probability

    def losses(self, words: Sequence[str]) -> list[float]:
        """The negative log probability of each word of a sentence, and of its end."""
        line = padded(words)
        return [-math.log(self.probability(*trigram)) for trigram in zip(line, line[1:], line[2:], strict=False)]

    def idf(self, word: str) -> float:
        """Schwarzer (2018, section 3.5.4), with each sentence as a document."""
        return math.log(self.sentences / (1 + self.document_frequency.get(word, 0))) + 1

    def tfidf(self, words: Sequence[str]) -> dict[str, float]:
        """A vector of length 1."""
        weights = {word: count * self.idf(word) for word, count in Counter(words).items()}
        length = math.hypot(*weights.values()) or 1.0
        return {word: weight / length for word, weight in weights.items()}

    def to_bytes(self) -> bytes:
        return packed(self, FORMAT)


@cache
def load_ngrams(name: str) -> NgramModel:
    return unpacked(name, NgramModel, FORMAT, "train-ngrams")
