"""Rebuild a shipped model: python -m benchmarks.rebuild_grammar DATA [grammar-plain|salience]"""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from benchmarks.corpora import overlaps_evaluation
from benchmarks.grammar_readings import FOLDER, borne_out, sentences_to_read, uses_by_rule, verdicts
from benchmarks.rebuild_ngrams import SHIPPED
from benchmarks.taught import rewrites
from plainfuse.commands.cli import main
from plainfuse.proposers.grammar.rules import as_table, read_rules
from plainfuse.text.parser import parse

Pair = tuple[str, str]


def articles(data: Path) -> Iterator[Pair]:
    table = pd.read_csv(data / "wiki-auto/wikiauto_docs_valid.csv.gz").dropna(subset=["complex", "simple"])
    for source, simple in zip(table["complex"], table["simple"], strict=True):
        if not overlaps_evaluation(data, source):
            yield source.replace(" <s> ", " "), simple.replace(" <s> ", " ")


def train(job: str, found: Iterable[Pair], output: str | Path, *options: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        print(*(json.dumps({"source": a, "simplification": b}) for a, b in found), sep="\n", file=file, flush=True)
        if code := main([job, "--input", file.name, "--output", str(SHIPPED / output), *options]):
            sys.exit(code)


def rebuild_plain_grammar(data: Path) -> None:
    """`train-grammar` counts rules in the model-written rewrites, and those stay whose uses were read as sound."""
    pairs = ((rewrite.source, rewrite.text) for rewrite in rewrites(data, "rewrites/close-*.jsonl"))
    with tempfile.TemporaryDirectory() as scratch:
        counted = Path(scratch, "counted.tsv")
        train("train-grammar", pairs, counted, "--phrases", str(FOLDER / "suggestions.tsv"))
        rules = read_rules(str(counted))
    sentences = sentences_to_read(data)
    parses = dict(zip(sentences, parse(list(sentences.values())), strict=True))
    kept = borne_out(uses_by_rule(rules, parses), verdicts())
    (SHIPPED / "grammar-plain.tsv").write_text(as_table(kept), encoding="utf-8")
    print(f"{len(kept):,} of {len(rules):,} rules were read as sound")


if __name__ == "__main__":
    folder, wanted = Path(sys.argv[1]), sys.argv[2:] or ["grammar-plain"]
    if unknown := set(wanted) - {"grammar-plain", "salience"}:
        sys.exit(f"cannot rebuild {', '.join(sorted(unknown))}; name grammar-plain or salience")
    if "grammar-plain" in wanted:
        rebuild_plain_grammar(folder)
    if "salience" in wanted:
        train("train-salience", articles(folder), "salience.json")
