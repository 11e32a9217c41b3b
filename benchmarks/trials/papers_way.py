"""`best` beside the paper's way of working, and the shortlist beside exhaustive scoring."""

import random
import time
from itertools import islice, repeat
from pathlib import Path

import networkx as nx

from benchmarks.corpora import Item
from benchmarks.quality import results
from benchmarks.trials.harness import fifty
from benchmarks.workers import each
from plainfuse.proposers.fusion.merge import by_word_and_tag
from plainfuse.proposers.fusion.word_graph import END, START, word_graph
from plainfuse.ranking.features.neural import neural_features
from plainfuse.settings import Settings
from plainfuse.text.parser import parse

SAMPLE = 480  # paths that are timed; scoring them all would take most of an hour
BATCH = 12


def timed(item: Item, settings: Settings) -> tuple[float, str]:
    started = time.process_time()
    (result,) = results(item, settings)
    return time.process_time() - started, result.simplification


def listed(item: Item) -> tuple[float, list[str]]:
    started = time.process_time()
    parents = parse([item.source, *item.rewrites])
    graph = word_graph(parents, by_word_and_tag)
    words = {n: parents[p].tokens[i].text for n in graph if n > END for p, i in graph.nodes[n]["places"].items()}
    paths = islice(nx.shortest_simple_paths(graph, START, END, "weight"), 1_000)
    texts = [" ".join(words[node] for node in path[1:-1]) for path in paths]
    return time.process_time() - started, texts


def scoring_time(texts: list[str]) -> float:
    """The texts are of different sentences, so they share no beginning, as the paper's did not."""
    started = time.process_time()
    neural_features(texts[0], texts, ["lm_loss", "similarity"], Settings().models)
    return time.process_time() - started


def main(data: Path, scratch: Path) -> None:
    items, chance = fifty(data), random.Random(0)
    each(timed, items[:16], repeat(Settings()), remember=False)  # to warm up
    seconds, winners = zip(*each(timed, items, repeat(Settings()), remember=False), strict=True)
    searches, paths = zip(*each(listed, items, remember=False), strict=True)
    texts = [text for some in paths for text in some]
    sample = chance.sample(texts, SAMPLE)
    batches = [sample[at : at + BATCH] for at in range(0, SAMPLE, BATCH)]
    theirs = sum(searches) + sum(each(scoring_time, batches, remember=False)) * len(texts) / SAMPLE
    print(
        f"Core-seconds for 50 sentences: {sum(seconds):.0f} in `best`; {theirs:.0f} the paper's way "
        f"({len(texts):,} paths, from {SAMPLE} timed). {theirs / sum(seconds):.0f} times faster.",
        flush=True,
    )
    everything = Settings(shortlist={"enabled": False})
    kept = sum(ours == text for ours, (_, text) in zip(winners, each(timed, items, repeat(everything)), strict=True))
    print(f"The shortlist keeps the winner of exhaustive scoring for {kept} of 50.")
