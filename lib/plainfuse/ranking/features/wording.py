"""What features read of one text. Each fact is worked out once, and only if a feature asks for it."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from plainfuse.text import readability
from plainfuse.text.lexicon import is_content, zipf
from plainfuse.text.ngram_model import FINISH, NgramModel
from plainfuse.text.sentences import sentences
from plainfuse.text.tokens import terms

COMMON = 5.0  # the Zipf frequency from which a word troubles nobody


@dataclass(frozen=True)
class Wording:
    text: str
    model: NgramModel

    @cached_property
    def sentences(self) -> list[tuple[str, ...]]:
        return [terms(sentence) for sentence in sentences(self.text)] or [()]

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return terms(self.text)

    @cached_property
    def content(self) -> Counter[str]:
        return Counter(filter(is_content, self.terms))

    @cached_property
    def counts(self) -> readability.Counts:
        return readability.count(self.text)

    @cached_property
    def losses(self) -> list[float]:
        return [loss for sentence in self.sentences for loss in self.model.losses(sentence)]

    @cached_property
    def surprises(self) -> list[float]:
        """How much less likely each word is in its place than anywhere: high at a broken join."""
        words = [word for sentence in self.sentences for word in (*sentence, FINISH)]
        return [loss + math.log(self.model.unigram(word)) for word, loss in zip(words, self.losses, strict=True)]

    @cached_property
    def tfidf(self) -> dict[str, float]:
        return self.model.tfidf(self.terms)

    @cached_property
    def rarity(self) -> dict[str, float]:
        """How far below common each content word is, from 0 to 3."""
        return {word: min(3.0, max(0.0, COMMON - zipf(word))) for word in self.content if word.isalpha()}

    @cached_property
    def names_and_numbers(self) -> set[str]:
        return {word.lower() for word in re.findall(r"(?<=[\w,;] )[A-Z]\w+|\d[\d,.]*\d|\d", self.text)}
