"""The shortest simple paths of a graph, in order."""

from collections.abc import Iterator
from heapq import heappop, heappush

import networkx as nx

Path = tuple[int, ...]


def shortest_paths(graph: nx.DiGraph, start: int, end: int, steps: int) -> Iterator[Path]:
    """Simple paths by rising weight, until there are no more or `steps` nodes have been visited.

    Best-first search on the exact distance to the end. An edge costs only its detour, what it adds to the best
    way on, so a path follows free edges with no heap work and queues the turnings that it passes. Nodes are
    small whole numbers, and those visited are a bit set.
    """
    distance = nx.single_source_dijkstra_path_length(graph.reverse(copy=False), end)
    if start not in distance:
        return
    legs = _legs(graph, distance, start, end)
    queue: list[tuple[float, int, Path, int, Leg]] = [(0.0, 0, (), 0, legs[start])]
    queued = 0
    while queue:
        cost, _, path, visited, leg = heappop(queue)
        while True:
            nodes, bits, onward = leg
            steps -= len(nodes)
            if steps < 0:
                return
            path += nodes
            visited |= bits
            if nodes[-1] == end:
                yield path
                break
            free = None
            for detour, following in onward:
                if visited & following[1]:
                    continue
                if free is None and detour == 0:
                    free = following
                else:
                    queued += 1
                    heappush(queue, (cost + detour, queued, path, visited, following))
            if free is None:
                break
            leg = free


# A run of nodes with no choice on the way: the nodes, their bits, and each next leg with its detour.
Leg = tuple[Path, int, list[tuple[float, "Leg"]]]


def _legs(graph: nx.DiGraph, distance: dict[int, float], start: int, end: int) -> dict[int, Leg]:
    onward = {
        node: [(edge["weight"] + distance[to] - distance[node], to) for to, edge in edges.items() if to in distance]
        for node, edges in graph.adjacency()
        if node in distance and node != end
    }
    legs: dict[int, Leg] = {}
    for first in {start, *(to for choices in onward.values() if len(choices) > 1 for _, to in choices)}:
        nodes, bits = [first], 1 << first
        while nodes[-1] != end and len(onward[nodes[-1]]) == 1:
            nodes.append(onward[nodes[-1]][0][1])
            bits |= 1 << nodes[-1]
        legs[first] = (tuple(nodes), bits, [])
    for run, _, following in legs.values():
        following.extend((detour, legs[to]) for detour, to in onward.get(run[-1], ()))
    return legs
