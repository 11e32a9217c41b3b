"""Sentences that make sense only after the one before them."""

from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import terms

_EARLY = 8  # tokens within which a pronoun is taken to point out of its sentence


def leans_back(sentence: str) -> bool:
    """Whether it opens with a connective, or has a pronoun with no name before it."""
    words = [word for word in terms(sentence) if word.isalnum()]
    if not words:
        return False
    if words[0] in word_list("connectives") or "_".join(words[:2]) in word_list("connectives"):
        return True
    if not word_list("pointers").isdisjoint(words[:_EARLY]):
        return True
    for at, word in enumerate(sentence.split()):
        if at and word[0].isupper():
            return False
        if word.lower().strip('.,;:”"') in ("he", "she", "him", "his", "her"):
            return True
    return False
