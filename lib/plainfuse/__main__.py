"""`python -m plainfuse` is the `plainfuse` command. In a notebook, `%run -m plainfuse` starts Spark only once."""

import sys

from plainfuse.commands.cli import main

if __name__ == "__main__" and (code := main()):
    sys.exit(code)
