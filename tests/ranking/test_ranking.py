import numpy as np
import pytest

from plainfuse.ranking.fit import accuracy, fit
from plainfuse.ranking.pairs import Rating, pairs, utility
from plainfuse.ranking.ranker import Ranker
from plainfuse.text.agreement import Ballot, Edits


def test_utility_is_the_weighted_geometric_mean():
    rating = Rating("a", adequacy=4, simplicity=-2)
    assert [utility(rating, dial) for dial in (0, 0.5, 1)] == pytest.approx([0.8, 0.4, 0.2])


def test_overall_scores_teach_only_the_middle_of_the_dial():
    (pair,) = pairs([Rating("a", overall=90), Rating("b", overall=50)], most=9)
    assert pair.preference == pytest.approx((0, 0.2, 0.4, 0.2, 0))


def test_pairs_are_capped_by_a_fixed_sample():
    ratings = [Rating(str(n), overall=10 * n) for n in range(10)]
    assert len(pairs(ratings, 7)) == 7
    assert pairs(ratings, 7) == pairs(ratings, 7)


def test_each_dial_learns_its_own_order():
    differences = np.random.default_rng(0).normal(size=(400, 2)) * [1, 100]
    preferences = np.stack([differences @ [1 - dial, dial / 100] for dial in (0, 0.25, 0.5, 0.75, 1)], axis=1)
    ranker = fit(["a", "b"], differences[:300], preferences[:300])
    assert min(accuracy(ranker, differences[300:], preferences[300:])) > 0.95
    assert max(accuracy(ranker, differences[300:], -preferences[300:])) < 0.05


def test_weights_between_two_dials_are_blended():
    assert Ranker(weights={"a": (0, 4, 0, 0, 0)}).at(0.3) == pytest.approx({"a": 3.2})


def test_votes_are_counted_for_kept_and_added_words():
    ballot = Ballot(["a", "b"], [["a", "x"], ["a", "x", "y"], ["b"], ["z"]])
    assert ballot.edits(["a", "x", "y", "q"])[0] == Edits(1, 0.5, added=3, added_votes=0.25, seconded=1, attested=2)


def test_a_crowd_takes_its_own_weights_or_else_the_general_ones():
    ranker = Ranker(weights={"a": (1,) * 5}, by_crowd={"model": {"a": (2,) * 5}})
    assert [ranker.at(0.5, crowd)["a"] for crowd in ("model", "grammar")] == [2, 1]
