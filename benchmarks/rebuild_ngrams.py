"""Rebuild the shipped trigram and IDF model: python -m benchmarks.rebuild_ngrams DATA"""

import re
import sys
import tempfile
from pathlib import Path

from benchmarks.corpora import detokenised, letters, lines, overlaps_evaluation
from plainfuse.commands.cli import main

SHIPPED = Path(__file__).parents[1] / "lib/plainfuse/models/shipped"


def corpus(data: Path) -> list[str]:
    """Distinct Simple Wikipedia sentences, but for those with garbled accents or words of an evaluation sentence."""
    found = {}
    for file in sorted((data / "simple-wiki-text").glob("*.gz")):
        for line in lines(file):
            for sentence in re.split(r"(?<= [.!?]) ", line.strip('"')):
                if sentence.endswith(".") and "Ã" not in sentence and not overlaps_evaluation(data, sentence):
                    found.setdefault(letters(sentence), detokenised(sentence))
    return list(found.values())


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile("w", suffix=".txt", encoding="utf-8") as text:
        print(*corpus(Path(sys.argv[1])), sep="\n", file=text, flush=True)
        sys.exit(main(["train-ngrams", "--input", text.name, "--output", str(SHIPPED / "ngrams.json.gz")]))
