"""Conditions, exceptions, sources and hedges survive, and none is made up."""

from collections.abc import Iterator
from itertools import product

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_source, in_text
from plainfuse.text.clauses import clause_of, in_aside, is_verb
from plainfuse.text.cues import Cue, cues
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Parse, Token

_ALIKE = ({"some", "many"}, {"most", "many"}, {"some", "few"})


def condition(case: Case) -> Iterator[Finding]:
    if not cues(case.candidate, "condition", "firm"):
        # A looser word such as "when" will do only if the condition itself is still there.
        for cue in cues(case.source, "condition", "firm"):
            clause = clause_of(case.source, cue)
            words = [word for word in case.source.subtree(clause) if word.is_content and word.index > cue.last.index]
            if words and not any(_is_kept(case, word) for word in words):
                yield in_source("condition", f'the condition after "{cue.phrase}" was dropped', cue, *words)
    yield from (*_dropped(case, "condition"), *_dropped(case, "exception"), *_invented(case, "exception"))


def _is_kept(case: Case, word: Token) -> bool:
    stand_ins = (new for new in case.new if new.pos == word.pos != "VERB")
    return case.candidate.has(word) or any(are_related(word.lemma, new.lemma) for new in stand_ins)


def restriction(case: Case) -> Iterator[Finding]:
    yield from _dropped(case, "restriction")
    if not cues(case.source, "condition", "firm"):  # "provided that" may become "only if"
        yield from _invented(case, "restriction")


def attribution(case: Case) -> Iterator[Finding]:
    """A claim that the source puts in someone's mouth is not stated as a fact."""
    yield from _dropped(case, "attribution")
    for cue in cues(case.source, "reporting"):
        claims = case.source.children(cue.first, "ccomp") if is_verb(cue.first) else []
        claimed = (word for claim in claims for word in case.source.subtree(claim) if word.is_content)
        if any(map(case.candidate.has, claimed)) and not _names_a_speaker(case):
            yield in_source("attribution", f'"{cue.first.text}" was dropped, so a claim reads as a fact', cue)


def _names_a_speaker(case: Case) -> bool:
    text = case.candidate
    return bool(cues(text, "reporting") or cues(text, "attribution", "firm") or _stand_ins(case, "attribution"))


def hedge(case: Case) -> Iterator[Finding]:
    yield from _dropped(case, "hedge")
    before, now = _quantifiers(case.source), _quantifiers(case.candidate)
    had, has = {cue.kind for cue in before}, {cue.kind for cue in now}
    lost, new = [cue for cue in before if cue.kind not in has], [cue for cue in now if cue.kind not in had]
    for old, cue in product(lost, new):
        counted, counts = case.source.tokens[old.last.head], case.candidate.tokens[cue.last.head]
        elsewhere = counted.stem != counts.stem and case.source.has(counts) and counts.pos == "NOUN"
        if {old.kind, cue.kind} not in _ALIKE and not elsewhere:
            yield in_text("hedge", f'"{old.phrase}" became "{cue.phrase}"', cue)
    for old in lost if not new and not _stand_ins(case, "hedge") else ():
        noun = case.source.tokens[old.last.head]
        if old.kind in ("some", "most", "few") and noun.dep.startswith("nsubj") and case.candidate.has(noun):
            yield in_source("hedge", f'"{old.phrase}" was dropped', old)
    for cue in new:
        noun = case.candidate.tokens[cue.first.head]
        if cue.phrase == "always" or (cue.phrase == "all" and noun.dep.startswith("nsubj") and case.source.has(noun)):
            yield in_text("hedge", f'"{cue.phrase}" was added', cue)


def _quantifiers(parse: Parse) -> list[Cue]:
    """The "most" of "most useful" is none."""
    return [cue for cue in cues(parse, "quantifier") if cue.first.tag != "RBS"]


def _dropped(case: Case, table: str) -> Iterator[Finding]:
    """Each firm cue needs a cue in the candidate, unless what it qualifies went with it."""
    needed = [cue for cue in cues(case.source, table, "firm") if not _went_whole(case, cue, table)]
    if len(needed) > len(cues(case.candidate, table, "firm")) + len(_stand_ins(case, table)):
        missing = next((cue for cue in needed if not case.candidate.has(cue.first)), needed[-1])
        yield in_source(table, f'"{missing.phrase}" was dropped', missing)


def _invented(case: Case, table: str) -> Iterator[Finding]:
    made = cues(case.candidate, table, "firm")
    if made and not cues(case.source, table):
        yield from (in_text(table, f'"{cue.phrase}" was added', cue) for cue in made)


def _stand_ins(case: Case, table: str) -> list[Cue]:
    """The looser cues that the candidate has and the source has not."""
    cites = any(cue.phrase == "according to" for cue in cues(case.source, table))
    kinds = ("loose", "citing") if cites else ("loose",)
    had = [cue.phrase for cue in cues(case.source, table, *kinds)]
    found = []
    for cue in cues(case.candidate, table, *kinds):
        if cue.phrase in had:
            had.remove(cue.phrase)
        else:
            found.append(cue)
    return found


def _went_whole(case: Case, cue: Cue, table: str) -> bool:
    if table in ("condition", "exception"):
        return False
    qualified = _qualified(case.source, cue)
    gone = not any(case.candidate.has(word) for word in qualified)
    return gone and (in_aside(case.source, cue.first) or not any(token.is_content for token in case.new))


def _qualified(parse: Parse, cue: Cue) -> list[Token]:
    head = cue.last if is_verb(cue.last) else parse.tokens[cue.first.head]
    own = range(cue.first.index, cue.last.index + 1)
    return [word for word in parse.subtree(head) if word.is_content and word.index not in own]
