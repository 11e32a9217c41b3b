"""The grammar on bare sentences: python -m benchmarks.grammar DATA [--split tuning] [--profile fast]"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.baselines import substituted, substitution_list
from benchmarks.corpora import TUNING, Item, asset, detokenised, lines
from benchmarks.quality import cross_fit, results, run, scored
from plainfuse.settings import Settings

DIALS = (0.25, 0.5, 0.75, 1.0)


def row(label: str, items: Sequence[Item], outputs: Sequence[str]) -> None:
    s = scored(items, outputs)
    print(f"| {label} | {s.sari:.2f} | {s.bleu:.1f} | {s.grade:.1f} | {s.unchanged:.0%} |", flush=True)


def main(data: Path, profiles: Sequence[str], folder: Path | None) -> None:
    sets = {"ASSET tuning": (asset(data, "valid")[TUNING], None)}
    if folder:
        cross_fit(data, folder)
        sides = (map(detokenised, lines(data / f"pwkp/pwkp.test.{side}")) for side in ("orig", "simp"))
        pwkp = [Item(source, (), (simple,)) for source, simple in zip(*sides, strict=True)]
        sets = {
            "ASSET test": (asset(data, "test"), "asset-turkcorpus-test/ACCESS"),
            "PWKP test": (pwkp, "pwkp-test/QG+ILP.tok"),
        }
    table = substitution_list(data)
    for name, (items, published) in sets.items():
        print(f"| {name} | SARI | BLEU | grade | unchanged |")
        row("the source", items, [item.source for item in items])
        row("the substitution list", items, [substituted(item.source, table) for item in items])
        if published:
            row(Path(published).stem, items, [*map(detokenised, lines(data / "system-outputs" / published))])
        for profile in profiles:
            found = run(items, folder, profile, simplicity=DIALS, candidates="grammar")
            for at, dial in enumerate(DIALS):
                row(f"{profile}, simplicity {dial}", items, [levels[at].simplification for levels in found])
    items, settings = asset(data, "valid")[TUNING], Settings(profile="fast", candidates="grammar")
    for some in (items[:40], items[40:240]):  # the first warms up
        started = time.process_time()
        for item in some:
            results(item, settings)
    print(f"fast: {len(some) / (time.process_time() - started):.1f} sentences a second on one core")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    parser.add_argument("--profile", action="append", choices=["fast", "best"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.data, args.profile or ["best", "fast"], Path(scratch) if args.split == "test" else None)
