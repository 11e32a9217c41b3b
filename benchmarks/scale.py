"""Speed, scale and failure, each beside its baseline: python -m benchmarks.scale DATA [PART...]

`language_model` needs torch and transformers, here or in the Python that REFERENCE_PYTHON names. `s3` needs SeaweedFS's
`weed` on the PATH. `turkle` needs Chromium, and turkle in the Python that TURKLE_PYTHON names.
`versions` needs `uv`, and Python 3.10, 3.11 and 3.12. `yarn` needs Maven's `mvn`, and 12 GB of disk.
Every server is started here, on the loopback address.
"""

import argparse
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = (
    "papers_way",
    "language_model",
    "growth",
    "overhead",
    "files",
    "changes",
    "kills",
    "lost_executor",
    "standalone",
    "yarn",
    "versions",
    "s3",
    "connect",
    "turkle",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", default=PARTS, help=", ".join(PARTS))
    args = parser.parse_args()
    if len(args.parts) == 1:
        with tempfile.TemporaryDirectory() as scratch:
            import_module(f"benchmarks.trials.{args.parts[0]}").main(args.data, Path(scratch))
    else:  # a process each, as some need a Spark session of their own
        command = [sys.executable, "-m", "benchmarks.scale", args.data]
        if failed := [part for part in args.parts if subprocess.call([*command, part])]:
            sys.exit(f"These failed: {', '.join(failed)}")
