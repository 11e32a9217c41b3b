"""Text that is not an English sentence, and so is left as it is."""

import re

from plainfuse.text.lexicon import is_content, zipf
from plainfuse.text.surface import FINAL_STOP

_CODE = re.compile(
    r"^\s*(?:```|[$>] \w|#include|(?:def|function) \w+\(|import [\w.]+$|from [\w.]+ import|SELECT .* FROM )"
    r"|[{}]\s*$|\w\(.*\);\s*$|\w ?(?:==|!=|:=|=>|\+=) ?\w|^\s*[\w.]+ = \S|</\w+>"
)
_WORD = re.compile(r"[^\W\d_]+")
_LANGUAGES = ("fr", "es", "de", "it", "pt", "nl", "pl")


def not_prose(text: str) -> str | None:
    """The status of a source that is not to be simplified."""
    words = _WORD.findall(text)
    if _CODE.search(text):
        return "code"
    if sum(map(len, words)) < 0.4 * len("".join(text.split())) and all(is_content(word.lower()) for word in words):
        return "numbers"
    if is_foreign(text):
        return "not_english"
    titled = all(word[0].isupper() or not is_content(word) for word in words) and len(words) <= 14
    if text.startswith("#") or (not FINAL_STOP.search(text) and (titled or len(words) <= 4)):
        return "heading"
    return None


def is_foreign(text: str) -> bool:
    """By the words' frequencies in English and in other languages. Names say nothing, so most are left out."""
    words = _WORD.findall(text)
    letters = "".join(words)
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 2:  # past the Latin alphabets
        return True
    plain = [word.lower() for at, word in enumerate(words) if word.islower() or not at]
    if len(plain) < 3:
        return False
    english = sum(map(zipf, plain)) / len(plain)
    if english > 4.6 and sum(not is_content(word) and len(word) > 1 for word in plain) > len(plain) / 4:
        return False
    elsewhere = (sum(zipf(word, language) for word in plain) / len(plain) for language in _LANGUAGES)
    return english < 2 or any(mean > english + 0.5 for mean in elsewhere)
