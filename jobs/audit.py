"""Entry script of `audit` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["audit", *sys.argv[1:]]))
