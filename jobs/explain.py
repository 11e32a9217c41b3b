"""Entry script of `explain` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["explain", *sys.argv[1:]]))
