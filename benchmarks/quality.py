"""SARI, the dial and pairwise accuracy: python -m benchmarks.quality DATA [--split tuning] [--profile fast]

Most public ratings are of ASSET's test sentences, so each sentence is ranked by a ranker that saw no rating of it.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.corpora import TUNING, Item, asset, fold, lines
from benchmarks.rebuild_rankers import Example, rated, shipped_own_weights, train
from benchmarks.workers import each
from plainfuse.evaluation.metrics import Scores, evaluate
from plainfuse.pipeline.flow import simplify_text
from plainfuse.pipeline.records import Result
from plainfuse.ranking.pairs import utility
from plainfuse.ranking.ranker import DIALS, load_ranker
from plainfuse.settings import Settings, with_changes
from plainfuse.text.agreement import Ballot
from plainfuse.text.tokens import terms

FOLDS = range(5)


def cross_fit(data: Path, folder: Path, profiles: Sequence[str] = ("fast", "best")) -> None:
    for profile in profiles:
        for number in FOLDS:
            ranker = train(data, shipped_own_weights(profile), profile, number)
            (folder / f"{profile}-{number}").write_text(ranker.model_dump_json())


def results(item: Item, settings: Settings) -> tuple[Result, ...]:
    return simplify_text(item.source, item.rewrites, settings).results


def run(items: Sequence[Item], folder: Path | None, profile: str, **changes: Any) -> list[tuple[Result, ...]]:
    """With no folder of cross-fitted rankers, the shipped ones."""

    def settings(item: Item) -> Settings:
        rankers = {
            "models.ranker": f"{folder}/{profile}-{fold(item.source)}",
            "models.shortlist_ranker": f"{folder}/fast-{fold(item.source)}",
        }
        return with_changes(Settings(profile=profile), (rankers if folder else {}) | changes)

    return each(results, items, map(settings, items))


def scored(items: Sequence[Item], outputs: Sequence[str]) -> Scores:
    return evaluate([item.source for item in items], outputs, [item.references for item in items])


def by_consensus(item: Item) -> str:
    ballot = Ballot(terms(item.source), list(map(terms, item.rewrites)))
    return max(item.rewrites, key=lambda text: ballot.consensus(ballot.edits(terms(text))))


def report(label: str, draws: Sequence[Sequence[Item]], runs: Sequence[Sequence[Result]]) -> None:
    scores = [scored(items, [r.simplification for r in run]) for items, run in zip(draws, runs, strict=True)]
    sari, grade, unchanged = (fmean(getattr(s, name) for s in scores) for name in ("sari", "grade", "unchanged"))
    fused = fmean(result.origin == "fusion" for run in runs for result in run)
    print(f"| {label} | {sari:.2f} | {grade:.1f} | {unchanged:.0%} | {fused:.0%} |", flush=True)


def pairwise_accuracy(found: Sequence[Example], folder: Path, profile: str, name: str) -> float:
    """Over all pairs of rated texts of one source whose ratings differ, at simplicity 0.5."""
    right = []
    for one in (one for one in found if one.group.set == name):
        weights = load_ranker(f"{folder}/{profile}-{fold(one.group.source)}").at(0.5)
        scores = one.matrix(list(weights)) @ np.array(list(weights.values()))
        ours = {rating.text: score for rating, score in zip(one.ratings, scores, strict=True)}
        theirs = {r.text: utility(r, 0.5) if r.overall is None else r.overall for r in one.group.ratings}
        right += [
            (theirs[a] - theirs[b]) * (ours[a] - ours[b]) > 0
            for a, b in combinations(theirs, 2)
            if theirs[a] != theirs[b]
        ]
    return fmean(right)


def main(data: Path, split: str, profiles: Sequence[str], folder: Path | None, changes: dict[str, Any]) -> None:
    def draws(given: int) -> list[list[Item]]:
        if split == "tuning":
            return [asset(data, "valid", given)[TUNING]]
        return [asset(data, "test", given, draw) for draw in range(3)]

    if folder:
        cross_fit(data, folder)
        whole = asset(data, "test")
        print(f"SARI of the copy: {scored(whole, [item.source for item in whole]).sari:.2f}")
        print(f"SARI of ACCESS: {scored(whole, lines(data / 'system-outputs/asset-turkcorpus-test/ACCESS')).sari:.2f}")
        for name in ("simpeval_past", "ratings-structural", "simplikert_2022"):
            figures = (
                f"{profile} {pairwise_accuracy(rated(data, profile), folder, profile, name):.3f}"
                for profile in profiles
            )
            print(f"Pairwise accuracy on {name}:", *figures)
    print("| system | SARI | grade | unchanged | fusions |")
    four = draws(4)
    for label, pick in [("one rewrite at random", lambda item: item.rewrites[0]), ("consensus", by_consensus)]:
        scores = [scored(items, list(map(pick, items))) for items in four]
        print(f"| {label} | {fmean(s.sari for s in scores):.2f} | {fmean(s.grade for s in scores):.1f} | | |")
    for profile in profiles:
        runs = [run(items, folder, profile, simplicity=DIALS, **changes) for items in four]
        for at, dial in enumerate(DIALS):
            report(f"{profile}, simplicity {dial}", four, [[levels[at] for levels in one] for one in runs])
        variants = [("no fusion", 4, {"candidates": "rewrites"}), ("two rewrites", 2, {}), ("one rewrite", 1, {})]
        for label, given, more in variants if split == "test" and profile == "fast" else ():
            runs = [run(items, folder, profile, **more, **changes) for items in draws(given)]
            report(f"{profile}, {label}", draws(given), [[levels[0] for levels in one] for one in runs])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    parser.add_argument("--profile", action="append", choices=["fast", "best"])
    parser.add_argument("--set", type=json.loads, default={}, help="settings, as JSON with dotted keys")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) if args.split == "test" else None
        main(args.data, args.split, args.profile or ["best", "fast"], folder, args.set)
