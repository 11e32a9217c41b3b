"""One word is not put in the place of its opposite, or of another thing of its kind."""

from functools import cache

from plainfuse.guards.case import Case, Reason
from plainfuse.guards.cues import cues
from plainfuse.text import thesaurus
from plainfuse.text.lexicon import data_file, zipf
from plainfuse.text.tokens import Parse, Token


@cache
def _alternatives() -> dict[str, dict[int, int]]:
    """For each word, its side in each set that it belongs to."""
    sides: dict[str, dict[int, int]] = {}
    for number, line in enumerate(data_file("plainfuse.guards", "contrasts")["sets"]):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                sides.setdefault(word, {})[number] = side
    return sides


def _sides(token: Token) -> dict[int, int]:
    return _alternatives().get(token.lower) or _alternatives().get(token.lemma, {})


def has_alternatives(token: Token) -> bool:
    """Whether the word is one of a set, as "green" and "maximum" are, and so is there to tell things apart."""
    return bool(_sides(token))


def swapped_opposites(case: Case) -> list[tuple[Token, Token]]:
    """Each lost word with a new one that is its opposite. Comparisons are left to the guard on relations."""
    compared = any(token.lower == "than" for token in case.source.tokens)
    theirs = {cue.first for cue in cues(case.source, "amount")} if compared else set()
    pairs = []
    for old in (token for token in case.lost if token not in theirs):
        if any(_same_side(old, new) for new in case.new):
            continue
        pairs += [(old, new) for new in case.new if _opposed(old, new)][:1]
    return pairs


def _same_side(old: Token, new: Token) -> bool:
    return bool(_sides(old).items() & _sides(new).items())


def _opposed(old: Token, new: Token) -> bool:
    if _sides(old).keys() & _sides(new).keys():
        return True
    same_use = old.pos == new.pos and (old.dep == "amod") == (new.dep == "amod")
    return old.is_content and new.is_content and same_use and thesaurus.are_opposite(old.lemma, new.lemma)


def other_thing(case: Case) -> Reason | None:
    """In the same place as a lost noun stands a different thing of the same kind."""
    for new in (token for token in case.new if token.pos == "NOUN"):
        for old in (token for token in case.lost if token.pos == "NOUN"):
            same_place = _neighbours(case.source, old) == _neighbours(case.candidate, new)
            plainer = zipf(new.lemma) > zipf(old.lemma) + 0.4  # a much commoner word is meant as a synonym
            if same_place and not plainer and thesaurus.are_siblings(old.lemma, new.lemma) and not _same_side(old, new):
                return Reason("other_thing", f"{old.text} became {new.text}")
    return None


def _neighbours(parse: Parse, token: Token) -> list[str]:
    return [other.lemma for other in parse.tokens[max(0, token.index - 1) : token.index + 2] if other != token]
