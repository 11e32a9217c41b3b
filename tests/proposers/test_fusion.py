from itertools import islice

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse.proposers.fusion.fuse import fuse
from plainfuse.proposers.fusion.mend import mended
from plainfuse.proposers.fusion.merge import by_word_and_tag
from plainfuse.proposers.fusion.paths import shortest_paths
from plainfuse.proposers.fusion.word_graph import START, word_graph
from plainfuse.settings import Glossary, Settings
from plainfuse.text.parser import parse
from plainfuse.text.surface import Span, joined


def fused(*texts, **settings):
    parents = dict(zip("abcde", parse(texts), strict=False))
    return {joined(spans): spans for spans in fuse(parents, Settings(fusion=settings))}


@given(st.integers(2, 8), st.floats(0.2, 0.7), st.randoms(use_true_random=False))
def test_paths_are_those_of_networkx_in_cost_order(size, density, chance):
    graph = nx.gnp_random_graph(size, density, seed=chance.randrange(10**6), directed=True)
    for edge in graph.edges.values():
        edge["weight"] = chance.choice([1, 2, chance.uniform(0.1, 3)])
    ours = list(shortest_paths(graph, 0, 1, steps=10**6))
    theirs = list(nx.shortest_simple_paths(graph, 0, 1, "weight")) if nx.has_path(graph, 0, 1) else []
    assert sorted(ours) == sorted(map(tuple, theirs))
    costs = [[nx.path_weight(graph, list(path), "weight") for path in paths] for paths in (ours, theirs)]
    assert costs[0] == pytest.approx(costs[1])


def test_a_rare_name_takes_the_sources_spelling_and_a_common_one_does_not():
    parents = dict(zip(["source", "a"], parse(["Huáscar left Australia.", "Huascarr left Austria."]), strict=True))
    assert joined(mended("a", parents, Glossary())) == "Huáscar left Austria."


def test_the_step_budget_ends_the_search_with_the_best_paths_found():
    graph = nx.complete_graph(14, nx.DiGraph)
    nx.set_edge_attributes(graph, 1, "weight")
    few = list(shortest_paths(graph, 0, 1, steps=50))
    assert 0 < len(few) <= 50
    assert few == list(islice(shortest_paths(graph, 0, 1, steps=10**6), len(few)))


def test_edge_weights_are_the_papers():
    graph = word_graph(parse(["Dogs eat meat", "Dogs often eat meat"]), by_word_and_tag)
    (dogs,) = graph[START]
    # To "often": (2 + 1) / (1/1). To "eat": (2 + 2) / (1/1 + 1/2).
    assert sorted(edge["weight"] for edge in graph[dogs].values()) == pytest.approx([8 / 3, 3])


def test_a_fusion_takes_each_writers_edit_and_says_whose_it_is():
    found = fused(
        "The physician examined the infant.", "The doctor examined the infant.", "The physician examined the baby."
    )
    assert found["The doctor examined the baby."] == (Span("The doctor examined the", "b"), Span(" baby.", "c"))


def test_spacing_quotes_and_case_survive_a_seam():
    found = fused(
        'She stated "don\'t", and it cost $4.50 (approximately).',
        'She said "don\'t". It cost $4.50 (approximately).',
        'She stated "don\'t", and it cost $4.50 (roughly)',
        merge="paper",
    )
    assert 'She said "don\'t". It cost $4.50 (roughly).' in found


def test_matching_syntax_keeps_out_seams_that_the_papers_policy_makes():
    texts = ("The mayor opened the new bridge.", "The new bridge was opened by the mayor.")
    assert "The new bridge." in fused(*texts, merge="paper", min_compression=0)
    assert set(fused(*texts, min_compression=0)) == set(texts)


def test_fusions_outside_the_length_band_are_dropped():
    texts = ("The tall old man slowly painted the wooden fence.", "The man painted the fence.")
    assert texts[1] not in fused(*texts)
    assert texts[1] in fused(*texts, min_compression=0)
