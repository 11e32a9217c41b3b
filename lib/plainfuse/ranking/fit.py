"""The linear RankSVM (Herbrich et al. 1999): a classifier on the differences between two candidates' features."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import LinearSVC

from plainfuse.errors import InputError
from plainfuse.ranking.ranker import DIALS, Ranker

Matrix = NDArray[np.float64]
_COST = 0.01


def fit(
    names: Sequence[str], differences: Matrix, preferences: Matrix, signs: Mapping[str, int] | None = None
) -> Ranker:
    """`differences` is pairs by features and `preferences` is pairs by dials. A weight is 0 or has its `signs`.

    Scores at each dial are scaled to a like spread, so that blending two dials' weights favours neither. A dial
    that no pair speaks of takes the weights of the nearest that one does.
    """
    scale = np.sqrt(np.mean(differences**2, axis=0)) if len(differences) else np.ones(len(names))
    scale[scale == 0] = 1
    standard = differences / scale
    fitted, wanted = {}, np.array([(signs or {}).get(name, 0) for name in names])
    for dial, preference in zip(DIALS, preferences.T, strict=True):
        if (speaks := preference != 0).any():
            weights = _with_signs(standard[speaks], preference[speaks], wanted)
            spread = np.sqrt(np.mean((standard @ weights) ** 2)) or 1
            fitted[dial] = weights / spread / scale
    if not fitted:
        raise InputError("the ratings prefer no text to another: rate at least two different texts for a source")
    rows = np.array([fitted[min(fitted, key=lambda known: abs(known - dial))] for dial in DIALS])
    return Ranker(weights={name: tuple(column.round(6)) for name, column in zip(names, rows.T, strict=True)})


def _with_signs(differences: Matrix, preference: Matrix, signs: Matrix) -> Matrix:
    """Features that overlap can take any sign between them. The one that is most wrong is left out, until none is."""
    used = np.ones(len(signs))
    while True:
        weights = _separate(differences * used, preference)
        agreement = weights * signs
        if agreement.min() >= 0:
            return weights
        used[agreement.argmin()] = 0


def _separate(differences: Matrix, preference: Matrix) -> Matrix:
    better_first = differences * np.sign(preference)[:, None]
    weight = np.abs(preference) / np.abs(preference).mean()
    svm = LinearSVC(C=_COST, fit_intercept=False, dual=False)
    svm.fit(np.vstack([better_first, -better_first]), np.repeat([1, -1], len(weight)), np.tile(weight, 2))
    return np.asarray(svm.coef_[0])


def accuracy(ranker: Ranker, differences: Matrix, preferences: Matrix) -> list[float | None]:
    """At each dial, the share of pairs put in the raters' order. A tie of scores counts half."""
    found = []
    for dial, preference in zip(DIALS, preferences.T, strict=True):
        agreement = np.sign(differences @ np.array(list(ranker.at(dial).values()))) * np.sign(preference)
        found.append(float(np.mean(agreement[preference != 0] + 1) / 2) if preference.any() else None)
    return found
