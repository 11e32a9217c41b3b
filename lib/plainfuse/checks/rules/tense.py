"""What was is not said to be, and what will be is not said to have been."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.clauses import finite_part, is_past, is_rule
from plainfuse.text.quantities import quantities
from plainfuse.text.tokens import Parse, Token


def tense(case: Case) -> Iterator[Finding]:
    if not is_past(case.source) and _opens_with_a_date(case.source) and not is_rule(case.source):
        return  # history told in the present tense
    for verb in case.candidate.roots:
        predicate = _predicate(case.candidate, verb)
        before = {_time(case.source, old) for old in case.source.roots if _predicate(case.source, old) == predicate}
        old = before.pop() if len(before) == 1 else None
        now = _time(case.candidate, verb)
        if not old or not now or old == now:
            continue
        # A rule may say "will" for the present, and any text the present for "will".
        if "past" in (old, now) or (now == "future" and not is_rule(case.source)):
            yield in_text("tense", f"{verb.text} moved from the {old} to the {now}", verb)


def _opens_with_a_date(parse: Parse) -> bool:
    return any(each.is_date and each.tokens[0].index < 6 for each in quantities(parse))


def _predicate(parse: Parse, verb: Token) -> tuple[str, ...]:
    return (verb.stem, *(word.stem for word in parse.children(verb, "attr", "acomp")))


def _time(parse: Parse, verb: Token) -> str | None:
    finite = finite_part(parse, verb)
    if finite.lemma == "will":
        return "future"
    if finite.lemma == "have" and finite != verb:  # "has closed" is both
        return None
    if finite.lower in ("put", "set", "cut", "read", "hit", "cost", "let", "spread", "shut"):
        return None
    return {"VBD": "past", "VBZ": "present", "VBP": "present"}.get(finite.tag)
