"""May stays may and must stays must, for the same people."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_source, in_text
from plainfuse.text.clauses import SUBJECTS, is_imperative, is_negated, is_rule, is_verb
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


def modality(case: Case) -> Iterator[Finding]:
    before, now = _forces(case.source), _forces(case.candidate)
    had, has = ({force for force, _, _ in forces} for forces in (before, now))
    for force, cue, _ in before:
        if (
            cue
            and _is_firm(cue)
            and not _is_incidental(case.source, cue)
            and force not in _widened(has)
            and not (force == "need_not" and "may" in has)
        ):
            yield in_source("modality", f'"{cue.phrase}" lost its force', cue)
    unsure = (
        cues(case.source, "hedge", "firm") or cues(case.source, "attribution", "firm") or cues(case.source, "reporting")
    )
    for force, cue, _ in now:
        reported = cue and case.candidate.tokens[cue.first.head].dep == "pcomp"  # "talks on who should rule"
        if (
            cue
            and not reported
            and cue.phrase in _PLAIN_MODALS
            and force not in _widened(had)
            and not (force == "may" and unsure)
        ):
            yield in_text("modality", f'"{cue.phrase}" has a force that the source lacks', cue)
    if (
        had & _ALSO_SAYS.keys()
        and not has & {*_ALSO_SAYS, "must", "should", "must_not", "should_not"}
        and "may" in has - had
    ):
        yield in_text("modality", "an instruction became a choice", *(cue for force, cue, _ in now if cue))
    if has & _ALSO_SAYS.keys() and had and had <= {"may", "need_not"}:
        yield in_source("modality", "a choice became an instruction", *(cue for _, cue, _ in before if cue))
    for force, cue, words in now:
        for word in words if cue and _is_firm(cue) else ():
            earlier = {old for old, _, others in before if word in others}
            if cue and earlier and force not in _widened(earlier) and force in had:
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


def _forces(parse: Parse) -> list[tuple[str, Cue | None, set[str]]]:
    """Each force, its cue, and the stems of its verb and subject."""
    found: list[tuple[str, Cue | None, set[str]]] = []
    for cue in cues(parse, "modality"):
        verb = parse.tokens[cue.first.head] if cue.first.dep in ("aux", "acomp", "advmod") else cue.first
        force = cue.kind.removeprefix("implies_")
        if is_negated(parse, verb) and cue.phrase not in ("might", "perhaps", "possibly"):
            exempts = force == "must" and cue.phrase not in ("must", "shall")
            force = "need_not" if exempts else _NEGATED[force]
        if force in ("must", "should") and verb.lemma in _AVOIDING:
            found.append((force, None, set()))
            force = _NEGATED[force]  # "should avoid" says "should not"
        found.append((force, cue, _about(parse, verb)))
    for verb in parse.tokens:
        if (
            verb.dep in ("ROOT", "conj")
            and is_imperative(parse, verb)
            and (verb.dep == "ROOT" or is_imperative(parse, parse.tokens[verb.head]))
        ):
            avoids = verb.lemma in _AVOIDING or is_negated(parse, verb)
            found += [("order", None, set()), *([("order_not", None, set())] if avoids else [])]
    return found


def _about(parse: Parse, verb: Token) -> set[str]:
    words = [*parse.children(verb, *SUBJECTS), *(parse.children(verb, "xcomp") or [verb])]
    return {word.stem for word in words if word.is_content and (word.pos != "PRON" or is_verb(word))}
