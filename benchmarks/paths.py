"""The path search beside networkx's, on the same graphs: python -m benchmarks.paths DATA"""

import sys
import time
from itertools import islice
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.corpora import asset
from plainfuse.proposers.fusion.merge import by_word_and_tag
from plainfuse.proposers.fusion.paths import shortest_paths
from plainfuse.proposers.fusion.word_graph import END, START, word_graph
from plainfuse.settings import Fusion
from plainfuse.text.parser import parse

SEARCHES = {
    "plainfuse": lambda graph: shortest_paths(graph, START, END, Fusion().steps),
    "networkx": lambda graph: nx.shortest_simple_paths(graph, START, END, "weight"),
}


def main(data: Path) -> None:
    seconds = dict.fromkeys(SEARCHES, 0.0)
    items = asset(data, "valid", given=4)[:40]
    same = 0
    for item in items:
        parents, costs = parse([item.source, *item.rewrites]), []
        for name, search in SEARCHES.items():
            started = time.process_time()
            graph = word_graph(parents, by_word_and_tag)
            paths = list(islice(search(graph), Fusion().paths))
            seconds[name] += time.process_time() - started
            costs.append([nx.path_weight(graph, list(path), "weight") for path in paths])
        same += len(costs[0]) == len(costs[1]) and np.allclose(*costs)
    for name, total in seconds.items():
        print(f"{name}: {1000 * total / len(items):.1f} ms a sentence")
    print(f"{seconds['networkx'] / seconds['plainfuse']:.0f} times faster; the same costs on {same} of {len(items)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
