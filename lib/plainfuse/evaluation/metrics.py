"""The figures that `evaluate` prints: counts for each output, and formulas over their sum."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU

from plainfuse.evaluation.sari import ORDERS, sari, sari_counts
from plainfuse.text import readability

SIGNATURE = "SARI: lower case, 13a, F1 for add, keep and delete, corpus counts. BLEU: sacrebleu, mixed case, 13a."
_BLEU = BLEU(effective_order=True)
_SECTIONS = (6, 10, 14, 17)  # where each part of `counts` but the first begins
_SARI_SHAPE = (3, len(ORDERS), 3)


@dataclass(frozen=True)
class Scores:
    texts: int
    sari: float
    bleu: float
    grade: float
    compression: float  # characters out for each character in
    unchanged: float


def counts(source: str, output: str, references: Sequence[str]) -> NDArray[np.float64]:
    bleu = _BLEU.sentence_score(output, references)
    return np.concatenate(
        [
            [1, output.strip() == source.strip(), len(source), len(output), bleu.sys_len, bleu.ref_len],
            bleu.counts,
            bleu.totals,
            readability.count(output),
            sari_counts(source, output, references).ravel(),
        ]
    )


def scores(summed: NDArray[np.float64]) -> Scores:
    sizes, matched, totals, reading, edits = np.split(summed.astype(int), _SECTIONS)
    texts, unchanged, before, after, words, reference_words = sizes.tolist()
    return Scores(
        texts=texts,
        sari=sari(edits.reshape(_SARI_SHAPE).astype(float)),
        bleu=BLEU.compute_bleu(matched.tolist(), totals.tolist(), words, reference_words, smooth_method="exp").score,
        grade=readability.Counts(*reading.tolist()).grade,
        compression=after / max(before, 1),
        unchanged=unchanged / texts,
    )


def resampled_sari(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row of summed counts; NaN for one of no texts."""
    texts, edits = sums[:, 0], sums[:, _SECTIONS[-1] :]
    return np.array(
        [sari(row.reshape(_SARI_SHAPE)) if size else np.nan for size, row in zip(texts, edits, strict=True)]
    )


def evaluate(sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Scores:
    return scores(np.sum([counts(*row) for row in zip(sources, outputs, references, strict=True)], axis=0))
