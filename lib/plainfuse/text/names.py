"""The words of a text that are names."""

from functools import lru_cache

from plainfuse.text import thesaurus
from plainfuse.text.lexicon import zipf
from plainfuse.text.tokens import Parse, Token


@lru_cache(maxsize=256)
def name_words(parse: Parse) -> tuple[Token, ...]:
    """Words with a capital. The first of a sentence counts only if it is no everyday word."""
    return tuple(token for token in parse.tokens if token.text[0].isupper() and _is_a_name(parse, token))


def _is_a_name(parse: Parse, token: Token) -> bool:
    is_initials = token.text.isupper() and len(token.text) > 1
    if not (token.is_content or is_initials):
        return False
    if parse.opens_sentence(token):
        return token.pos == "PROPN" and (token.dep == "compound" or not _is_everyday(token))
    return True


def _is_everyday(token: Token) -> bool:
    return zipf(token.lower) > 3.5 and len(thesaurus.synonyms(token.lemma)) > 3
