"""Entry script of `explain` for spark-submit."""

import sys

from plainfuse.cli import main

if __name__ == "__main__":
    sys.exit(main(["explain", *sys.argv[1:]]))
