"""The abbreviations that a text explains."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plainfuse.text.lexicon import is_content

_NAMED = r"""["“‘']?(?P<short>[A-Z][A-Za-z&\d-]{0,8}[A-Z\d])s?\b["”’']?"""  # "HMRC", "R&D", "FedRAMP"
_AFTER_ITS_WORDS = (
    re.compile(rf"""(?<=\w)["”’']?,? ?[(\[](?:the |an? |or |hereinafter )*{_NAMED} ?[)\],;]"""),
    re.compile(rf"(?:,? \b(?:known as|called|referred to as|abbreviated(?: as| to)?)|, or) (?:the |an? )?{_NAMED}"),
)
_SAID_TO_MEAN = re.compile(rf"(?<!\w){_NAMED} (?:means|stands for|refers to|is short for|is an abbreviation)\b")
# Its words follow in brackets, after a colon or a dash, or in the next cell of a table.
_BEFORE_ITS_WORDS = re.compile(
    rf"(?<!\w){_NAMED}(?: ?[(:=–—\n]| -) ?(?=(?:[Tt]he )?(?P<words>[^\n)]{{1,120}})(?P<bracket>\))?)"
)
_WORD = re.compile(r"[\w'’-]+")
_FURTHEST = 150  # characters before an abbreviation in which its words are sought


class Abbreviation(NamedTuple):
    short: str
    long: str  # empty where it is not plain which words it stands for


def explained_in(text: str) -> Iterator[Abbreviation]:
    for pattern in _AFTER_ITS_WORDS:
        for match in pattern.finditer(text):
            before = text[max(0, match.start() - _FURTHEST) : match.start()]
            yield Abbreviation(match["short"], _long_form(match["short"], before))
    for match in _SAID_TO_MEAN.finditer(text):
        yield Abbreviation(match["short"], "")
    for match in _BEFORE_ITS_WORDS.finditer(text):
        if _could_stand_for(match["short"], match["words"]):
            yield Abbreviation(match["short"], match["words"] if match["bracket"] else "")


def _long_form(short: str, before: str) -> str:
    """The fewest last words that it could stand for, and whose initials give most of its letters."""
    letters = _letters(short)
    last_words = list(_WORD.finditer(before))[-2 * len(short) :]
    for first in reversed(last_words):
        words = before[first.start() :]
        initials = {word[0] for word in re.findall(r"\w+", words.lower())}
        is_mostly_initials = 2 * sum(letter in initials for letter in letters) > len(letters)
        if is_mostly_initials and is_content(first[0].lower()) and _could_stand_for(short, words):
            return words
    return ""


def _could_stand_for(short: str, words: str) -> bool:
    """The test of Schwartz and Hearst (2003): the first letter opens the words, and the others follow in order."""
    first, *others = _letters(short)
    unread = iter(words.lower())  # `in` reads on from where it last stopped
    return not words.startswith(short) and next(unread) == first and all(letter in unread for letter in others)


def _letters(short: str) -> list[str]:
    return [letter for letter in short.lower() if letter.isalnum()]
