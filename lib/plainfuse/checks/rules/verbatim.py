"""Links, addresses, codes, quoted titles and a publisher's protected terms stay whole."""

import re
from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding
from plainfuse.text.glossary import term_pattern
from plainfuse.text.literals import ADDRESS, MARKUP, literal_spans

_CODE = re.compile(r"\b[A-Z]+[-/]?\d[\w/-]*\b|\b\d+[A-Z]+\b(?<![AP]M)|\b\d+(?:\(\w+\))+")
_ESSENTIAL = ("address", "markup", "placeholder", "path")
_LABEL = re.compile(r"\(\w+\)|\d\w*")
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')


def verbatim(case: Case) -> Iterator[Finding]:
    source, text = case.source.text, case.candidate.text
    for start, end, kind in literal_spans(source):
        literal = source[start:end]
        if kind in _ESSENTIAL and literal not in text and not _is_a_remark(literal):
            yield Finding("verbatim", "source", start, end, f"{literal} was changed or dropped")
        elif kind == "reference" and literal[0] != "(" and not all(label in text for label in _LABEL.findall(literal)):
            yield Finding("dropped_fact", "source", start, end, f"the reference to {literal} was changed or dropped")
    for pattern in (ADDRESS, MARKUP, _CODE):
        for new in _only_in(pattern, text, source):
            yield Finding("verbatim", "text", *new.span(), f"{new.group()} is not in the source")
    quoted = [_bare(quote) for quote in _QUOTED.findall(source)]
    for found in _QUOTED.finditer(text):
        quote = _bare(found[1])
        cut = any(quote != whole and quote in whole for whole in quoted)
        if quote not in quoted and (cut or quote not in _bare(source)):
            # Marks around new words may only introduce a term, unless they stand where a quotation stood.
            kind = "verbatim" if any(whole not in _bare(text) and " " in whole for whole in quoted) else "quotation"
            yield Finding(kind, "text", *found.span(), "these quoted words are not as in the source")


def _is_a_remark(literal: str) -> bool:
    """Square brackets also hold asides and citations, which are prose: "[see Warnings]"."""
    return bool(re.fullmatch(r"\[\s*(?:see\b.*|[^\]]*[a-z] \S+ \S.*|[\d\W]+)\]", literal, re.S))


def _only_in(pattern: re.Pattern[str], one: str, other: str) -> list[re.Match[str]]:
    theirs = set(pattern.findall(other))
    return [found for found in pattern.finditer(one) if found.group() not in theirs]


def _bare(quote: str) -> str:
    return " ".join(re.findall(r"\w+", quote.lower()))


def protected_terms(case: Case) -> Iterator[Finding]:
    for term in case.settings.glossary.protect:
        found = term_pattern(term).search(case.source.text)
        if found and found.group()[1:] not in (now[1:] for now in term_pattern(term).findall(case.candidate.text)):
            yield Finding("glossary", "source", *found.span(), f"{found.group()} is protected, and must stay as it is")
