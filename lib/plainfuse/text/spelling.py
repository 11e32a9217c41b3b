"""Misspelt words, and the choice of "a" or "an"."""

import re

from plainfuse.text.lexicon import pronunciations, zipf
from plainfuse.text.thesaurus import is_word
from plainfuse.text.tokens import Token


def is_misspelt(word: str, lemma: str) -> bool:
    """For a lower-case word. Common misspellings reach a Zipf frequency of about 3."""
    if not (word.isascii() and word.isalpha()) or zipf(word) >= 3.2:
        return False
    return not (is_word(word) or (zipf(word) > 1 and is_word(lemma)) or (zipf(word) > 2.5 and word in pronunciations()))


def article_before(word: str) -> str | None:
    """ "a" or "an", or None where spelling does not settle it, as for numbers and initials."""
    if not word.isalpha() or word.isupper() or word.lower().startswith(("histor", "herb")):
        return None
    if phones := pronunciations().get(word.lower()):
        return "an" if phones[0] in "AEIOU" else "a"
    if re.match("[uheox]", word.lower()):
        return None
    return "an" if word.lower()[0] in "ai" else "a"


def is_wrong_article(article: Token, word: Token) -> bool:
    is_indefinite = article.tag == "DT" and article.lower in ("a", "an")
    return is_indefinite and article_before(word.text) not in (None, article.lower)
