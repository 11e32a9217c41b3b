"""Parsed text, and the plain tokens that counting needs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from plainfuse.text.thesaurus import stem

ORDERS = (1, 2, 3, 4)  # of the n-grams that are counted
_TERM = re.compile(r"\w+(?:(?<=\d)[.,]\d+)*|[^\w\s]")


def terms(text: str) -> tuple[str, ...]:
    """Lower-case words and punctuation marks, with no parser."""
    return tuple(_TERM.findall(text.lower().replace("’", "'")))


def ngrams(words: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(words[shift:] for shift in range(order)), strict=False))


@dataclass(frozen=True, slots=True, eq=False)  # a token is itself alone, which also makes comparing quick
class Token:
    index: int
    start: int  # offset in the text
    gap: str  # the white space before it
    text: str
    lower: str
    lemma: str
    pos: str  # universal part of speech
    tag: str  # Penn Treebank tag
    dep: str
    head: int  # a root is its own head
    sentence: int
    stem: str  # of the lemma
    is_content: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_BLANK = Token(-1, 0, "", "∅", "", "", "", "", "", -1, -1, "", False)


@dataclass(frozen=True, eq=False)
class Parse:
    """One or more sentences and their dependency trees."""

    text: str
    tokens: tuple[Token, ...]

    @cached_property
    def content_lemmas(self) -> Counter[str]:
        return Counter(token.lemma for token in self.tokens if token.is_content)

    @cached_property
    def stems(self) -> frozenset[str]:
        """The stem of each word's lemma and of the word itself, as the tagger may give one word two lemmas."""
        return frozenset(found for token in self.tokens for found in (token.stem, stem(token.lower)))

    def has(self, token: Token) -> bool:
        """Whether a token of another text occurs here, in any form."""
        return token.stem in self.stems or stem(token.lower) in self.stems

    def at(self, index: int) -> Token:
        """The token at an index. Beyond either end there is a blank one, so a neighbour can always be asked for."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else _BLANK

    def words(self, first: int, last: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[last].end]

    def opens_sentence(self, token: Token) -> bool:
        before = (self.tokens[index] for index in range(token.index - 1, -1, -1))
        word = next((other for other in before if other.text not in "\"'“‘(["), None)
        return word is None or word.sentence != token.sentence

    @cached_property
    def roots(self) -> tuple[Token, ...]:
        return tuple(token for token in self.tokens if token.head == token.index)

    @cached_property
    def _children(self) -> list[list[Token]]:
        children: list[list[Token]] = [[] for _ in self.tokens]
        for token in self.tokens:
            if token.head != token.index:
                children[token.head].append(token)
        return children

    def children(self, token: Token, *deps: str) -> list[Token]:
        """A token's dependents, all of them or those with the given labels."""
        return [child for child in self._children[token.index] if not deps or child.dep in deps]

    def ancestors(self, token: Token) -> Iterator[Token]:
        while token.head != token.index:
            token = self.tokens[token.head]
            yield token

    def subtree(self, token: Token) -> list[Token]:
        found = [token]
        for member in found:
            found.extend(self._children[member.index])
        return sorted(found, key=lambda member: member.index)
