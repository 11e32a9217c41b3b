"""SARI on ASSET, along the dial: python -m benchmarks.quality DATA [--split tuning] [--rewrites N] [--set JSON]"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.corpora import TUNING, Item, asset
from benchmarks.workers import simplified
from plainfuse.evaluation.metrics import Scores, evaluate
from plainfuse.pipeline.flow import with_rewrites
from plainfuse.settings import Settings, with_changes
from plainfuse.text.agreement import Ballot
from plainfuse.text.tokens import terms


def scored(items: Sequence[Item], outputs: Sequence[str]) -> Scores:
    return evaluate([item.source for item in items], outputs, [item.references for item in items])


def by_consensus(item: Item) -> str:
    ballot = Ballot(terms(item.source), list(map(terms, item.rewrites)))
    return max(item.rewrites, key=lambda text: ballot.consensus(ballot.edits(terms(text))))


def report(label: str, items: Sequence[Item], outputs: Sequence[str], more: str = "") -> None:
    scores = scored(items, outputs)
    print(f"| {label} | {scores.sari:.2f} | {scores.grade:.1f} | {scores.unchanged:.0%} | {more} |", flush=True)


def main(data: Path, split: str, given: int, changes: dict[str, Any]) -> None:
    items = asset(data, "valid", given)[TUNING] if split == "tuning" else asset(data, "test", given)
    print("| system | SARI | grade | unchanged | fusions |")
    report("the source", items, [item.source for item in items])
    if given:
        report("one rewrite at random", items, [item.rewrites[0] for item in items])
        report("the rewrite that agrees most with the others", items, list(map(by_consensus, items)))
    settings = with_changes(Settings(simplicity=[0.25, 0.5, 0.75, 1]), changes)
    done = simplified([with_rewrites(item.source, item.rewrites) for item in items], settings)
    for at, level in enumerate(settings.levels):
        results = [each.results[at] for each in done]
        fused = fmean(result.origin == "fusion" for result in results)
        report(f"{settings.profile}, simplicity {level}", items, [r.simplification for r in results], f"{fused:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    parser.add_argument("--rewrites", type=int, default=4)
    parser.add_argument("--set", type=json.loads, default={}, help="settings, as JSON with dotted keys")
    args = parser.parse_args()
    main(args.data, args.split, args.rewrites, args.set)
