"""The first promise: a program written against a release keeps working. Add lines to surface.txt; never remove one."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import plainfuse
from plainfuse.commands.cli import JOBS, build_parser
from plainfuse.ranking.features.describe import RANKING_FEATURES
from plainfuse.settings import declared
from plainfuse.spark.tables.schemas import TABLES


def surface():
    yield from (f"python {name}" for name in plainfuse.__all__)
    for function in (plainfuse.simplify, plainfuse.run, plainfuse.check, plainfuse.transform, plainfuse.register):
        for at, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
            place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else at
            yield f"python {function.__name__} {name} {place}{' required' * (parameter.default is parameter.empty)}"
    jobs = build_parser()._actions[-1].choices
    for job in JOBS:
        for action in jobs[job]._actions[1:]:
            flag = f"job {job} {(action.option_strings or [action.dest])[0]}"
            yield flag + " required" * action.required
            yield from (f"{flag} {choice}" for choice in action.choices or ())
    for key, field in declared():
        choices = re.findall(r"'(\w+)'", str(field.annotation)) if "Literal" in str(field.annotation) else ()
        yield from (f"setting {key}", *(f"setting {key} {choice}" for choice in choices))
    yield from (f"feature {name}" for name in RANKING_FEATURES)
    yield from (f"table {table.name} {name} {kind}" for table in TABLES for name, (kind, _) in table.columns.items())


def test_the_public_surface_is_the_promised_one():
    promised, now = set((Path(__file__).parent / "data/surface.txt").read_text().splitlines()), set(surface())
    # A struct may gain fields at its end.
    grown = {line for line in promised if line.endswith(">>") and any(new.startswith(f"{line[:-2]},") for new in now)}
    assert now == promised - grown


def test_help_loads_no_heavy_library():
    script = "import sys; from plainfuse.commands.cli import build_parser; build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "argparse" in loaded and not {"pyspark", "numpy", "spacy", "keras", "openpyxl"}.intersection(loaded)
