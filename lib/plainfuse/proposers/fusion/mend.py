"""A parent with its slips put right, and the glossary's replacements made, before it enters the graph."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import pairwise

from plainfuse.proposers.house_style import in_house_style
from plainfuse.settings import Glossary
from plainfuse.text.lexicon import zipf
from plainfuse.text.spelling import is_misspelt, is_wrong_article
from plainfuse.text.surface import Edit, Span, edited, joined, typeset
from plainfuse.text.tokens import Parse


def mended(name: str, parents: Mapping[str, Parse], glossary: Glossary) -> tuple[Span, ...]:
    """The parent of this name, as spans. The source, which is the first parent, takes only the glossary."""
    parent, source = parents[name], next(iter(parents.values()))
    edits = in_house_style(parent, glossary)
    if parent is not source:
        edits += [*_typos(parent, source, parents), *_misspelt_names(parent, source), *_slips(parent, source)]
    spans = edited(parent.text, name, edits)
    return typeset(spans, source.text) if parent is not source and joined(spans).strip() else spans


def _typos(parent: Parse, source: Parse, parents: Mapping[str, Parse]) -> Iterator[Edit]:
    """A word that no dictionary has takes the spelling of a like word in another parent."""
    in_source = {token.lower for token in source.tokens}
    for token in parent.tokens:
        if token.lower not in in_source and len(token.lower) > 3 and is_misspelt(token.lower, token.lemma):
            known = {
                word.lower: (word.text, name)
                for name, other in reversed([*parents.items()])
                for word in other.tokens
                if word.lower in in_source or not is_misspelt(word.lower, word.lemma)
            }
            for match in get_close_matches(token.lower, sorted(known), n=1, cutoff=0.82):
                text, name = known[match]
                yield Edit(token.start, token.end, text if token.text[0].isupper() else text.lower(), name)


def _misspelt_names(parent: Parse, source: Parse) -> Iterator[Edit]:
    """A rare name that is nearly one that it left out is that one. "Austria" and "Australia" are both common."""
    had, has = ({token.text for token in parse.tokens} for parse in (source, parent))
    missing = sorted(name for name in had - has if name.istitle())
    for token in parent.tokens:
        if token.text.istitle() and token.text not in had and len(token.text) > 3 and zipf(token.lower) < 2:
            for name in get_close_matches(token.text, missing, n=1, cutoff=0.8):
                yield Edit(token.start, token.end, name, "source")


def _slips(parent: Parse, source: Parse) -> Iterator[Edit]:
    for first, second in pairwise(parent.tokens):
        if parent.words(first.index, second.index) in source.text:
            continue
        if first.lower == second.lower and first.text.isalpha() and first.lower not in ("had", "that"):
            yield Edit(first.end, second.end, "", "repair")
        elif is_wrong_article(first, second):
            yield Edit(first.start + 1, first.end, "n" if first.lower == "a" else "", "repair")
        elif second.gap and second.text in (",", ".", ";", "?", "!"):
            yield Edit(first.end, second.start, "", "repair")
        elif second.gap not in ("", " ") and not re.search(r"\s\s|\n", source.text):
            yield Edit(first.end, second.start, " ", "repair")
