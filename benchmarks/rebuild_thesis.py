"""Rebuild a model of the `thesis` profile: python -m benchmarks.rebuild_thesis DATA character-lm|siamese|aligner"""

import sys
import tempfile
from pathlib import Path

from benchmarks.corpora import fold
from benchmarks.rebuild_grammar import train
from benchmarks.rebuild_ngrams import SHIPPED, corpus
from benchmarks.rebuild_rewriters import open_pairs
from plainfuse.commands.cli import main


def split_corpus(data: Path) -> tuple[list[str], list[str]]:
    """The sentences that the language model learns from, and the fiftieth that it does not see."""
    found = corpus(data)
    return [text for text in found if fold(text, 50)], [text for text in found if not fold(text, 50)]


if __name__ == "__main__":
    folder, wanted = Path(sys.argv[1]), sys.argv[2]
    if wanted == "aligner":
        train("train-aligner", open_pairs(folder), "aligner.json.gz", "--max-pairs", "12000")
    elif wanted == "siamese":
        sys.exit(
            main(["train-siamese", "--input", f"{folder}/sick/SICK_train.txt", "--output", f"{SHIPPED}/siamese.npz"])
        )
    else:
        with tempfile.NamedTemporaryFile("w", suffix=".txt", encoding="utf-8") as text:
            print(*split_corpus(folder)[0], sep="\n", file=text, flush=True)
            sys.exit(main(["train-lm", "--input", text.name, "--output", f"{SHIPPED}/character-lm.npz"]))
