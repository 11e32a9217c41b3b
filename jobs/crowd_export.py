"""Entry script of `crowd-export` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["crowd-export", *sys.argv[1:]]))
