"""The terms and abbreviations that a document defines."""

import re
from collections.abc import Iterable, Iterator

from plainfuse.text.lexicon import is_content

_QUOTED = r"""["“‘']([^\W\d][^"“”‘’'.;:()]{1,58}?)[,.]?["”’']"""
_MEANS = r"(?:(?:shall |will )?means?\b(?! that)|(?:is|are) defined as|refers? to|has the (?:same )?meaning)"
_NAMING = r"(?:referred to (?:\w+ )?as|known as|called|hereinafter|hereafter|[Tt]he term)"
_ARTICLE = r"(?:(?:[Tt]he|[Aa]n?|this) )?"
_DEFINITIONS = (
    re.compile(rf"{_QUOTED},? (?:\([^()]*\) )?(?:{_MEANS}|includes|is an?\b)"),
    re.compile(rf"\((?:[a-z]+,? ){{0,3}}{_QUOTED}\)"),
    re.compile(rf"\b{_NAMING},? {_ARTICLE}{_QUOTED}"),
    re.compile(rf"\b{_NAMING} {_ARTICLE}((?:[\w-]+ ){{0,3}}[\w-]+)[,.;)]"),
    re.compile(
        rf"(?:^|, ){_ARTICLE}((?:[\w-]+ ){{0,3}}[\w-]+) (?:shall mean|means(?! that| of)|(?:is|are) defined as) "
    ),
)
_IN_BRACKETS = re.compile(r"""\(["“]?([A-Z][A-Za-z&\d-]{0,8}[A-Z\d])s?["”]?\)""")
_BEFORE_BRACKETS = re.compile(r"\b([A-Z][A-Za-z&\d-]{0,8}[A-Z\d])s? \(([^()]{5,100})\)")
_WORD = re.compile(r"[\w'’-]+")


class DefinedTerms:
    """Found by a table of first words, so that a text costs no more for there being many terms."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[re.Pattern[str]]] = {}
        for term in sorted({term for text in texts for term in _defined_in(text)}, key=lambda term: (-len(term), term)):
            spelt = re.escape(term if term[-2:].lower() == "ss" or term.isupper() else term.removesuffix("s"))
            pattern = re.compile(rf"{spelt}(?:e?s)?(?![\w-])", 0 if term.isupper() else re.IGNORECASE)
            self._by_first_word.setdefault(_key(_WORD.findall(term)[0]), []).append(pattern)

    def used_in(self, text: str) -> Iterator[str]:
        """As the text spells them."""
        for word in _WORD.finditer(text) if self._by_first_word else ():
            uses = (pattern.match(text, word.start()) for pattern in self._by_first_word.get(_key(word.group()), ()))
            if use := next(filter(None, uses), None):
                yield use.group()


def _key(word: str) -> str:
    return re.split("['’]", word.lower())[0].rstrip("es")


def _defined_in(text: str) -> Iterator[str]:
    for term in (found[1].strip() for pattern in _DEFINITIONS for found in pattern.finditer(text)):
        term = re.sub(f"^{_ARTICLE}", "", term)
        words = _WORD.findall(term.lower())
        if 0 < len(words) <= 6 and is_content(words[0]) and is_content(words[-1]):
            yield term
    for found in _IN_BRACKETS.finditer(text):
        yield found[1]
        before = list(_WORD.finditer(text, max(0, found.start() - 150), found.start()))
        starts = (word.start() for word in before[: -2 * len(found[1]) - 1 : -1])
        longer = (text[start : found.start()].strip() for start in starts)
        if long_form := next((words for words in longer if _abbreviates(found[1], words)), None):
            yield long_form
    for found in _BEFORE_BRACKETS.finditer(text):
        if _abbreviates(found[1], found[2]):
            yield from found.groups()


def _abbreviates(short: str, words: str) -> bool:
    """Its letters stand in the words in order, and the first opens them (Schwartz and Hearst 2003)."""
    letters, rest = [letter for letter in short.lower() if letter.isalnum()], iter(words.lower())
    initials = {word[0] for word in re.findall(r"\w+", words.lower())}
    is_mostly_initials = 2 * sum(letter in initials for letter in letters) > len(letters)
    opens = words[0].lower() == letters[0] and is_content(words.split()[0].lower())
    return opens and is_mostly_initials and all(letter in rest for letter in letters)
