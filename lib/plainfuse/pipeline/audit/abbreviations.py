"""Abbreviations that a text never spells out."""

import re
from collections.abc import Iterator, Sequence

from plainfuse.pipeline.audit.wording import Remark, Wording, listed
from plainfuse.text.abbreviations import explained_in
from plainfuse.text.lexicon import pronunciations, zipf

_LETTERS = r"[A-Z]{2,7}|[A-Z]&[A-Z]|[A-Z]{1,3}[a-z][A-Z]{1,3}"  # "HMRC", "R&D", "DoD"
# With digits it is the code of a form or a product, and with a dot or a slash part of an address or a unit.
_USE = re.compile(rf"(?<![\w.&/@#])(?<![A-Z\d]-)(?P<letters>{_LETTERS})s?(?![\w&/@]|[-.]\d|\.\w|-[A-Z]+\b| \d{{3}})")
_ROMAN = re.compile(r"X{0,3}(?:IX|IV|V?I{0,3})|I{2,3}[A-D]")
# Long and easy to say, as a brand that is set in capitals is.
_BRAND = re.compile(r"(?=.{6})(?:[^AEIOUY]*[AEIOUY]+){2,}[^AEIOUY]*|(?:[^AEIOUY][AEIOUY]){2}[^AEIOUY]")
_AFTER_A_TOWN = re.compile(r"[A-Z][a-z]+, $")
_EVERYDAY = 4.7  # Zipf frequency from which a short word in capitals is taken for that word: "NOT", "MAY"
_KNOWN = 3.4  # and a longer one: "WARNING"


def abbreviations(wordings: Sequence[Wording]) -> Iterator[tuple[int, Remark]]:
    """Each use, with its wording's number."""
    whole = "\n".join(wording.seen for wording in wordings)
    explained = listed("well_known") | {each.short for each in explained_in(whole)}
    for number, wording in enumerate(wordings):
        if _is_set_in_capitals(wording.seen):
            continue
        for match in _USE.finditer(wording.own):
            letters = match["letters"]
            if letters not in explained and not _is_something_else(match):
                yield number, Remark("abbreviation", *match.span(), letters, f"“{letters}” is never spelt out")


def _is_set_in_capitals(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", text)
    return sum(word.isupper() and _is_a_word(word) for word in words) > max(1, len(words) / 4)


def _is_something_else(match: re.Match[str]) -> bool:
    letters, before = match["letters"], match.string[max(0, match.start() - 25) : match.start()]
    is_a_state = letters in listed("us_states") and _AFTER_A_TOWN.search(before)
    return bool(is_a_state or _is_a_word(letters) or _ROMAN.fullmatch(letters) or _BRAND.fullmatch(letters))


def _is_a_word(capitals: str) -> bool:
    word = capitals.lower()
    return word in pronunciations() and zipf(word) >= (_EVERYDAY if len(word) < 4 else _KNOWN)
