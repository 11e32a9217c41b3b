"""SARI (Xu et al. 2016) as reported since EASSE (Alva-Manchego et al. 2019).

Text is lower-cased and 13a-tokenised, counts are summed over the corpus, and add, keep and delete each use F1.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from plainfuse.text.tokens import ORDERS, ngrams

Counts = NDArray[np.float64]  # operation (add, keep, delete) x order x (correct, in the output, in the references)

_tokenise = Tokenizer13a()


def sari_counts(source: str, output: str, references: Sequence[str]) -> Counts:
    before, after, *wanted = (_tokenise(text.lower()).split() for text in (source, output, *references))
    counts = np.zeros((3, len(ORDERS), 3))
    for column, order in enumerate(ORDERS):
        had, has = ngrams(before, order), ngrams(after, order)
        votes: Counter[tuple[str, ...]] = Counter()
        for reference in wanted:
            votes.update(ngrams(reference, order))
        added, should_add = has.keys() - had.keys(), votes.keys() - had.keys()
        counts[0, column] = len(added & should_add), len(added), len(should_add)
        had, has = (Counter({gram: n * len(wanted) for gram, n in side.items()}) for side in (had, has))
        for row, (done, should) in enumerate([(had & has, had & votes), (had - has, had - votes)], start=1):
            counts[row, column] = (done & should).total(), done.total(), should.total()
    return counts


def sari(counts: Counts) -> float:
    """The score, 0 to 100, of one sentence's counts or of their sum."""
    correct, done, should = np.moveaxis(counts, -1, 0)
    return float(100 * np.mean(2 * correct / np.maximum(done + should, 1e-9)))
