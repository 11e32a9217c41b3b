"""Splits in rule files of format 1, which knew a place by its subtree. The other kinds of rule read as they did."""

import re

_SUBTREE = re.compile(
    r"[A-Z]+ <(?P<label>\w+)>(?P<comma> ,)?(?: (?P<lead>(?!clause|finite|end|middle)[a-z]+))?"
    r"(?: (?P<shape>clause|finite|VB\w?))? (?P<place>end|middle)(?: \S+)? (?:past|present)"
)
_OPENINGS = {"PRONOUN is because": "this is because", "PRONOUN was because": "this is because"}


def current_split(pattern: str, rewrite: str) -> tuple[str, str] | None:
    """The same rule in today's terms. None if it is in them already, or names no place where a sentence can part."""
    if not (old := _SUBTREE.fullmatch(pattern)):
        return None
    lead = " ".join(filter(None, ("," if old["comma"] else "", old["lead"])))
    opening = _OPENINGS.get(rewrite) or rewrite.replace("PRONOUN", "SUBJECT")
    match old["label"], old["shape"], old["place"]:
        case "semicolon", _, _:
            return "<clause> ; *", opening
        case "conj" | "advcl", "clause", "end":
            return f"<clause> {lead} *", opening
        case "conj", "finite", "end":
            return f"<predicate> {lead} *", opening
        case "advcl", "VBG", "end":
            return "<result> , *", opening.replace("SUBJECT", "this")
        case "relcl", "finite", "end":
            return f"<{'relative' if old['comma'] else 'definition'}> {lead} *", opening
        case "relcl", "finite", "middle":
            return f"<described> {lead} *", opening
        case "appos", _, "middle":
            return "<described> , *", opening.split(" ")[0]
    return None
