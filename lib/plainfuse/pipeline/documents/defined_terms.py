"""The terms and abbreviations that a document defines."""

import re
from collections.abc import Iterable, Iterator

from plainfuse.formats import Piece
from plainfuse.text.abbreviations import explained_in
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
# An entry of a list of terms, which opens with the term.
_ENTRY = re.compile(rf"{_ARTICLE}((?:[\w-]+ ){{0,3}}?[\w-]+)(?::| [–—-] |—| (?:is|are) (?:an?|any|the) )")
_LIST_OF_TERMS = re.compile(r"\b(?:definitions?|glossary|interpretation|(?:key|defined) terms|terms used)\b", re.I)
_OPENS_A_MEANING = re.compile(r"(?::| [–—-]| is| are) (?:an?|any|the) ")
_WORD = re.compile(r"[\w'’-]+")


class DefinedTerms:
    """Found by a table of first words, so that a text costs no more for there being many terms."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._by_first_word: dict[str, list[re.Pattern[str]]] = {}
        terms = {term for piece in pieces for term in _defined_in(piece)}
        for term in sorted(terms, key=lambda term: (-len(term), term)):
            spelt = re.escape(term if term[-2:].lower() == "ss" or term.isupper() else term.removesuffix("s"))
            pattern = re.compile(rf"{spelt}(?:e?s)?(?![\w-])", 0 if term.isupper() else re.IGNORECASE)
            self._by_first_word.setdefault(_key(_WORD.findall(term)[0]), []).append(pattern)

    def used_in(self, text: str) -> Iterator[str]:
        """As the text spells them."""
        if not self._by_first_word:
            return
        for word in _WORD.finditer(text):
            uses = (pattern.match(text, word.start()) for pattern in self._by_first_word.get(_key(word.group()), ()))
            if use := next(filter(None, uses), None):
                yield use.group()


def _key(word: str) -> str:
    return re.split("['’]", word.lower())[0].rstrip("es")


def _defined_in(piece: Piece) -> Iterator[str]:
    in_words = (found[1].strip() for pattern in _DEFINITIONS for found in pattern.finditer(piece.text))
    for term in (*in_words, *_by_its_layout(piece)):
        term = re.sub(f"^{_ARTICLE}", "", term)
        words = _WORD.findall(term.lower())
        if 0 < len(words) <= 6 and is_content(words[0]) and is_content(words[-1]):
            yield term
    for abbreviation in explained_in(piece.text):
        yield from filter(None, abbreviation)


def _by_its_layout(piece: Piece) -> Iterator[str]:
    """A term under a heading such as "Definitions", or one that is emphasised or linked just before its meaning."""
    is_listed = _LIST_OF_TERMS.search(piece.heading)
    if entry := _ENTRY.match(piece.text):
        is_set_off = any(phrase.rstrip(":").endswith(entry[1]) for phrase in piece.kept[:1])
        if is_listed or (is_set_off and _OPENS_A_MEANING.match(piece.text, entry.end(1))):
            yield entry[1]
    elif is_listed and piece.kind == "label":
        yield piece.text
