"""A publisher's own terms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from plainfuse.settings import plain_term
from plainfuse.text.literals import literal_offsets

_TYPED_AS = {" ": r"\s+"} | {mark: f"[{marks}]" for marks in ("'’", "-\u2010\u2011") for mark in marks}


@lru_cache(maxsize=20_000)
def term_pattern(term: str) -> re.Pattern[str]:
    spelt = "".join(_TYPED_AS.get(letter) or re.escape(letter) for letter in " ".join(term.split()))
    return re.compile(rf"(?<![\w/@.-]){spelt}(?![\w/@-]|\.\w)", re.I)


@lru_cache(maxsize=8)
def _any_of(terms: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(terms, key=lambda term: (-len(term), term))
    return re.compile("|".join(term_pattern(term).pattern for term in longest_first) or "(?!)", re.I)


def discouraged(text: str, replace: Mapping[str, str], protect: Sequence[str]) -> list[tuple[int, int, str]]:
    """Where the text has a term to replace, outside any protected or preferred term, and what to put there."""
    found = []
    for match in _any_of((*replace, *protect, *replace.values())).finditer(text) if replace else ():
        if preferred := replace.get(plain_term(match.group())):
            capital = match.group()[0].isupper() and not match.group().isupper()
            found.append((*match.span(), preferred[0].upper() + preferred[1:] if capital else preferred))
    return found


def first_uses(text: str, terms: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Where each lower-case term or its plural first stands as a word of its own, outside quotations and the like."""
    forms = {term + ending: term for ending in ("es", "s", "") for term in terms if term}
    fixed = literal_offsets(text)
    seen = set()
    for match in _any_of(tuple(forms)).finditer(text):
        term = forms.get(plain_term(match.group()))
        start, end = match.span()
        is_quoted_alone = text[start - 1 : start] in ("“", '"', "‘") and text[end : end + 1] in '”"’'
        is_free = fixed.isdisjoint(range(start, end)) and not text.startswith(("'s", "’s"), end)
        if term and term not in seen and (is_free or is_quoted_alone):
            seen.add(term)
            yield start, end + is_quoted_alone, term
