"""The grammar alone on official sentences: python -m benchmarks.grammar DATA [--split valid] [--to outputs.jsonl]"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.taught import official
from plainfuse.proposers.grammar.proposals import SAFE, proposals
from plainfuse.proposers.protocol import Proposal
from plainfuse.settings import Settings
from plainfuse.text.parser import parse
from plainfuse.text.readability import count

_BATCH = 200
_WARM_UP = "They purchased approximately forty boats."


def boldest_safe(sources: Sequence[str], settings: Settings) -> list[Proposal | None]:
    """For each source, the first proposal that deletes nothing and is safe. All are made, as in a run."""
    found = []
    for start in range(0, len(sources), _BATCH):
        for parsed in parse(sources[start : start + _BATCH]):
            made = list(proposals(parsed, settings))
            safe = (each for each in made if each.features["doubt"] <= SAFE and not each.features["delete_rules"])
            found.append(next(safe, None))
    return found


def main(data: Path, split: str, grammar: str, outputs: Path | None) -> None:
    rows, settings = official(data, split), Settings(models={"grammar": grammar})
    sources = [row["source"] for row in rows]
    boldest_safe([_WARM_UP], settings)
    started = time.process_time()
    chosen = boldest_safe(sources, settings)
    speed = len(rows) / (time.process_time() - started)
    texts = [each.text if each else source for each, source in zip(chosen, sources, strict=True)]
    made = [each for each in chosen if each]
    kinds = Counter(kind for each in made for kind in {span.parent.partition(":")[0] for span in each.spans})
    before, after = (fmean(count(text).grade for text in side) for side in (sources, texts))
    print(f"{len(made)} of {len(rows)} changed: {kinds['substitute']} reworded, {kinds['split']} split, ", end="")
    print(f"{kinds['reorder']} reordered; grade {before:.1f} to {after:.1f}")
    faults = sum(each.features["doubt"] for each in made)
    print(f"{faults:.1f} faults expected; {speed:.0f} sentences a second on a core")
    if outputs:
        pairs = (
            {"id": row["id"], "source": row["source"], "text": text} for row, text in zip(rows, texts, strict=True)
        )
        outputs.write_text("".join(json.dumps(pair) + "\n" for pair in pairs), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["train", "valid", "test"], default="valid")
    parser.add_argument("--grammar", default="grammar-plain")
    parser.add_argument("--to", type=Path, help="a file for the outputs, to be read")
    args = parser.parse_args()
    main(args.data, args.split, args.grammar, args.to)
