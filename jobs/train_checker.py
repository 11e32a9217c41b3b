"""Entry script of `train-checker` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["train-checker", *sys.argv[1:]]))
