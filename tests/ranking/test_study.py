import numpy as np
import pytest

from plainfuse.evaluation.bootstrap import estimate, resampled
from plainfuse.evaluation.by_ratings import rated_counts
from plainfuse.ranking.pairs import Rating
from plainfuse.ranking.study import Pairs, correlations, unseen_accuracy


def test_the_bootstrap_adds_up_in_parts_and_its_interval_is_the_textbooks():
    values = np.random.default_rng(0).normal(0.1, 1, 400)
    sources, counts = list(map(str, range(400))), np.column_stack([np.ones(400), values])
    sums = resampled(sources[:150], counts[:150]) + resampled(sources[150:], counts[150:])
    assert sums == pytest.approx(resampled(sources, counts))
    found, error = estimate(sums[:, 1] / sums[:, 0]), values.std() / 20
    assert [found.low, found.high] == pytest.approx([found.value - 1.96 * error, found.value + 1.96 * error], abs=0.015)
    assert found.p > 0.05 and estimate(sums[:, 1] / sums[:, 0] + 0.2).p < 0.01


def test_the_oracles_bounds():
    ratings = [Rating("a", "rewrite", 4, 1), Rating("b", "fusion", 4, 2), Rating("c", "rewrite", 1, -1)]
    assert rated_counts("s", "s", ratings, 0.5) == [1, 5, 0, 4, 2, 4, 1, 1, -1]
    assert not any(rated_counts("s", "unrated", ratings, 0.5))


def test_ablation_finds_the_feature_that_matters():
    differences = np.random.default_rng(0).normal(size=(300, 2))
    pairs = Pairs(["good", "noise"], differences, np.repeat(differences[:, :1], 5, axis=1), np.arange(300) % 5)
    assert unseen_accuracy(pairs, without="noise")[2] == 1 and unseen_accuracy(pairs, without="good")[2] < 0.6


def test_correlations():
    ratings = [Rating("", "rewrite", adequacy, 3 - adequacy) for adequacy in (1, 2, 4)]
    table = correlations(["x"], np.array([[10.0], [20], [40]]), ratings)
    assert table.loc["x", ["adequacy", "simplicity"]].tolist() == pytest.approx([1, -1]) and "overall" not in table
