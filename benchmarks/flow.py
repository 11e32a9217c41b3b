"""Speed, memory and picks beside another commit: python -m benchmarks.flow DATA [--commit C] [--baseline C]"""

import argparse
import random
from operator import eq
from pathlib import Path

from benchmarks.corpora import asset
from benchmarks.release import FIRST_RELEASE, simplified

RUNS = {"best": ("best", 4, 500), "bare": ("best", 0, 128), "fast": ("fast", 4, 500)}  # profile, rewrites, sentences


def compare(data: Path, name: str, commit: str | None, baseline: str, most: int) -> None:
    profile, given, count = RUNS[name]
    items = asset(data, "valid", given)[-min(count, most) :]
    sources, rewrites = [item.source for item in items], [item.rewrites for item in items]
    ours = simplified(commit, sources, rewrites, profile=profile)
    order = random.Random(0).sample(range(len(items)), len(items))
    shuffled = simplified(commit, [sources[at] for at in order], [rewrites[at] for at in order], profile=profile)
    steady = sum(ours.outputs[at] == text for at, text in zip(order, shuffled.outputs, strict=True))
    theirs = simplified(baseline, sources, rewrites, profile=profile)
    print(
        f"{profile}, {given} rewrites, {len(items)} sentences: {len(items) / ours.seconds:.2f} a core-second against "
        f"{len(items) / theirs.seconds:.2f} ({theirs.seconds / ours.seconds:.2f} times); "
        f"{ours.gigabytes:.2f} GB against {theirs.gigabytes:.2f}; "
        f"the same pick for {sum(map(eq, ours.outputs, theirs.outputs))}, and for {steady} when shuffled",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--commit", help="(default: the working tree)")
    parser.add_argument("--baseline", default=FIRST_RELEASE)
    parser.add_argument("--run", action="append", choices=RUNS)
    parser.add_argument("--most", type=int, default=500, help="sentences")
    args = parser.parse_args()
    for name in args.run or RUNS:
        compare(args.data, name, args.commit, args.baseline, args.most)
