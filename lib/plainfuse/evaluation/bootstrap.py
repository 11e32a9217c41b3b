"""Intervals and paired tests by the Poisson bootstrap, whose resamples are sums, and so can be added up in parts."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1_000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # of the 95% interval
    high: float
    p: float  # two-sided, for a true value of 0


def resampled(sources: Iterable[str], counts: Sequence[Sequence[float]] | NDArray) -> NDArray[np.float64]:
    """Row 0 is the plain sum. A source weighs the same in any system's resample, which is what pairs them."""
    digests = (hashlib.sha256(source.encode(errors="replace")).digest() for source in sources)
    seeds = (int.from_bytes(digest[:8], "big") for digest in digests)
    weights = np.array([np.append(1, np.random.default_rng(seed).poisson(1, RESAMPLES)) for seed in seeds], dtype=float)
    return weights.T @ np.asarray(counts, dtype=float)


def estimate(figures: Sequence[float] | NDArray) -> Estimate:
    """From a figure for each row of `resampled`, or NaN where a resample drew nothing."""
    value, draws = figures[0], np.asarray(figures[1:])
    draws = draws[~np.isnan(draws)]
    low, high = np.percentile(draws, [2.5, 97.5])
    beyond = min(np.sum(draws <= 0), np.sum(draws >= 0))
    return Estimate(float(value), float(low), float(high), float(min(1, 2 * (beyond + 1) / (len(draws) + 1))))
