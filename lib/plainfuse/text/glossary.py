"""A publisher's own terms."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache


@lru_cache(maxsize=20_000)
def term_pattern(term: str) -> re.Pattern[str]:
    return re.compile(r"(?<![\w/@.-])" + r"\s+".join(map(re.escape, term.split())) + r"(?![\w/@-]|\.\w)", re.I)


@lru_cache(maxsize=8)
def _any_of(terms: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(terms, key=lambda term: (-len(term), term))
    return re.compile("|".join(term_pattern(term).pattern for term in longest_first) or "(?!)", re.I)


def discouraged(text: str, replace: Mapping[str, str], protect: Sequence[str]) -> list[tuple[int, int, str]]:
    """Where the text has a term to replace, outside any protected or preferred term, and what to put there."""
    found = []
    for match in _any_of((*replace, *protect, *replace.values())).finditer(text) if replace else ():
        if preferred := replace.get(" ".join(match.group().lower().split())):
            capital = match.group()[0].isupper() and not match.group().isupper()
            found.append((*match.span(), preferred[0].upper() + preferred[1:] if capital else preferred))
    return found
