"""Entry script of `train-rewriter` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-rewriter", *sys.argv[1:]]))
