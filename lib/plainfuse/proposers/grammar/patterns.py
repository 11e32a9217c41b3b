"""The left-hand side of a substitution: words, what the last of them governs, and conditions on its surroundings.

purchase/VERB +dobj                    any form of the verb, where it has an object and governs nothing else
make/VERB a|an application next=for    a phrase, of which the verb inflects
require/VERB * subject!=law|rule       whatever it governs, unless its subject is one of these
for the purpose of _/VBG               any word with that tag
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from plainfuse.errors import InputError
from plainfuse.proposers.grammar.surroundings import FACTS, frame
from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import Parse, Token

OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
ANY_WORD = "_"
NOTHING = "-"  # as a rewrite: the words are padding, and go
# Lists in words.toml.
_CLASSES = (
    "@stative",
    "@legal_effect",
    "@negative",
    "@join",
    "@before_a_noun",
    "@message",
    "@takes_infinitive",
    "@of_place",
)
_CONDITION = re.compile(r"(?P<fact>[a-z]+)(?P<negated>!?)=(?P<values>\S+)")


@dataclass(frozen=True)
class Word:
    forms: frozenset[str]
    tag: str  # an open class, and then the forms are lemmas; a Penn Treebank tag; or nothing

    @property
    def inflects(self) -> bool:
        return self.tag in OPEN_CLASSES

    def fits(self, token: Token) -> bool:
        if self.inflects:
            return token.lemma in self.forms and token.pos == self.tag
        return (token.lower in self.forms or ANY_WORD in self.forms) and self.tag in ("", token.tag)


@dataclass(frozen=True)
class Condition:
    fact: str
    values: frozenset[str]
    is_negated: bool


@dataclass(frozen=True)
class Pattern:
    words: tuple[Word, ...]
    frame: str | None  # None: any
    conditions: tuple[Condition, ...]

    def match(self, parse: Parse, first: int) -> Sequence[Token]:
        """The tokens that it covers from this one on; none if it does not fit."""
        tokens = parse.tokens[first : first + len(self.words)]
        if len(tokens) < len(self.words) or not all(map(Word.fits, self.words, tokens)):
            return ()
        if self.frame not in (None, frame(parse, tokens[-1])):
            return ()
        for condition in self.conditions:
            if condition.values.isdisjoint(FACTS[condition.fact](parse, tokens)) != condition.is_negated:
                return ()
        return tokens


@lru_cache(maxsize=50_000)
def compiled(pattern: str) -> Pattern:
    words, governed, conditions = [], "", []
    for part in pattern.split():
        if condition := _CONDITION.fullmatch(part):
            if condition["fact"] not in FACTS:
                raise InputError(f"the pattern {pattern!r} has an unknown condition; there are: {', '.join(FACTS)}")
            values = frozenset(word for value in condition["values"].lower().split("|") for word in _members(value))
            conditions.append(Condition(condition["fact"], values, bool(condition["negated"])))
        elif part.startswith("+"):
            governed += f" {part}"
        elif part != "*":
            forms, _, tag = part.partition("/")
            words.append(Word(frozenset(forms.lower().split("|")), tag.upper()))
    if not words or ANY_WORD in words[0].forms:
        raise InputError(f"the pattern {pattern!r} must begin with a word")
    is_framed = governed or (words[-1].tag and ANY_WORD not in words[-1].forms and "*" not in pattern.split())
    return Pattern(tuple(words), governed if is_framed else None, tuple(conditions))


def _members(value: str) -> Iterable[str]:
    return word_list(value[1:]) if value in _CLASSES else [value]


def without_conditions(pattern: str) -> str:
    return " ".join(part for part in pattern.split(" ") if not _CONDITION.fullmatch(part))


def check_rewrite(pattern: Pattern, rewrite: str) -> None:
    if not rewrite.strip():
        raise InputError(f"a substitution has no rewrite; write {NOTHING} to leave its words out")
    repeated = sum(part.partition("/")[0] == ANY_WORD for part in rewrite.split())
    if repeated != sum(ANY_WORD in word.forms for word in pattern.words):
        raise InputError(f"the rewrite {rewrite!r} must have one {ANY_WORD} for each in its pattern")
