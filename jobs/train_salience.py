"""Entry script of `train-salience` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-salience", *sys.argv[1:]]))
