"""Entry script of `simplify-documents` for spark-submit."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["simplify-documents", *sys.argv[1:]]))
