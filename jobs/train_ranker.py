"""Entry script of `train-ranker` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-ranker", *sys.argv[1:]]))
