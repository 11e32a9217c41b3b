"""Before and after, cause and effect, more and less, if and then: each keeps its direction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_source, in_text
from plainfuse.text.clauses import is_rule, is_verb, surroundings, words_under
from plainfuse.text.cues import Cue, cues
from plainfuse.text.tokens import Parse, Token


@dataclass(frozen=True)
class Relation:
    cue: Cue
    inside: frozenset[str]  # the stems of the cue's object
    outside: frozenset[str]  # those of the rest of its sentence
    anchor: frozenset[str]  # of those, the ones near the cue in the tree


def order(case: Case) -> Iterator[Finding]:
    before = _relations(case.source, "order", "earlier", "later")
    now = _relations(case.candidate, "order", "earlier", "later")
    yield from _reversed("order", before + _sequences(case.source), now + _sequences(case.candidate))
    if len(now) < len(before) and len(cues(case.candidate, "order")) < len(cues(case.source, "order")):
        for old in before:
            if _is_missed(case, old):
                yield in_source("order", f'"{old.cue.phrase}" was dropped', old.cue)


def _is_missed(case: Case, old: Relation) -> bool:
    """Whether a text with fewer words of order needs this one. Only a split may retell a rule's order without it."""
    if old.cue.phrase == "until" and {"from", "to"} <= case.candidate.stems:
        return False
    still_there = bool(old.inside & case.candidate.stems) and not case.candidate.has(old.cue.first)
    if is_rule(case.source):
        splits = len(case.candidate.roots) > len(case.source.roots)
        return not (still_there and splits and _keeps_sequence(case, old))
    return still_there and old.cue.first.dep in ("prep", "mark", "advmod") and not _keeps_sequence(case, old)


def _sequences(parse: Parse) -> list[Relation]:
    """ "A, then B" is "A before B", and "A. Earlier, B" is "A after B"."""
    if cues(parse, "condition", "firm"):
        return []
    found = []
    for cue in cues(parse, "order", "next", "former"):
        verb = parse.tokens[cue.first.head]
        inside = [token for token in parse.subtree(verb) if token.index > min(cue.last.index, verb.index - 1)]
        earlier = parse.tokens[: min(verb.index, cue.first.index)]
        follows_a_clause = any(is_verb(token) and token.dep != "aux" and token.head != verb.index for token in earlier)
        if is_verb(verb) and follows_a_clause:
            found.append(_relation(parse, replace(cue, kind="earlier" if cue.kind == "next" else "later"), inside))
    return found


def _keeps_sequence(case: Case, old: Relation) -> bool:
    """A story may tell two events in their order, with no word for it."""
    inside = [token.index for token in case.candidate.tokens if token.stem in old.inside]
    outside = [token.index for token in case.candidate.tokens if token.stem in old.outside]
    if not (inside and outside):
        return True
    inside_first = sum(inside) / len(inside) < sum(outside) / len(outside)
    return inside_first == (old.cue.kind == "later")


def cause(case: Case) -> Iterator[Finding]:
    return _reversed("cause", _relations(case.source, "cause"), _relations(case.candidate, "cause"))


def comparison(case: Case) -> Iterator[Finding]:
    return _reversed("comparison", _comparisons(case.source), _comparisons(case.candidate))


def consequence(case: Case) -> Iterator[Finding]:
    """The condition and what follows from it do not trade places."""
    before, now = _relations(case.source, "condition", "firm"), _relations(case.candidate, "condition", "firm")
    return _reversed("condition", before, now)


def _reversed(kind: str, before: list[Relation], now: list[Relation]) -> Iterator[Finding]:
    """Each of the candidate's relations must agree with one of the source's, read forwards or from the other end."""
    for new in now:
        verdicts = []
        for old in before:
            stayed, left = len(new.inside & old.inside), len(new.outside & old.inside)
            turned = left + len(new.inside & old.outside) > 2 * stayed and stayed <= left
            # To be the same relation read from the other end, it must join the same two things.
            if not turned or (new.anchor & old.inside or old.anchor & new.inside):
                overlap = len(new.inside & (old.outside if turned else old.inside))
                verdicts.append((overlap, not turned, (new.cue.kind == old.cue.kind) != turned))
        overlap, _, agrees = max(verdicts, default=(0, True, True))
        if not agrees and (overlap or len(now) == len(before) == 1):
            yield in_text(kind, f'"{new.cue.phrase}" reverses the source', new.cue)


def _relations(parse: Parse, table: str, *kinds: str) -> list[Relation]:
    relations = []
    for cue in cues(parse, table, *kinds):
        word = cue.last
        if word.dep in ("mark", "aux") or (word.dep == "advmod" and parse.tokens[word.head].dep == "advcl"):
            word = parse.tokens[word.head]
        inside = [token for token in parse.subtree(word) if token.index > cue.last.index]
        if not inside:
            inside = [token for token in parse.tokens[cue.last.index + 1 :] if token.sentence == word.sentence]
        if inside and (inside[0].index == cue.last.index + 1 and inside[0].pos != "PUNCT"):
            relations.append(_relation(parse, cue, inside))
    return relations


def _comparisons(parse: Parse) -> list[Relation]:
    relations = []
    for than in (token for token in parse.tokens[:-1] if token.lower == "than"):
        words = [
            cue for cue in cues(parse, "amount") if cue.first.index < than.index and cue.first.sentence == than.sentence
        ]
        if words and parse.at(than.index + 1).pos not in ("NUM", "SYM"):  # a number's bound has its own guard
            inside = list(takewhile(lambda token: token.text not in ",.;", parse.tokens[than.index + 1 :]))
            relations.append(_relation(parse, words[-1], inside))
    for verb in (token for token in parse.tokens if token.lemma in ("exceed", "outnumber", "outweigh")):
        inside = words_under(parse, verb, "dobj")
        if inside and not any(word.pos == "NUM" for word in inside):
            relations.append(_relation(parse, Cue("more", verb.lemma, verb, verb), inside))
    return relations


def _relation(parse: Parse, cue: Cue, inside: list[Token]) -> Relation:
    own = range(cue.first.index, cue.last.index + 1)
    rest = [token for token in parse.tokens if token not in inside and token.index not in own]
    within, without = ({token.stem for token in side if token.is_content} for side in (inside, rest))
    near = {stem for stem, weight in surroundings(parse, [cue.first, *inside]).items() if weight > 0.07}
    return Relation(cue, frozenset(within - without), frozenset(without - within), frozenset(near - within))
