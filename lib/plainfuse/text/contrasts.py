"""The sets of alternatives in data/contrasts.toml."""

from functools import cache

from plainfuse.text.lexicon import data_file
from plainfuse.text.tokens import Token


@cache
def _alternatives() -> dict[str, dict[int, int]]:
    sides: dict[str, dict[int, int]] = {}
    for number, line in enumerate(data_file("plainfuse.text", "contrasts")["sets"]):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                sides.setdefault(word, {})[number] = side
    return sides


def _sides(token: Token) -> dict[int, int]:
    """The word's side in each set that it belongs to."""
    return _alternatives().get(token.lemma, {}) | _alternatives().get(token.lower, {})


def has_alternatives(token: Token) -> bool:
    """Whether the word is one of a set, as "green" and "maximum" are, and so is there to tell things apart."""
    return bool(_sides(token))


def sets_of(token: Token) -> set[int]:
    return set(_sides(token))


def same_set(first: Token, second: Token) -> bool:
    return bool(sets_of(first) & sets_of(second))


def same_side(first: Token, second: Token) -> bool:
    return bool(_sides(first).items() & _sides(second).items())
