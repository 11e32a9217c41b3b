"""Rebuild the shipped grammar and salience model: python -m benchmarks.rebuild_grammar DATA [grammar|salience]"""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from benchmarks.baselines import substitution_list
from benchmarks.corpora import GRAMMAR, detokenised, lines, overlaps_evaluation
from benchmarks.rebuild_ngrams import SHIPPED
from plainfuse.commands.cli import main

Pair = tuple[str, str]
TOKENISED = [
    ("wiki-paragraphs/wiki_paragh.valid.complex.gz", "wiki-paragraphs/wiki_paragh.valid.simple.gz"),
    ("wiki-kauchak-v1/wiki.tuning.complex.gz", "wiki-kauchak-v1/wiki.tuning.simple.gz"),
    ("wiki-kauchak-medical/NormalMedicalCorpora", "wiki-kauchak-medical/SimpleMedicalCorpora"),
    ("wikilarge-valid/wiki.full.aner.ori.valid.src", "wikilarge-valid/wiki.full.aner.ori.valid.dst"),
]


def articles(data: Path) -> Iterator[Pair]:
    table = pd.read_csv(data / "wiki-auto/wikiauto_docs_valid.csv.gz").dropna(subset=["complex", "simple"])
    for source, simple in zip(table["complex"], table["simple"], strict=True):
        if not overlaps_evaluation(data, source):
            yield source.replace(" <s> ", " "), simple.replace(" <s> ", " ")


def pairs(data: Path) -> Iterator[Pair]:
    yield from articles(data)
    tokenised = [pair for files in TOKENISED for pair in zip(*(lines(data / file) for file in files), strict=True)]
    tokenised += [(*line.replace(" <::::>", "").split("\t"),) for line in lines(data / "wikisplit/tune.tsv.gz")]
    for pair in tokenised:
        source, simple = (detokenised(text.rpartition("\t")[2]) for text in pair)
        if "Ã" not in source and not overlaps_evaluation(data, source):
            yield source, simple
    yield from crowd_pairs(data, "asset/asset.valid.simp.*")
    yield from crowd_pairs(data, "turkcorpus/*tune*simp*")


def crowd_pairs(data: Path, pattern: str) -> Iterator[Pair]:
    sources = lines(data / "asset/asset.valid.orig")[GRAMMAR]
    for file in sorted(data.glob(pattern)):
        yield from zip(sources, lines(file)[GRAMMAR], strict=True)


def train(job: str, found: Iterable[Pair], output: str, *options: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        print(*(json.dumps({"source": a, "simplification": b}) for a, b in found), sep="\n", file=file, flush=True)
        if code := main([job, "--input", file.name, "--output", str(SHIPPED / output), *options]):
            sys.exit(code)


if __name__ == "__main__":
    folder, wanted = Path(sys.argv[1]), sys.argv[2:] or ["grammar", "salience"]
    if "grammar" in wanted:
        with tempfile.NamedTemporaryFile(suffix=".csv") as listed:
            pd.DataFrame(substitution_list(folder).items(), columns=["term", "replacement"]).to_csv(listed.name)
            train("train-grammar", pairs(folder), "grammar.tsv", "--phrases", listed.name)
    if "salience" in wanted:
        train("train-salience", articles(folder), "salience.json")
