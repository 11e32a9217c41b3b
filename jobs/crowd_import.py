"""Entry script of `crowd-import` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["crowd-import", *sys.argv[1:]]))
