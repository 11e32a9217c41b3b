"""A long source and its text as shorter pairs that answer to each other, for a model that learnt from sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from plainfuse.text.lexicon import is_content
from plainfuse.text.sentences import sentence_spans
from plainfuse.text.thesaurus import stem
from plainfuse.text.tokens import terms

_WHOLE = 500  # characters of a source that is read at once
_MOST_SOURCES, _MOST_TEXTS = 3, 6  # sentences that one pair may join
_BAND = 12  # sentences by which the two may drift apart, which keeps the cost linear
_JOINING = 0.4  # what a pair must gain in shared words for each further sentence of the source
Span = tuple[int, int]


@dataclass(frozen=True)
class Part:
    source: Span
    text: Span


def parts(source: str, text: str) -> list[Part]:
    """In order. They cover both sides, so what is lost or added is inside one of them."""
    before, after = sentence_spans(source), sentence_spans(text)
    whole = [Part((0, len(source)), (0, len(text)))]
    if len(source) <= _WHOLE or len(before) < 2 or len(after) < 2:
        return whole
    had, has = _stems(source, before), _stems(text, after)
    best: dict[Span, tuple[float, Span]] = {
        (0, 0): (0.0, (0, 0))
    }  # by sentences used: shared words, and the step before
    for i in range(len(before)):
        middle = i * len(after) // len(before)
        for j in (j for j in range(middle - _BAND, middle + _BAND + 1) if (i, j) in best):
            for to_i in range(i + 1, min(len(before), i + _MOST_SOURCES) + 1):
                for to_j in range(j + 1, min(len(after), j + _MOST_TEXTS) + 1):
                    shared = len(set().union(*had[i:to_i]) & set().union(*has[j:to_j]))
                    total = best[i, j][0] + shared - _JOINING * (to_i - i - 1)
                    best[to_i, to_j] = max(best.get((to_i, to_j), (-1.0, (0, 0))), (total, (i, j)))
    found, end = [], (len(before), len(after))
    while end in best and end != (0, 0):
        start = best[end][1]
        found.append(Part((before[start[0]][0], before[end[0] - 1][1]), (after[start[1]][0], after[end[1] - 1][1])))
        end = start
    return found[::-1] or whole


def _stems(text: str, spans: Sequence[Span]) -> list[set[str]]:
    return [{stem(word) for word in terms(text[start:end]) if is_content(word)} for start, end in spans]
