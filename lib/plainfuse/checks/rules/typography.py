"""A candidate reads as typed text. What the source itself does is never held against it."""

import re
from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.names import name_words
from plainfuse.text.quantities import CALENDAR
from plainfuse.text.surface import FINAL_STOP
from plainfuse.text.thesaurus import synonyms

_MONTHS = "|".join(sorted(name.title() for name in CALENDAR))
_SLIPS = {
    "a space before punctuation": r"\s[,.;:!?)](?!\d)|\(\s",
    "doubled punctuation": r"[,;:–—]\s?[,;:.]|(?<!\.)\b[a-z]{4,}\.\s?[.,](?!\.)",
    "no space after punctuation": r"[a-z]{2}[,;][A-Za-z]|[a-z]{3}\.[A-Z][a-z]|\b(?:in|on|of|to)\d",
    "a sentence that opens in lower case": r"^[a-z]+\b|\b(?:[a-z]{5,}|\d{3,})\. [a-z]+ ",
    "a capital in the middle of a sentence": r"[a-z,] (?:It|He|She|They|This|There|Is|Was|And|But|You)\b(?! [A-Z])",
    "a double space or a line break": r"\s\s|[\n\t]",
    "a wrong word before a year": rf"\b[Oo]n (?:(?:{_MONTHS}),? )?\d{{4}}\b",
    "a wrong word before a day": rf"\b[Ii]n (?:(?:{_MONTHS}) \d\d?\b|\d\d? (?:{_MONTHS}))",
    "a cut-off end": r"(?:\.\.\.|…)\s*$",
}


def typography(case: Case) -> Iterator[Finding]:
    source, text = case.source.text, case.candidate.text
    for slip, pattern in _SLIPS.items():
        allowed = len(re.findall(pattern, source))
        for found in list(re.finditer(pattern, text))[allowed:]:
            yield Finding("typography", "text", *found.span(), f"there is {slip}")
    if FINAL_STOP.search(source) and not FINAL_STOP.search(text):
        yield Finding("typography", "text", max(0, len(text) - 1), len(text), "there is no final stop")
    if _unbalanced(text) and not _unbalanced(source):
        marks = [found.start() for found in re.finditer(r'[][()"“”]', text)]
        yield Finding("typography", "text", marks[0], marks[-1] + 1, "a quote or bracket is not closed")
    written = {token.text for token in case.source.tokens}
    for token in case.candidate.tokens:
        is_new = token.text.islower() and token.is_content and token.text not in written
        if is_new and token.text.title() in _names(case):
            yield in_text("typography", f"{token.text} lost its capital", token)


def _names(case: Case) -> set[str]:
    return {token.text for token in name_words(case.source) if token.pos == "PROPN" and len(synonyms(token.lower)) < 2}


def _unbalanced(text: str) -> bool:
    for opener, closer in (("(", ")"), ("[", "]"), ("“", "”")):
        if text.count(opener) != text.count(closer) or text.find(opener) > text.find(closer):
            return True
    return text.count('"') % 2 == 1
