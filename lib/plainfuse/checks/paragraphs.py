"""A long source and its text as shorter pairs that answer to each other, for a model that learnt from sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from plainfuse.text.lexicon import is_content
from plainfuse.text.sentences import sentence_spans
from plainfuse.text.thesaurus import stem
from plainfuse.text.tokens import terms

_WHOLE = 500  # characters of a source that is read at once
_MOST_SOURCES, _MOST_TEXTS = 3, 6  # sentences that one pair may join
_BAND = 12  # sentences by which the two may drift apart, which keeps the cost linear
_JOINING = 0.4  # what a pair must gain in shared words for each further sentence of the source
Span = tuple[int, int]
Cut = tuple[int, int]  # how many sentences of the source, and of the text, come before it


@dataclass(frozen=True)
class Part:
    source: Span
    text: Span

    def of(self, source: str, text: str) -> tuple[str, str]:
        return source[slice(*self.source)], text[slice(*self.text)]


def parts(source: str, text: str) -> list[Part]:
    """In order. They cover both sides, so what is lost or added is inside one of them."""
    before, after = sentence_spans(source), sentence_spans(text)
    whole = [Part((0, len(source)), (0, len(text)))]
    if len(source) <= _WHOLE or len(before) < 2 or len(after) < 2:
        return whole
    found = []
    for (i, j), (to_i, to_j) in pairwise(_best_cuts(_stems(source, before), _stems(text, after))):
        found.append(Part(source=(before[i][0], before[to_i - 1][1]), text=(after[j][0], after[to_j - 1][1])))
    return found or whole


def _best_cuts(had: Sequence[set[str]], has: Sequence[set[str]]) -> list[Cut]:
    """Those between which the sides share most stems, with both ends. The last alone, if no cuts lead to it."""
    first, last = (0, 0), (len(had), len(has))
    best: dict[Cut, tuple[float, Cut]] = {first: (0.0, first)}  # the best total up to a cut, and the cut before it
    for i in range(len(had)):
        middle = i * len(has) // len(had)
        reached = [j for j in range(middle - _BAND, middle + _BAND + 1) if (i, j) in best]
        for j in reached:
            for to_i in range(i + 1, min(len(had), i + _MOST_SOURCES) + 1):
                for to_j in range(j + 1, min(len(has), j + _MOST_TEXTS) + 1):
                    shared = len(set().union(*had[i:to_i]) & set().union(*has[j:to_j]))
                    total = best[i, j][0] + shared - _JOINING * (to_i - i - 1)
                    best[to_i, to_j] = max(best.get((to_i, to_j), (-1.0, first)), (total, (i, j)))
    cuts = [last]
    while cuts[-1] in best and cuts[-1] != first:
        cuts.append(best[cuts[-1]][1])
    return cuts[::-1]


def _stems(text: str, spans: Sequence[Span]) -> list[set[str]]:
    return [{stem(word) for word in terms(text[start:end]) if is_content(word)} for start, end in spans]
