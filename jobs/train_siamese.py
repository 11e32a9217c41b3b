"""Entry script of `train-siamese` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-siamese", *sys.argv[1:]]))
