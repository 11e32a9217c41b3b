"""Which sentences of a simpler text retell which sentence of its source."""

from collections import defaultdict
from collections.abc import Sequence

from plainfuse.text.lexicon import is_content
from plainfuse.text.ngram_model import NgramModel
from plainfuse.text.tokens import terms

_LIKENESS = 0.35  # the least cosine between a sentence and one that retells part of it


def aligned(sources: Sequence[str], simple: Sequence[str], model: NgramModel) -> dict[int, list[int]]:
    """For each source sentence that is retold, the simple sentences that do it: each goes to the one most like it."""
    if len(sources) == 1:
        return {0: list(range(len(simple)))} if simple else {}
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, sentence in enumerate(sources):
        for word, weight in _vector(sentence, model).items():
            holders[word].append((number, weight))
    found: dict[int, list[int]] = {}
    for at, sentence in enumerate(simple):
        likeness: defaultdict[int, float] = defaultdict(float)
        for word, weight in _vector(sentence, model).items():
            for number, theirs in holders.get(word, ()):
                likeness[number] += weight * theirs
        if likeness and likeness[best := max(sorted(likeness), key=likeness.__getitem__)] >= _LIKENESS:
            found.setdefault(best, []).append(at)
    return found


def _vector(sentence: str, model: NgramModel) -> dict[str, float]:
    return model.tfidf([word for word in terms(sentence) if is_content(word)])
