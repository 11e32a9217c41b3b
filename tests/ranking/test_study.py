import numpy as np
import pytest

from plainfuse.ranking.pairs import Rating
from plainfuse.ranking.study import Pairs, correlations, unseen_accuracy


def test_ablation_finds_the_feature_that_matters():
    differences = np.random.default_rng(0).normal(size=(300, 2))
    pairs = Pairs(["good", "noise"], differences, np.repeat(differences[:, :1], 5, axis=1), np.arange(300) % 5)
    assert unseen_accuracy(pairs, without="noise")[2] == 1 and unseen_accuracy(pairs, without="good")[2] < 0.6


def test_correlations():
    ratings = [Rating("", "rewrite", adequacy, 3 - adequacy) for adequacy in (1, 2, 4)]
    table = correlations(["x"], np.array([[10.0], [20], [40]]), ratings)
    assert table.loc["x", ["adequacy", "simplicity"]].tolist() == pytest.approx([1, -1]) and "overall" not in table
