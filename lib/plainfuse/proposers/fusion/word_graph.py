"""The word graph of Schwarzer (2018, section 3.4), after Filippova (2010)."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

import networkx as nx

from plainfuse.proposers.fusion.merge import MergePolicy
from plainfuse.text.tokens import Parse

START, END = 0, 1


def word_graph(parents: Sequence[Parse], policy: MergePolicy) -> nx.DiGraph:
    """A graph in which every parent is a path from START to END.

    A node's `places` maps each parent that has it to the token's index there. An edge has a `weight`, and the
    `parents` in which its two words are neighbours.
    """
    places: list[dict[int, int]] = [{}, {}]
    words = [("", *(token.lower for token in parent.tokens), "") for parent in parents]
    nodes_by_key: defaultdict[Hashable, list[int]] = defaultdict(list)
    edges: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def shared_context(node: int, parent: int, index: int) -> int:
        left, right = words[parent][index], words[parent][index + 2]
        return sum((words[p][i] == left) + (words[p][i + 2] == right) for p, i in places[node].items())

    for number, parent in enumerate(parents):
        places[START][number], places[END][number] = -1, len(parent.tokens)
        path = [START]
        for token, key in zip(parent.tokens, policy(parent, parents[0]), strict=True):
            # A stopword needs a neighbour in common; a content word takes the node with the most.
            node, most = None, -1 if token.is_content else 0
            for known in nodes_by_key[key]:
                if number not in places[known] and (shared := shared_context(known, number, token.index)) > most:
                    node, most = known, shared
            if node is None:
                node = len(places)
                places.append({})
                nodes_by_key[key].append(node)
            places[node][number] = token.index
            path.append(node)
        for edge in pairwise([*path, END]):
            edges[edge].append(number)

    graph = nx.DiGraph()
    graph.add_nodes_from((node, {"places": where}) for node, where in enumerate(places))
    graph.add_edges_from(
        (left, right, {"weight": _weight(places[left], places[right]), "parents": numbers})
        for (left, right), numbers in edges.items()
    )
    return graph


def _weight(left: dict[int, int], right: dict[int, int]) -> float:
    """(freq(i) + freq(j)) / sum over parents of 1 / (pos(j) - pos(i)), where j follows i.

    The paper prints the difference of positions with its sign reversed.
    """
    closeness = sum(1 / (right[p] - index) for p, index in left.items() if right.get(p, index) > index)
    return (len(left) + len(right)) / closeness
