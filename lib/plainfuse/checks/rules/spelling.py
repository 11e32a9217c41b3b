"""A candidate has no slip of spelling that the source has not."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise, product

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.lexicon import pronunciations, zipf
from plainfuse.text.spelling import is_misspelt, is_wrong_article
from plainfuse.text.thesaurus import is_word
from plainfuse.text.tokens import Token


def spelling(case: Case) -> Iterator[Finding]:
    had = {token.lower for token in case.source.tokens}
    tokens = case.candidate.tokens
    for token in tokens:
        plain = token.text.islower() or case.candidate.opens_sentence(token)
        if plain and token.lower not in had and (is_misspelt(token.lower, token.lemma) or _is_a_slip(case, token)):
            yield in_text("spelling", f"{token.text} is misspelt", token)
    for new, old in product(case.new, case.lost):  # a real word that is a slip of the pen: "recipes" for "receipts"
        if new.pos != old.pos or min(len(new.lower), len(old.lower)) <= 4 or new.stem in case.stands_for:
            continue
        are_known = 3 < zipf(new.lower) <= zipf(old.lower) + 0.5 and zipf(old.lower) > 3  # the new one is no plainer
        share_a_root = new.stem in old.lower or old.stem in new.lower
        if are_known and not share_a_root and SequenceMatcher(None, new.lower, old.lower).ratio() >= 0.8:
            yield in_text("spelling", f"{new.text} looks like a slip for {old.text}", new)
    for article, word in pairwise(tokens):
        pair = f"{article.lower} {word.lower}"
        if is_wrong_article(article, word) and not re.search(rf"\b{re.escape(pair)}", case.source.text.lower()):
            yield in_text("spelling", f'"{pair}" has the wrong article', article, word)


def _is_a_slip(case: Case, token: Token) -> bool:
    """A misspelling that is common enough to pass for a word, such as "goverment"."""
    listed = token.lower in pronunciations() or is_word(token.lemma)
    return not listed and bool(get_close_matches(token.lower, [old.lower for old in case.lost], cutoff=0.9))
