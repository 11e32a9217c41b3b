"""Entry script of `train-ngrams` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-ngrams", *sys.argv[1:]]))
