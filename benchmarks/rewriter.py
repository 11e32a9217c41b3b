"""The neural rewriter and other systems as the crowd: python -m benchmarks.rewriter DATA [--split tuning]"""

import argparse
import json
import tempfile
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from benchmarks.corpora import TUNING, Item, asset, lines
from benchmarks.grammar import DIALS, row
from benchmarks.quality import cross_fit, run
from benchmarks.workers import each
from plainfuse.proposers.builtin import calls
from plainfuse.proposers.builtin.controls import CONTROLS
from plainfuse.settings import Models, Settings


def bare_output(item: Item, adapter: str) -> str:
    """Its answer to its first control, with no guard. All are asked for, as a run would, to be remembered."""
    controls = CONTROLS[: Settings().rewriter.rewrites]
    return calls.rewrites(Models(rewriter=adapter), item.source, controls)[0] or item.source


def other_systems(data: Path) -> dict[str, list[str]]:
    files = sorted((data / "system-outputs/asset-test-bless").glob("*.jsonl*"))
    return {
        file.name.partition(".jsonl")[0]: [json.loads(line)["model_output"] for line in lines(file)] for file in files
    }


def with_other_systems(data: Path) -> list[Item]:
    outputs = zip(*other_systems(data).values(), strict=True)
    return [replace(item, rewrites=rewrites) for item, rewrites in zip(asset(data, "test"), outputs, strict=True)]


def main(data: Path, folder: Path | None) -> None:
    items = asset(data, "test") if folder else asset(data, "valid")[TUNING]
    if folder:
        cross_fit(data, folder)
    print("| system | SARI | BLEU | grade | unchanged |")
    row("the source", items, [item.source for item in items])
    row("the rewriter with no guards", items, each(bare_output, items, repeat("rewriter")))
    found = run(items, folder, "best", simplicity=DIALS)
    for at, dial in enumerate(DIALS):
        row(f"best, simplicity {dial}", items, [levels[at].simplification for levels in found])
    for key, value in (("rewriter.verify", "false"), ("models.rewriter", "rewriter-open")):
        found = run(items, folder, "best", **{key: value})
        row(f"`{key}={value}`", items, [levels[0].simplification for levels in found])
    if folder:
        for name, outputs in other_systems(data).items():
            row(name, items, outputs)
        found = run(with_other_systems(data), folder, "best")
        row("those five as rewrites", items, [levels[0].simplification for levels in found])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.data, Path(scratch) if args.split == "test" else None)
