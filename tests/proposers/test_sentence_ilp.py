import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse.proposers.grammar.forest import Node, Option
from plainfuse.proposers.grammar.rules import Rule
from plainfuse.proposers.grammar.sentence_ilp import Target, best_by_dynamic_programming, best_by_ilp
from plainfuse.proposers.grammar.uses import Use

TARGET = Target(10, 1.3, 0.1, {"delete": 1}, caution=5)


def use(kind, read=0, faults=0):
    return Use(Rule(kind, "", "", 1, 4, 1, 0.25, read, faults), 0, 0, (), 0.25)


def random_forest(chance, depth=2):
    """As in a real forest, the options of a node share children."""
    children = [random_forest(chance, depth - 1) for _ in range(chance.randrange(3) if depth else 0)]
    options = [
        Option(
            use(chance.choice(["split", "delete"]), read=chance.randrange(20)),
            chance.uniform(0.01, 1),
            children=tuple(child for child in children if chance.random() < 0.8),
            words=chance.randrange(9),
            syllables=chance.randrange(15),
        )
        for _ in range(chance.randint(1, 3))
    ]
    return Node(0, 0, tuple(options))


def every_value(node):
    return [TARGET.value(o) + sum(below) for o in node.options for below in product(*map(every_value, o.children))]


@given(st.randoms(use_true_random=False))
def test_highs_and_dynamic_programming_find_the_k_best_of_brute_force(chance):
    root = random_forest(chance)
    expected = sorted(every_value(root), reverse=True)[:3]
    for found in (best_by_ilp(root, TARGET.value, 3, 10_000), best_by_dynamic_programming(root, TARGET.value, 3)):
        assert [sum(map(TARGET.value, derivation)) for derivation in found] == pytest.approx(expected, abs=1e-5)


def test_the_objective_is_the_papers_less_the_price_of_doubt():
    split = Option(use("split", read=52, faults=1), 0.25, words=2, syllables=3)
    papers = math.log(0.25) + 0.1 * ((10 - 2) + (1.3 * 2 - 3))
    assert TARGET.value(split) == pytest.approx(papers - 5 * 1.2 / 60)
