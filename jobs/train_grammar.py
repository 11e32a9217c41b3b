"""Entry script of `train-grammar` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-grammar", *sys.argv[1:]]))
