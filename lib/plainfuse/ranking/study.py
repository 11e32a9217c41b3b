"""The fusion paper's experiments on a ranker's features (Schwarzer 2018, section 3.5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainfuse.ranking.fit import Matrix, accuracy, fit
from plainfuse.ranking.pairs import Rating, utility

FOLDS = 5


@dataclass(frozen=True)
class Pairs:
    names: Sequence[str]
    differences: Matrix  # pairs by features
    preferences: Matrix  # pairs by dials
    folds: NDArray[np.int_]  # of each pair's source


def unseen_accuracy(pairs: Pairs, without: str | None = None) -> list[float | None]:
    """At each dial, the share of pairs that a ranker which saw no rating of their source puts in the raters' order."""
    kept = [at for at, name in enumerate(pairs.names) if name != without]
    names, differences = [pairs.names[at] for at in kept], pairs.differences[:, kept]
    right, total = np.zeros((2, pairs.preferences.shape[1]))
    for held in (pairs.folds == fold for fold in range(FOLDS)):
        if held.any() and not held.all():
            ranker = fit(names, differences[~held], pairs.preferences[~held])
            counts = np.count_nonzero(pairs.preferences[held], axis=0)
            right += counts * [share or 0 for share in accuracy(ranker, differences[held], pairs.preferences[held])]
            total += counts
    return [float(some / count) if count else None for some, count in zip(right, total, strict=True)]


def correlations(names: Sequence[str], features: Matrix, ratings: Sequence[Rating]) -> pd.DataFrame:
    """Pearson's r of each feature with each rating, and with their geometric mean."""
    rows = [(each.adequacy, each.simplicity, utility(each, 0.5), each.overall) for each in ratings]
    scales = ["adequacy", "simplicity", "both", "overall"]
    rated = pd.DataFrame(rows, columns=scales, dtype=float).dropna(axis=1, how="all")
    return pd.DataFrame(features, columns=names).join(rated).corr().loc[list(names), rated.columns]
