"""Entry script of `train-aligner` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-aligner", *sys.argv[1:]]))
