"""Outputs to be read blind: python -m benchmarks.reading DATA FOLDER

The first run writes FOLDER/sheet.jsonl, shuffled and with no word of who wrote what. The reader puts labels.json
beside it: an object whose keys are the `n` of each ungrammatical or false output. A second run counts them.
"""

import json
import random
import sys
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from benchmarks.corpora import READING, asset, lines
from benchmarks.quality import run, scored
from benchmarks.rewriter import bare_output, other_systems, with_other_systems
from benchmarks.workers import each


def write_sheet(data: Path, folder: Path) -> None:
    items = asset(data, "valid", given=4)[READING][100:]
    bare, combined = [replace(item, rewrites=()) for item in items], with_other_systems(data)[:100]
    runs = {
        "default, four rewrites": (items, run(items, None, "best")),
        "the same with `guards.caution=1`": (items, run(items, None, "best", **{"guards.caution": 1})),
        "default, no rewrites": (bare, run(bare, None, "best")),
        "the grammar alone": (bare, run(bare, None, "best", candidates="grammar")),
        "five systems as rewrites (test)": (combined, run(combined, None, "best")),
    }
    outputs = {name: (some, [levels[0].simplification for levels in found]) for name, (some, found) in runs.items()}
    outputs["one rewrite at random"] = items, [item.rewrites[0] for item in items]
    outputs["the rewriter with no guards"] = bare, each(bare_output, bare, repeat("rewriter"))
    best = max(other_systems(data).values(), key=lambda texts: scored(asset(data, "test"), texts).sari)
    outputs["the best of the five (test)"] = combined, best[:100]
    changed = {
        name: [(item.source, text) for item, text in zip(some, texts, strict=True) if text != item.source]
        for name, (some, texts) in outputs.items()
    }
    pairs = sorted({pair for some in changed.values() for pair in some})
    random.Random(0).shuffle(pairs)
    numbers = {pair: number for number, pair in enumerate(pairs)}
    key = {
        name: {"sari": scored(*outputs[name]).sari, "changed": [numbers[pair] for pair in some]}
        for name, some in changed.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    rows = (
        json.dumps({"n": n, "source": source, "output": text}, ensure_ascii=False)
        for (source, text), n in numbers.items()
    )
    (folder / "sheet.jsonl").write_text("\n".join(rows), encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key))


def count_labels(folder: Path) -> None:
    faulty = set(map(int, json.loads("".join(lines(folder / "labels.json")))))
    print("| outputs | changed | faulty | SARI |")
    for name, one in json.loads((folder / "key.json").read_text()).items():
        print(f"| {name} | {len(one['changed'])} | {len(faulty.intersection(one['changed']))} | {one['sari']:.1f} |")


if __name__ == "__main__":
    data, folder = map(Path, sys.argv[1:])
    count_labels(folder) if (folder / "labels.json").exists() else write_sheet(data, folder)
