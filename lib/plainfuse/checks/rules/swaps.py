"""Two words do not trade places."""

from collections.abc import Iterator
from itertools import combinations

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.checks.rules.movement import drift
from plainfuse.text.clauses import is_verb, surroundings
from plainfuse.text.contrasts import sets_of
from plainfuse.text.cues import cues
from plainfuse.text.tokens import Parse, Token

_MOVED = 0.2  # of the way into the other's surroundings
_Places = dict[str, tuple[Token, tuple[str, str]]]


def swaps(case: Case) -> Iterator[Finding]:
    before, now = _places(case.source), _places(case.candidate)
    yield from (*_traded_places(case, before, now), *_traded_company(case, before, now))


def _traded_company(case: Case, before: _Places, now: _Places) -> Iterator[Finding]:
    """Two names, or two words of one set such as "left" and "right", each stand among the other's words."""
    kinds = {word: found for word in before if word in now and (found := _kinds(before[word][0]))}
    for first, second in combinations(kinds, 2):
        one, other = before[first][0], before[second][0]
        if kinds[first].isdisjoint(kinds[second]) or one.head == other.index or other.head == one.index:
            continue
        if _moved_to(case, one, now[first][0], other) and _moved_to(case, other, now[second][0], one):
            yield in_text("roles", f"{one.text} and {other.text} traded places", now[first][0])


def _kinds(token: Token) -> set[int | str]:
    """Two words could trade places if they share one of these."""
    is_of = {"name": token.pos == "PROPN", "object": token.dep == "dobj", token.tag: is_verb(token)}
    return {*sets_of(token), *(kind for kind, is_so in is_of.items() if is_so)}


def _moved_to(case: Case, then: Token, now: Token, rival: Token) -> bool:
    """Whether a word now stands among its rival's words. The two themselves do not count."""
    here, theirs = case.surroundings_now([now]), surroundings(case.source, [rival])
    if here.keys().isdisjoint(theirs):
        return False
    return drift(surroundings(case.source, [then]), theirs, {**here, then.stem: 0.0, rival.stem: 0.0}) > _MOVED


def _traded_places(case: Case, before: _Places, now: _Places) -> Iterator[Finding]:
    """Two words each took the other's place, as in "from York to Hull". This needs no correct parse."""
    moved = [word for word in before if word in now and before[word][1] != now[word][1]]
    for first, second in combinations(moved, 2):
        if before[first][1] == now[second][1] and before[second][1] == now[first][1]:
            one, other = before[first][0], before[second][0]
            listed = other.dep == "conj" and one in case.source.ancestors(other) and not is_verb(one)
            swapped = [{first: second, second: first}.get(word, word) for word in before if word in now]
            nothing_else_moved = swapped == [word for word in now if word in before]
            if not listed and abs(one.index - other.index) > 1 and nothing_else_moved and not _turned_round(case):
                yield in_text("roles", f"{one.text} and {other.text} traded places", now[first][0])


def _turned_round(case: Case) -> bool:
    """ "A before B" is "B after A": whether such a word changed along with the places."""
    return any(
        {cue.kind for cue in cues(case.source, table)} != {cue.kind for cue in cues(case.candidate, table)}
        for table in ("amount", "order")
    )


def _places(parse: Parse) -> _Places:
    """The content words that occur once, each with the words on both sides of the phrase that it names."""
    words = [token for token in parse.tokens if token.dep not in ("det", "compound") or not token.text.isalpha()]
    marks = ["", *(token.lemma for token in words), ""]
    return {
        token.stem: (token, (marks[at], marks[at + 2]))
        for at, token in enumerate(words)
        if token.is_content and parse.content_lemmas[token.lemma] == 1
    }
