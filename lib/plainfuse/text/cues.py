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
        matches = [
            (words, kind)
            for words, kind in (*phrases.get(token.lower, ()), *phrases.get(token.lemma, ()))
            if len(run := parse.tokens[at : at + len(words)]) == len(words)
            and (words[0][0] != "^" or parse.opens_sentence(token))
            and all(word.lstrip("^") in (each.lower, each.lemma) for word, each in zip(words, run, strict=True))
        ]
        # A capital inside a sentence marks a name: the month of May, Doctor No.
        if matches and not (token.text.istitle() and token.pos == "PROPN" and not parse.opens_sentence(token)):
            words, kind = max(matches, key=lambda match: (len(match[0]), match[0][0][0] == "^"))
            found.append(Cue(kind, " ".join(words).lstrip("^"), token, parse.tokens[at + len(words) - 1]))
            at += len(words) - 1
        at += 1
    return tuple(found)


def cues(parse: Parse, table: str, *kinds: str) -> list[Cue]:
    """The cues of the given kinds, or of every kind but `none`."""
    return [cue for cue in _found(parse, table) if (cue.kind in kinds if kinds else cue.kind != "none")]
