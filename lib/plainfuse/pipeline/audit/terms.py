"""Listed terms: the jargon that plainfuse knows, and a publisher's glossary, which overrules it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from plainfuse.pipeline.audit.wording import Remark, Wording
from plainfuse.settings import Glossary, plain_term
from plainfuse.text.glossary import term_pattern
from plainfuse.text.inflection import other_forms, regular_plural, regular_verb_forms
from plainfuse.text.lexicon import data_file

_TOKEN = re.compile(r"\w+|[^\w\s]")
_EXPLAINED_AFTER = re.compile(
    r" ?\((?:an? )?[^\W\d_]{3}|,? (?:which )?(?:means?|is when|also (?:called|known))\b|, or an?\b"
)
_EXPLAINED_BEFORE = re.compile(r"\b(?:called|known as) (?:an? |the )?$")
ALLOWED = "allowed"  # the kind of a term that the glossary protects or prefers


class Entry(NamedTuple):
    kind: str
    term: str
    plainer: str


class Terms:
    """Each form is kept under its first word, so a long glossary costs no more than a short one."""

    def __init__(self, forms: dict[str, Entry]) -> None:
        self._by_first_word: dict[str, list[tuple[str, Entry]]] = {}
        for form in sorted(forms, key=len, reverse=True):
            self._by_first_word.setdefault(_TOKEN.findall(form)[0], []).append((form, forms[form]))

    def found(self, text: str) -> Iterator[tuple[int, int, Entry]]:
        """The longest term at each place. No two overlap."""
        reached = 0
        for token in _TOKEN.finditer(text):
            if token.start() < reached:
                continue
            for form, entry in self._by_first_word.get(token[0].lower(), ()):
                if match := term_pattern(form).match(text, token.start()):
                    reached = match.end()
                    yield *match.span(), entry
                    break


def house_style(wording: Wording, terms: Terms) -> Iterator[Remark]:
    for start, end, (kind, term, preferred) in terms.found(wording.own):
        yield Remark(kind, start, end, term, f"house style has “{preferred}” for “{term}”")


def jargon(wording: Wording) -> Iterator[Remark]:
    for start, end, (kind, term, plainer) in _jargon().found(wording.own):
        if not wording.is_in_a_name(start, end) and not is_explained(wording, start, end):
            yield Remark(kind, start, end, term, f"“{term}” is jargon; try: {plainer}")


def is_explained(wording: Wording, start: int, end: int) -> bool:
    """Whether a term is given with its meaning: "edema (swelling)", "swelling (edema)" or "called edema"."""
    before = wording.seen[max(0, start - 20) : start]
    is_bracketed = before.endswith("(") and wording.seen.startswith(")", end)
    return is_bracketed or bool(_EXPLAINED_BEFORE.search(before) or _EXPLAINED_AFTER.match(wording.seen, end))


def terms_of(glossary: Glossary) -> Terms:
    return _of_a_glossary(tuple(glossary.replace.items()), glossary.protect)


@lru_cache(maxsize=4)
def _of_a_glossary(replace: tuple[tuple[str, str], ...], protect: tuple[str, ...]) -> Terms:
    allowed = [Entry(ALLOWED, term, term) for term in (*(preferred for _, preferred in replace), *protect)]
    entries = [*allowed, *(Entry("house_style", *pair) for pair in replace)]
    spelt = {plain_term(entry.term): entry for entry in entries}
    return Terms({form: entry for term, entry in spelt.items() for form in other_forms(term)} | spelt)


@lru_cache(maxsize=1)
def _jargon() -> Terms:
    lists = data_file("plainfuse.pipeline.audit", "jargon")
    inflections = {"fixed": lambda term: [], "nouns": lambda term: [regular_plural(term)], "verbs": regular_verb_forms}
    forms: dict[str, Entry] = {}
    for name, inflected in inflections.items():
        for spellings, plainer in lists[name].items():
            for term in spellings.split("|"):
                forms |= dict.fromkeys((term, *inflected(term)), Entry("jargon", term, plainer))
    return Terms(forms)
