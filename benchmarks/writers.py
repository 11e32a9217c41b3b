"""Writers' raw drafts, for a blind reading: python -m benchmarks.writers DATA ADAPTER... [--count N] > FILE

Each adapter rewrites official validation sentences under each default control. With --split-first it also splits each
sentence with no new word, and then rewrites each part. The file is like that of `reading`.
"""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.reading import by_domain
from plainfuse.proposers.builtin.controls import CONTROLS, Control
from plainfuse.proposers.builtin.writing import written
from plainfuse.settings import Models, Settings
from plainfuse.text.sentences import sentences


def drafts(sources: Sequence[str], control: Control, models: Models) -> list[str]:
    found = written(sources, [control], models)
    return [next(iter(texts), source) for source, texts in zip(sources, found, strict=True)]


def split_first(sources: Sequence[str], models: Models) -> list[str]:
    split = list(map(sentences, drafts(sources, Control(0, None, True), models)))
    parts = [part for some in split for part in some]
    plainer = dict(zip(parts, drafts(parts, Control(None, None, False), models), strict=True))
    return [" ".join(plainer[part] for part in some) for some in split]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("adapters", nargs="+")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--split-first", action="store_true")
    args = parser.parse_args()
    hard, systems = [row["source"] for row in by_domain(args.data, "valid", args.count)], {}
    for adapter in args.adapters:
        chosen = Models(rewriter=adapter)
        drafts(hard[:1], CONTROLS[0], chosen)
        started = time.process_time()
        for control in CONTROLS[: Settings().rewriter.rewrites]:
            systems[f"{adapter}, {control}"] = drafts(hard, control, chosen)
        print(f"{adapter}: {(time.process_time() - started) / len(hard):.2f} s a sentence", file=sys.stderr)
        if args.split_first:
            systems[f"{adapter}, split first"] = split_first(hard, chosen)
    print(json.dumps({"sources": hard, "systems": systems}, indent=1))
