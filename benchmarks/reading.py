"""Outputs to be read blind: python -m benchmarks.reading DATA FOLDER

The first run writes FOLDER/sheet.jsonl, shuffled and with no word of who wrote what. The reader puts labels.json
beside it: an object whose keys are the `n` of each ungrammatical or false output. A second run counts them.
"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.corpora import READING, asset, lines
from benchmarks.quality import run, scored


def write_sheet(data: Path, folder: Path) -> None:
    items = asset(data, "valid", given=4)[READING][:100]
    bare = [replace(item, rewrites=()) for item in items]
    runs = {
        "default": run(items, None, "best"),
        "guards.lone_phrases=12": run(items, None, "best", **{"guards.lone_phrases": 12}),
        "grammar alone": run(bare, None, "best"),
    }
    outputs = {name: [levels[0].simplification for levels in found] for name, found in runs.items()}
    outputs["one rewrite at random"] = [item.rewrites[0] for item in items]
    pairs = sorted(
        {
            (item.source, text)
            for texts in outputs.values()
            for item, text in zip(items, texts, strict=True)
            if text != item.source
        }
    )
    random.Random(0).shuffle(pairs)
    numbers = {pair: number for number, pair in enumerate(pairs)}
    key = {
        name: {
            "sari": scored(items, texts).sari,
            "changed": [
                numbers[item.source, text] for item, text in zip(items, texts, strict=True) if text != item.source
            ],
        }
        for name, texts in outputs.items()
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
