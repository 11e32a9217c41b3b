"""Entry script of `evaluate` for spark-submit."""

import sys

from plainfuse.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
