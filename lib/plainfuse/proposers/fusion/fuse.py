"""From parents to fused text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, pairwise

import networkx as nx

from plainfuse.proposers.fusion.merge import merge_policy
from plainfuse.proposers.fusion.paths import Path, shortest_paths
from plainfuse.proposers.fusion.word_graph import END, START, word_graph
from plainfuse.proposers.protocol import Brief, Proposal
from plainfuse.settings import Settings
from plainfuse.text.surface import Span, typeset
from plainfuse.text.tokens import Parse, Token, terms


def fusions(briefs: Sequence[Brief], settings: Settings) -> list[Iterator[Proposal]]:
    return [(Proposal(spans, "fusion") for spans in fuse(each.parents, settings, each.merit)) for each in briefs]


def fuse(
    parents: Mapping[str, Parse], settings: Settings, merit: Callable[[list[str]], float] | None = None
) -> Iterator[tuple[Span, ...]]:
    """The paths through the named parents, the source first, that pass the paper's length filter.

    They come by the falling `merit` of their terms, and then shortest first. Only those that are taken are typeset.
    """
    names, parses = list(parents), list(parents.values())
    graph, limits = word_graph(parses, merge_policy(settings)), settings.fusion
    tokens = {node: _token(graph, node, parses) for node in graph if node not in (START, END)}
    content = {node for node, token in tokens.items() if token.is_content}
    words = {node: terms(token.text) for node, token in tokens.items()}
    source_length = max(1, parses[0].content_lemmas.total())
    paths = [
        path
        for path in islice(shortest_paths(graph, START, END, limits.steps), limits.paths)
        if limits.min_compression <= len(content.intersection(path)) / source_length <= limits.max_compression
    ]
    if merit:
        paths.sort(key=lambda path: -merit([word for node in path[1:-1] for word in words[node]]))
    for path in paths:
        yield typeset(path_spans(graph, path, names, parses), parses[0].text)


def _token(graph: nx.DiGraph, node: int, parses: Sequence[Parse]) -> Token:
    parent, index = next(iter(graph.nodes[node]["places"].items()))
    return parses[parent].tokens[index]


def path_spans(graph: nx.DiGraph, path: Path, names: Sequence[str], parses: Sequence[Parse]) -> list[Span]:
    """The path as the fewest stretches of its parents.

    Each word is copied, with the space before it, from a parent in which it follows the same word as here.
    That is what keeps case and spacing right at a seam.
    """
    runs: list[tuple[list[int], int, int]] = []  # the parents that have the whole run, its first and last node
    for before, node in pairwise(path[:-1]):
        owners = graph[before][node]["parents"]
        if runs and (still := [parent for parent in runs[-1][0] if parent in owners]):
            runs[-1] = (still, runs[-1][1], node)
        else:
            runs.append((owners, node, node))
    spans = []
    for owners, first_node, last_node in runs:
        parent = owners[0]
        first = parses[parent].tokens[graph.nodes[first_node]["places"][parent]]
        last = parses[parent].tokens[graph.nodes[last_node]["places"][parent]]
        spans.append(Span(first.gap + parses[parent].text[first.start : last.end], names[parent]))
    return spans
