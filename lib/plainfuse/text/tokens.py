"""Parsed text, and the plain tokens that counting needs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from plainfuse.text.lexicon import is_content

_TERM = re.compile(r"\w+(?:(?<=\d)[.,]\d+)*|[^\w\s]")


def terms(text: str) -> tuple[str, ...]:
    """Lower-case words and punctuation marks, with no parser."""
    return tuple(_TERM.findall(text.lower().replace("’", "'")))


@dataclass(frozen=True, slots=True)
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

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Parse:
    """One or more sentences and their dependency trees."""

    text: str
    tokens: tuple[Token, ...]

    def __hash__(self) -> int:
        return hash(self.text)

    @cached_property
    def content_lemmas(self) -> Counter[str]:
        return Counter(token.lemma for token in self.tokens if is_content(token.lower))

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
