"""Entry script of `fetch-models` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["fetch-models", *sys.argv[1:]]))
