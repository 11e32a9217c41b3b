"""Entry script of `simplify` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["simplify", *sys.argv[1:]]))
