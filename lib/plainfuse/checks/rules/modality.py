"""May stays may and must stays must, for the same people."""

from collections.abc import Iterator
from typing import NamedTuple

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_source, in_text
from plainfuse.text.clauses import SUBJECTS, is_imperative, is_negated, is_rule
from plainfuse.text.cues import Cue, cues
from plainfuse.text.tokens import Parse, Token

_NEGATED = {"must": "must_not", "should": "should_not", "may": "must_not", "must_not": "may"}
_ALSO_SAYS = {"order": {"must", "should"}, "order_not": {"must_not", "should_not"}}
_AVOIDING = ("avoid", "refrain", "abstain")
_WEAK = (
    "let",
    "need",
    "illegal",
    "unlawful",
    "against the law",
    "unable",
    "essential",
    "responsible for",
    "capable",
    "qualify",
)
_PLAIN_MODALS = ("must", "shall", "have to", "need to", "require", "should", "may", "might", "perhaps", "maybe")


class _Force(NamedTuple):
    kind: str
    cue: Cue | None = None  # None where it has no word of its own, as for a command
    about: frozenset[str] = frozenset()  # the stems of its verb and subject


def modality(case: Case) -> Iterator[Finding]:
    before, now = _forces(case.source), _forces(case.candidate)
    had, has = {force.kind for force in before}, {force.kind for force in now}
    yield from _lost(case, before, has)
    yield from _added(case, now, had)
    was_an_order, is_an_order = bool(had & _ALSO_SAYS.keys()), bool(has & _ALSO_SAYS.keys())
    binds = is_an_order or bool(has & {"must", "should", "must_not", "should_not"})
    if was_an_order and not binds and "may" in has - had:
        yield in_text("modality", "an instruction became a choice", *(force.cue for force in now if force.cue))
    if is_an_order and had and had <= {"may", "need_not"}:
        yield in_source("modality", "a choice became an instruction", *(force.cue for force in before if force.cue))
    yield from _moved(before, now, had)


def _lost(case: Case, before: list[_Force], has: set[str]) -> Iterator[Finding]:
    for kind, cue, _ in before:
        is_kept = kind in _widened(has) or (kind == "need_not" and "may" in has)
        if cue and not is_kept and _is_firm(cue) and not _is_incidental(case.source, cue):
            yield in_source("modality", f'"{cue.phrase}" lost its force', cue)


def _added(case: Case, now: list[_Force], had: set[str]) -> Iterator[Finding]:
    for kind, cue, _ in now:
        if not cue or cue.phrase not in _PLAIN_MODALS or kind in _widened(had):
            continue
        is_reported = case.candidate.tokens[cue.first.head].dep == "pcomp"  # "talks on who should rule"
        if not is_reported and not (kind == "may" and _is_unsure(case.source)):
            yield in_text("modality", f'"{cue.phrase}" has a force that the source lacks', cue)


def _is_unsure(parse: Parse) -> bool:
    return bool(cues(parse, "hedge", "firm") or cues(parse, "attribution", "firm") or cues(parse, "reporting"))


def _moved(before: list[_Force], now: list[_Force], had: set[str]) -> Iterator[Finding]:
    for kind, cue, about in now:
        if not cue or not _is_firm(cue) or kind not in had:
            continue
        for stem in about:
            earlier = {old.kind for old in before if stem in old.about}
            if earlier and kind not in _widened(earlier):
                yield in_text("modality", f'"{cue.phrase}" now applies to another person or act', cue)


def _widened(forces: set[str]) -> set[str]:
    return forces.union(*(_ALSO_SAYS.get(force, ()) for force in forces))


def _is_firm(cue: Cue) -> bool:
    """Nouns and describing words ("an essential repair") can meet a force, but do not set one."""
    describes = cue.first.pos == "NOUN" or cue.first.dep in ("amod", "compound", "acl")
    return not describes and cue.phrase not in _WEAK and not cue.kind.startswith("implies_")


def _is_incidental(parse: Parse, cue: Cue) -> bool:
    """The "can" of a purpose or a side clause, or a word that leaves the force to another: "shall be entitled"."""
    verb = parse.tokens[cue.first.head]
    marks = {word.lower for word in parse.children(verb, "mark")}
    if cue.phrase in ("can", "could"):
        return "so" in marks or (verb.dep in ("relcl", "advcl") and not is_rule(parse) and not is_negated(parse, verb))
    if cue.phrase == "shall":
        return any(other.first == verb for other in cues(parse, "modality", "may"))
    return any(word.lower in ("must", "should") for word in parse.children(cue.first, "aux"))


def _forces(parse: Parse) -> list[_Force]:
    found = []
    for cue in cues(parse, "modality"):
        verb = parse.tokens[cue.first.head] if cue.first.dep in ("aux", "acomp", "advmod") else cue.first
        force = cue.kind.removeprefix("implies_")
        if is_negated(parse, verb) and cue.phrase not in ("might", "perhaps", "possibly"):
            exempts = force == "must" and cue.phrase not in ("must", "shall")
            force = "need_not" if exempts else _NEGATED[force]
        if force in ("must", "should") and verb.lemma in _AVOIDING:
            found.append(_Force(force))
            force = _NEGATED[force]  # "should avoid" says "should not"
        found.append(_Force(force, cue, _about(parse, verb)))
    for verb in parse.tokens:
        if verb.dep not in ("ROOT", "conj") or not is_imperative(parse, verb):
            continue
        if verb.dep == "ROOT" or is_imperative(parse, parse.tokens[verb.head]):
            found.append(_Force("order"))
            if verb.lemma in _AVOIDING or is_negated(parse, verb):
                found.append(_Force("order_not"))
    return found


def _about(parse: Parse, verb: Token) -> frozenset[str]:
    words = [*parse.children(verb, *SUBJECTS), *(parse.children(verb, "xcomp") or [verb])]
    return frozenset(word.stem for word in words if word.is_content and word.pos != "PRON")
