"""Entry script of `check` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["check", *sys.argv[1:]]))
