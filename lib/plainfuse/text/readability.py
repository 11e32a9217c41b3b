"""Words, syllables and the Flesch-Kincaid grade."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from plainfuse.text.lexicon import pronunciations
from plainfuse.text.sentences import sentence_spans

_WORD = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,]\d+)*")


class Counts(NamedTuple):
    sentences: int
    words: int
    syllables: int

    @property
    def grade(self) -> float:
        """Flesch-Kincaid grade level, not clipped at zero; 0 for a text with no word."""
        if not self.words:
            return 0.0
        return 0.39 * self.words / self.sentences + 11.8 * self.syllables / self.words - 15.59


def count(text: str) -> Counts:
    words = _WORD.findall(text)
    return Counts(len(sentence_spans(text)), len(words), sum(map(syllables, words)))


@lru_cache(maxsize=200_000)
def syllables(word: str) -> int:
    """From the CMU dictionary, else by groups of vowels. A run of digits is one, so "1998" has 1 and "5mg" 2."""
    word = word.lower().replace("’", "'")
    if phones := pronunciations().get(word):
        return max(1, sum(map(str.isdigit, phones)))
    letters = re.findall(r"[^\W\d_]+", word.split("'")[0])
    return max(1, any(map(str.isdigit, word)) + sum(map(_guess, letters)))


def _guess(letters: str) -> int:
    sounded = re.sub(r"(?<=[^aeiouyl])e$|(?<=[^aeiouytd])ed$", "", letters)
    return max(1, len(re.findall(r"[aeiouyà-æè-ïò-öø-ü]+", sounded)))


def summed(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, (0, 0, 0), strict=True)))
