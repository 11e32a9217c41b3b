"""Long words that few readers have met, and that the text does not explain."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from plainfuse.pipeline.audit.terms import is_explained
from plainfuse.pipeline.audit.wording import Remark, Wording, listed
from plainfuse.text.lexicon import zipf
from plainfuse.text.readability import syllables

_WORD = re.compile(r"(?<![\w'/.@-])[A-Za-z][a-z]{6,30}(?![\w'@-])")
_RARE = 2.7  # Zipf frequency: one use in two million words
_FAMILIAR = 3.0  # of the root from which a reader can tell what a rare word means
_SYLLABLES = 3
_SHORTEST_ROOT = 4  # letters


def rare_words(wordings: Sequence[Wording]) -> Iterator[tuple[int, Remark]]:
    """Each use, with its wording's number. A word that is explained anywhere is passed over everywhere."""
    uses = [
        (number, match, match[0].lower())
        for number, wording in enumerate(wordings)
        for match in _WORD.finditer(wording.own)
        if _is_rare(match[0].lower())
    ]
    explained = {word for number, match, word in uses if is_explained(wordings[number], *match.span())}
    for number, match, word in uses:
        if word not in explained and match[0].islower():  # with a capital, it may be a name
            yield number, Remark("rare_word", *match.span(), word, f"“{word}” is a rare word; explain or replace it")


@lru_cache(maxsize=100_000)
def _is_rare(word: str) -> bool:
    if zipf(word) >= _RARE or syllables(word) < _SYLLABLES or _is_familiar(word):
        return False
    halves = ((word[:at], word[at:]) for at in range(_SHORTEST_ROOT, len(word) - _SHORTEST_ROOT + 1))
    return not any(zipf(first) >= _FAMILIAR and _is_familiar(second) for first, second in halves)  # "wildflower"


def _is_familiar(word: str) -> bool:
    return any(zipf(root) >= _FAMILIAR for root in _roots(word))


def _roots(word: str) -> Iterator[str]:
    """What may be left without a beginning or an ending whose sense is plain: "resubmitted" gives "submit"."""
    rests = [word.removeprefix(each) for each in listed("plain_beginnings") if word.startswith(each)]
    for rest in (word, *rests):
        stems = [rest.removesuffix(each) for each in listed("plain_endings") if rest.endswith(each)]
        roots = [rest]
        for stem in stems:
            with_y, undoubled = re.sub("i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem)
            roots += [stem, f"{stem}e", with_y, undoubled]
        yield from (root for root in roots if len(root) >= _SHORTEST_ROOT)
