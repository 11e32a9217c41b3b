"""Outputs for a blind reading, beside the first release's: python -m benchmarks.reading DATA WHAT [--split S] > FILE

`official` is 200 official sentences with no rewrites, 40 from each domain; `others` is 120 such sentences of three sets
that nothing learnt from. `asset` is 100 ASSET sentences with four rewrites; `rewritten` is 200 official sentences with
one sound, model-written rewrite each. The file holds `sources`, their `domains`, and under `systems` each one's
outputs. docs/results.md gives the rubric.
"""

import argparse
import json
import random
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.corpora import TUNING, asset, lines
from benchmarks.release import FIRST_RELEASE, simplified
from benchmarks.taught import official, rewrites
from plainfuse.text.sentences import sentences

OTHERS = ("plain-language-pairs", "med-easi-valid", "faults-infolossqa")


def by_domain(data: Path, split: str, count: int) -> list[dict]:
    """A fixed sample, with as many from each domain, in turn."""
    rows = defaultdict(list)
    for row in official(data, split):
        rows[row["domain"]].append(row)
    samples = (random.Random(0).sample(some, len(some)) for some in rows.values())
    return [row for turn in zip(*samples, strict=False) for row in turn][:count]


def of_other_publishers(data: Path, count: int) -> list[dict]:
    """A fixed sample of whole sentences, with as many from each set."""
    rows = []
    for name in OTHERS:
        (file,) = (data / name).glob("*.jsonl")
        paragraphs = (each for line in lines(file) for each in json.loads(line)["source"].splitlines())
        found = {each for paragraph in paragraphs for each in sentences(paragraph)}
        whole = sorted(each for each in found if len(each.split()) >= 15 and each[0].isupper() and each[-1] == ".")
        rows += ({"source": each, "domain": name} for each in random.Random(0).sample(whole, count // len(OTHERS)))
    return rows


def outputs(data: Path, what: str, split: str) -> dict:
    if what in ("official", "others"):
        rows = by_domain(data, split, 200) if what == "official" else of_other_publishers(data, 120)
        run = {"sources": [row["source"] for row in rows], "domains": [row["domain"] for row in rows], "systems": {}}
        given, profiles = [], ("best", "fast")
    elif what == "asset":
        every = asset(data, "test", 4) if split == "test" else asset(data, "valid", 4)[TUNING]
        items = random.Random(0).sample(every, 100)
        given, profiles = [item.rewrites for item in items], ("best",)
        run = {"sources": [item.source for item in items], "systems": {"one rewrite": [some[0] for some in given]}}
    else:
        written = [each for each in rewrites(data, f"held-out/{split}.jsonl") if each.style == "chat"][:200]
        given, profiles = [[each.text] for each in written], ("best",)
        run = {"sources": [each.source for each in written], "systems": {"the rewrite": [some[0] for some in given]}}
    for profile in profiles:
        for name, commit in (("ours", None), (FIRST_RELEASE, FIRST_RELEASE)):
            done = simplified(commit, run["sources"], given, profile=profile)
            run["systems"][f"{name}, {profile}"] = done.outputs
            pace = len(done.outputs) / done.seconds
            print(f"{name}, {profile}: {pace:.2f} sentences a core-second, {done.gigabytes:.2f} GB", file=sys.stderr)
    return run


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=("official", "others", "asset", "rewritten"))
    parser.add_argument("--split", choices=("valid", "test"), default="test")
    print(json.dumps(outputs(**vars(parser.parse_args())), indent=1))
