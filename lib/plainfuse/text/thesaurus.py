"""How English words relate, from WordNet. Every function takes a lower-case lemma."""

import gzip
import json
from functools import cache, lru_cache
from typing import Any

from plainfuse.models.resolver import model_bytes


@cache
def _tables() -> dict[str, dict[str, str]]:
    return json.loads(gzip.decompress(model_bytes("thesaurus")))


@lru_cache(maxsize=100_000)
def _lookup(table: str, word: str) -> frozenset[str]:
    return frozenset(_tables()[table].get(word, "").split())


@cache
def _stemmer() -> Any:
    from nltk.stem.snowball import EnglishStemmer

    return EnglishStemmer()


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    return _stemmer().stem(word)


def is_word(word: str) -> bool:
    return word in _tables()["synonyms"]


def is_person(word: str) -> bool:
    """Whether the noun's commonest sense is a kind of person."""
    return word in _tables()["people"] or word in ("person", "individual", "human")


def synonyms(word: str) -> frozenset[str]:
    return _lookup("synonyms", word)


def antonyms(word: str) -> frozenset[str]:
    return _lookup("antonyms", word)


def derived(word: str) -> frozenset[str]:
    """Other words on the same root: "decision" for "decide", "france" for "french"."""
    return _lookup("derived", word)


def broader(word: str) -> frozenset[str]:
    return _lookup("broader", word)


def are_synonyms(first: str, second: str) -> bool:
    return second in synonyms(first) or first in synonyms(second)


def are_opposite(first: str, second: str) -> bool:
    return second in antonyms(first) or first in antonyms(second)


@lru_cache(maxsize=20_000)
def are_related(first: str, second: str) -> bool:
    """Whether one could stand for the other: the same root, a synonym, or a word for a wider class."""
    return stem(first) == stem(second) or any(
        other in synonyms(word) or other in derived(word) or other in broader(word)
        for word, other in ((first, second), (second, first))
    )


def are_siblings(first: str, second: str) -> bool:
    """Whether they name two different things of one kind, as "arm" and "leg" do."""
    return not _lookup("kinds", first).isdisjoint(_lookup("kinds", second)) and not are_related(first, second)
