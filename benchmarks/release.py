"""Runs `plainfuse.simplify` of any commit, or of the working tree, in a process of its own on one core."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "3bbb708"
# It uses the public surface alone, which every release has.
_PROGRAM = """
import json, resource, sys, time
import plainfuse
sources, rewrites, settings = json.load(sys.stdin)
settings = plainfuse.Settings(**settings)
warm_up = ["They bought about 40 boats."][: len(rewrites[0])]
plainfuse.simplify("They purchased approximately 40 boats.", warm_up, settings=settings)
started = time.process_time()
outputs = plainfuse.simplify(sources, rewrites, settings=settings)
print(json.dumps([outputs, time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6]))
"""


@dataclass(frozen=True)
class Run:
    outputs: list[str]
    seconds: float  # of the processor, once the models are loaded
    gigabytes: float  # at the peak


def simplified(commit: str | None, sources: Sequence[str], rewrites: Sequence[Sequence[str]] = (), **settings) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        if commit:
            archive = subprocess.check_output(["git", "archive", commit, "lib"], cwd=ROOT)
            with tarfile.open(fileobj=BytesIO(archive)) as files:
                files.extractall(scratch, filter="data")
        variables = os.environ | {"PYTHONPATH": f"{scratch if commit else ROOT}/lib", "OMP_NUM_THREADS": "1"}
        asked = json.dumps([sources, rewrites or [()] * len(sources), settings])
        answer = subprocess.check_output([sys.executable, "-c", _PROGRAM], input=asked, text=True, env=variables)
    return Run(*json.loads(answer))
