"""Rebuild the shipped adapters: python -m benchmarks.rebuild_rewriters DATA [rewriter-open] [rewriter]

`rewriter` starts from `rewriter-open`.
"""

import sys
from ast import literal_eval
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.corpora import detokenised, lines, overlaps_evaluation
from benchmarks.rebuild_grammar import Pair, crowd_pairs, train


def open_pairs(data: Path) -> Iterator[Pair]:
    """From sets whose licences allow commercial use."""
    table = pd.read_csv(data / "wiki-auto/wikiauto_sents_valid.csv.gz").dropna(subset=["complex", "simple"])
    found = [(source, " ".join(literal_eval(simple))) for source, simple in table[["complex", "simple"]].values]
    blocks = (data / "onestopenglish/Sentence-Aligned/ADV-ELE.txt").read_text(encoding="utf-8-sig").split("*******")
    found += [(pair[0], pair[1]) for block in blocks if len(pair := block.strip().splitlines()) == 2]
    splits = lines(data / "wikisplit/tune.tsv.gz")[:3_000]
    found += [(*map(detokenised, line.replace(" <::::>", "").split("\t")),) for line in splits]
    yield from (pair for pair in found if pair[1] and not overlaps_evaluation(data, pair[0]))
    yield from crowd_pairs(data, "turkcorpus/tune.*.simp.[0-5]")


if __name__ == "__main__":
    folder, wanted = Path(sys.argv[1]), sys.argv[2:] or ["rewriter-open", "rewriter"]
    if "rewriter-open" in wanted:
        train("train-rewriter", open_pairs(folder), "rewriter-open.npz", "--epochs", "1")
    if "rewriter" in wanted:
        asset = crowd_pairs(folder, "asset/asset.valid.simp.*")
        train("train-rewriter", asset, "rewriter.npz", "--epochs", "2", "--start-from", "rewriter-open")
