"""The word graph as SVG, read from top to bottom, with the winner's path marked."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

import networkx as nx

from plainfuse.pipeline.parents import parsed
from plainfuse.pipeline.records import Passage
from plainfuse.proposers.fusion.merge import merge_policy
from plainfuse.proposers.fusion.word_graph import END, START, word_graph
from plainfuse.settings import Settings

_COLUMN, _ROW = 130, 44


def graph_picture(passage: Passage, settings: Settings) -> str:
    parents = list(parsed(passage.parents or {"source": passage.source}, settings).values())
    graph = word_graph(parents, merge_policy(settings))
    words = {START: "START", END: "END"}
    for node, places in list(graph.nodes(data="places"))[2:]:
        parent, index = next(iter(places.items()))
        words[node] = parents[parent].tokens[index].text
    chosen = _path_spelling(graph, words, passage.winner(settings.levels[0]).text)
    at = _layout(graph)

    shapes = []
    for left, right, owners in graph.edges(data="parents"):
        (x1, y1), (x2, y2) = at[left], at[right]
        colour = "#c2410c" if (left, right) in pairwise(chosen) else "#94a3b8"
        bend = 0 if y2 - y1 == _ROW else _COLUMN * 0.7
        curve = f"M{x1} {y1 + 12} C{x1 + bend} {y1 + 30} {x2 + bend} {y2 - 30} {x2} {y2 - 12}"
        shapes.append(f'<path d="{curve}" fill="none" stroke="{colour}" stroke-width="{min(4, len(owners))}"/>')
    for node, (x, y) in at.items():
        fill = "#fed7aa" if node in chosen else "#e2e8f0"
        shapes.append(f'<rect x="{x - 55}" y="{y - 12}" width="110" height="24" rx="6" fill="{fill}"/>')
        label = "".join(letter for letter in words[node] if letter.isprintable())
        shapes.append(f'<text x="{x}" y="{y + 4}">{escape(label if len(label) < 17 else label[:15] + "…")}</text>')
    width = max(x for x, _ in at.values()) + _COLUMN
    height = max(y for _, y in at.values()) + _ROW
    style = 'font-family="sans-serif" font-size="13" text-anchor="middle" style="background:white"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {style}>{"".join(shapes)}</svg>'


def _layout(graph: nx.DiGraph) -> dict[int, tuple[int, int]]:
    """Each word below all that lead to it, but for edges that close a cycle, in its first parent's column."""
    rows: dict[int, int] = {}
    for node in reversed(list(nx.dfs_postorder_nodes(graph, START))):
        rows[node] = 1 + max((rows[before] for before in graph.pred[node] if before in rows), default=0)
    return {node: (_COLUMN // 2 + _COLUMN * min(graph.nodes[node]["places"]), _ROW * row) for node, row in rows.items()}


def _path_spelling(graph: nx.DiGraph, words: dict[int, str], text: str) -> Sequence[int]:
    """A path whose words spell the text, or none."""
    letters = "".join(text.lower().split())
    queue: list[tuple[tuple[int, ...], int]] = [((START,), 0)]
    seen = set()
    for path, done in queue:
        for node in graph[path[-1]]:
            if node == END and done == len(letters):
                return (*path, END)
            if node != END and letters.startswith(words[node].lower(), done) and (node, done) not in seen:
                seen.add((node, done))
                queue.append(((*path, node), done + len(words[node])))
    return ()
