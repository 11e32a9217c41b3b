"""The pipeline's own candidates, for a reader to label: python -m benchmarks.to_read DATA KIND SPLIT FIRST COUNT > FILE

`bare` gives the built-in writer's and the grammar's, with their fusions and repairs. `fused` gives what is made of two
sound rewrites and a faulty one. Run it again, on other sentences, whenever a proposer changes; training/README.md
says what becomes of the labels.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.taught import bold_rewrites, official, rewrites
from benchmarks.workers import simplified
from plainfuse.pipeline.flow import with_rewrites
from plainfuse.pipeline.records import Text
from plainfuse.settings import Settings

# The evidence that comes from a candidate's proposer or its rivals, and so cannot be worked out from the pair alone.
_TOLD = ("doubt", "has_doubt", "surprise", "has_surprise", "lost_words", "new_words", "spliced_words")


def bare(data: Path, split: str) -> list[tuple[str, Text]]:
    """Official sentences, and for training one general sentence for every four."""
    ours = [(row["id"], Text(row["source"])) for row in official(data, split)]
    random.Random(0).shuffle(ours)
    if split != "train":
        return ours
    general = [(each.id, Text(each.source)) for each in rewrites(data, "rewrites/general-*.jsonl")]
    return [pair for at, one in enumerate(general) for pair in (*ours[4 * at : 4 * at + 4], one)]


def fused(data: Path, split: str) -> list[tuple[str, Text]]:
    by_id = defaultdict(list)
    for each in bold_rewrites(data) if split == "train" else rewrites(data, f"held-out/{split}.jsonl"):
        by_id[each.id].append(each)
    found = [
        (id, with_rewrites(some[0].source, [some[0].text, some[1].text, some[-1].twin(some[-1].edits[:1]).text]))
        for id, some in by_id.items()
        if len(some) > 1
    ]
    return random.Random(0).sample(found, len(found))


def to_read(texts: list[tuple[str, Text]], settings: Settings) -> Iterator[dict]:
    """All that the writer wrote, and every other finalist that is no given rewrite."""
    for (id, _), done in zip(texts, simplified([text for _, text in texts], settings), strict=True):
        passage, *more = done.passages
        for each in passage.candidates[1:] if not more else ():
            if each.origin == "model" or (each.origin != "rewrite" and each.shortlisted):
                author = "repair" if each.repairs else {"model": "writer"}.get(each.origin, each.origin)
                told = {name: each.evidence.get(name, 0) for name in _TOLD}
                yield {"id": id, "source": passage.source, "text": each.text, "author": author, "told": told}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kind", choices=("bare", "fused"))
    parser.add_argument("split", choices=("train", "valid"))
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    args = parser.parse_args()
    chosen = {"bare": bare, "fused": fused}[args.kind](args.data, args.split)[args.first : args.first + args.count]
    print(*map(json.dumps, to_read(chosen, Settings())), sep="\n")
