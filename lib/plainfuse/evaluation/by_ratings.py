"""Outputs as people rated them, beside the bounds of any choice (Schwarzer 2018, chapter 4)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plainfuse.ranking.pairs import Rating, utility, with_source

CHOICES = ("output", "oracle", "rewrites_oracle", "worst")
SCALES = ("adequacy", "simplicity")


def rated_counts(source: str, output: str, ratings: Sequence[Rating], dial: float) -> list[float]:
    """1, and the two ratings of each of the CHOICES; or all 0, if the output is not rated."""
    rated = [each for each in with_source(source, ratings) if utility(each, dial) is not None]
    chosen = next((each for each in rated if each.text == output), None)
    if len(rated) < 2 or not chosen:
        return [0.0] * (1 + len(CHOICES) * len(SCALES))
    order = sorted(rated, key=lambda each: -(utility(each, dial) or 0))
    by_hand = next(each for each in order if each.origin in ("source", "rewrite"))
    return [1.0, *(getattr(each, scale) for each in (chosen, order[0], by_hand, order[-1]) for scale in SCALES)]


def rated_means(sums: NDArray[np.float64]) -> dict[str, dict[str, NDArray[np.float64]]]:
    """For each choice and scale, its mean in each resample."""
    texts, totals = sums[:, :1], sums[:, 1:]
    means = iter((totals / np.where(texts, texts, np.nan)).T)
    return {choice: {scale: next(means) for scale in SCALES} for choice in CHOICES}
