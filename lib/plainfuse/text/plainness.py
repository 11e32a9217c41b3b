"""Whether a text is hard enough to be worth a model's time."""

from plainfuse.text.lexicon import zipf
from plainfuse.text.readability import count, syllables
from plainfuse.text.sentences import sentences
from plainfuse.text.tokens import terms

_LONG = 18  # words of a sentence
_EVERYDAY = 4.6  # the Zipf frequency of a word such as "afternoon"


def hard_words(text: str) -> list[str]:
    """Those of two or more syllables that are rare, or of three or more that are not in everyday use. Names aside."""
    words = (word for at, word in enumerate(text.split()) if word.islower() or not at)
    plain = (term for word in words for term in terms(word) if term.isalpha())
    return [word for word in plain if syllables(word) > 1 and zipf(word) < _EVERYDAY - (syllables(word) == 2)]


def is_plain(text: str, grade: float = 7) -> bool:
    counts = [count(sentence) for sentence in sentences(text)]
    is_short = all(each.words <= _LONG and (each.grade <= grade or each.words < 8) for each in counts)
    return is_short and not hard_words(text)
