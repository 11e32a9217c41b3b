"""Finds the phrases of data/cues.toml in a parse."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from plainfuse.text.lexicon import data_file
from plainfuse.text.tokens import Parse, Token


@dataclass(frozen=True)
class Cue:
    kind: str
    phrase: str
    first: Token
    last: Token

    @property
    def start(self) -> int:
        return self.first.start

    @property
    def end(self) -> int:
        return self.last.end


@cache
def _phrases(table: str) -> dict[str, list[tuple[list[str], str]]]:
    by_first_word = defaultdict(list)
    for kind, phrases in data_file("plainfuse.text", "cues")[table].items():
        for words in map(str.split, phrases.split(",")):
            by_first_word[words[0].lstrip("^")].append((words, kind))
    return dict(by_first_word)


@lru_cache(maxsize=1024)
def _found(parse: Parse, table: str) -> tuple[Cue, ...]:
    found, phrases, at = [], _phrases(table), 0
    while at < len(parse.tokens):
        token = parse.tokens[at]
        if token.lower not in phrases and token.lemma not in phrases:
            at += 1
            continue
        listed = (*phrases.get(token.lower, ()), *phrases.get(token.lemma, ()))
        matches = [(words, kind) for words, kind in listed if _begins_at(parse, token, words)]
        # A capital inside a sentence marks a name: the month of May, Doctor No.
        if matches and not (token.text.istitle() and token.pos == "PROPN" and not parse.opens_sentence(token)):
            words, kind = max(matches, key=lambda match: (len(match[0]), match[0][0].startswith("^")))
            found.append(Cue(kind, " ".join(words).lstrip("^"), token, parse.tokens[at + len(words) - 1]))
            at += len(words) - 1
        at += 1
    return tuple(found)


def _begins_at(parse: Parse, token: Token, words: list[str]) -> bool:
    """A phrase that is marked with "^" must open its sentence."""
    run = parse.tokens[token.index : token.index + len(words)]
    if len(run) < len(words) or (words[0].startswith("^") and not parse.opens_sentence(token)):
        return False
    return all(word.lstrip("^") in (each.lower, each.lemma) for word, each in zip(words, run, strict=True))


def cues(parse: Parse, table: str, *kinds: str) -> list[Cue]:
    """The cues of the given kinds, or of every kind but `none`."""
    return [cue for cue in _found(parse, table) if (cue.kind in kinds if kinds else cue.kind != "none")]
