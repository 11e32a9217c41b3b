"""Kills each job that writes tables, and then finishes it: python -m benchmarks.trials.kills DATA [--kills N]

The same jobs run unbroken on a second output. After each one, every table but `runs` must be the same in both.
"""

import argparse
import contextlib
import io
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.replay import Asked, Replay, replaying
from benchmarks.trials.harness import contents, kill_tree, stored_keys, wiki_sentences, write_csv, write_rows
from plainfuse.commands import cli

KILLS, KILLS_OF_A_JOB = 100, 4
_FAST = ["--profile", "fast", "--set", "tables.chunk_rows=8"]
_TASKS = "TASKS"  # stands for a new folder, as an export never replaces a sheet
Job = list[object]


def reply(asked: Asked) -> str:
    if asked.passage:
        return asked.passage.replace(", and ", ". Also, ").replace("approximately", "about")
    return asked.in_the_trial or "OK"


def jobs(sentences: Sequence[str], folder: Path, url: str) -> Iterator[tuple[str, Job]]:
    """In order, for one output. Each input is written just before its job."""
    texts = write_csv(folder / "texts.csv", [*sentences[:16], ""])
    yield "simplify", ["simplify", "--input", texts, *_FAST]
    kept = [*sentences[16:24], *sentences[8:12]]
    yield "simplify, changed", ["simplify", "--input", write_csv(texts, kept), "--remove-missing", *_FAST]
    yield "crowd-export", ["crowd-export", "--task", "rewrite", "--input", texts, "--to", _TASKS]
    header = ("WorkerId", "Input.sentence", "Answer.simplification")
    batch = write_rows(folder / "batch.csv", [header, *(("W1", each, each.replace(",", "")) for each in kept[:5])])
    yield "crowd-import", ["crowd-import", "--input", batch, "--profile", "fast"]
    served = ["--candidates", "rewrites,model,fusion", "--set", f"llm.url={url}", "--set", "llm.model=replay"]
    yield "simplify, served", ["simplify", "--input", texts, *served, *_FAST]
    pages = [(f"page {at}", " ".join(sentences[24 + at : 26 + at])) for at in range(12)]
    pages_file = write_rows(folder / "pages.csv", [("id", "text"), *pages])
    yield "simplify-documents", ["simplify-documents", "--input", pages_file, *_FAST]
    pairs = write_rows(folder / "pairs.csv", [("source", "text"), *((each, each[1:]) for each in kept)])
    yield "check", ["check", "--input", pairs, *_FAST]
    yield "audit", ["audit", "--input", pages_file, "--set", "tables.chunk_rows=8"]
    yield "maintain", ["maintain"]


def arguments(job: Job, output: Path) -> list[str]:
    named = (tempfile.mkdtemp(dir=output.parent) if each == _TASKS else each for each in job)
    return [*map(str, named), "--output", str(output)]


def files(output: Path) -> set[tuple[str, str]]:
    return {(folder, name) for folder, _, names in os.walk(output) for name in names}


def finish(job: Job, output: Path) -> None:
    """In this process, whose Spark is warm."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        assert cli.main(arguments(job, output)) == 0, errors.getvalue()


def killed(job: Job, output: Path, new_files: int) -> bool:
    """Kill -9 it and its JVM once it has made so many files, as writing is where the danger is. False if it ended."""
    command, before, made = [sys.executable, "-m", "plainfuse", *arguments(job, output)], files(output), set()
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None and len(made) < new_files:
            time.sleep(0.1)
            made |= files(output) - before
        code = process.poll()
        kill_tree(process)
        errors.seek(0)
        assert not code, errors.read()
    return code is None


def broken_job(job: Job, folder: Path, server: Replay, chance: random.Random) -> tuple[int, int]:
    """The kills, and the requests that they made it send again."""
    whole, broken, had = folder / "whole", folder / "broken", files(folder / "whole")
    keys_before = stored_keys(whole)
    server.asked.clear()
    finish(job, whole)
    lasting, size, needed = keys_before & stored_keys(whole), len(files(whole) - had), len(server.asked)
    kills = 0
    while kills < KILLS_OF_A_JOB and killed(job, broken, chance.randint(1, max(1, size // (kills + 1)))):
        kills += 1
        assert lasting <= stored_keys(broken), f"a kill lost {lasting - stored_keys(broken)}"
    finish(job, broken)
    right, found = contents(whole), contents(broken)
    assert found == right, {name: set(found.get(name, ())) ^ set(rows) for name, rows in right.items()}
    return kills, len(server.asked) - 2 * needed


def main(data: Path, scratch: Path, wanted: int = KILLS) -> None:
    chance, kills, asked_again = random.Random(0), Counter[str](), 0
    long = [each for each in wiki_sentences(data) if ", and " in each]
    with replaying(reply, delay=0.2) as server:
        folders = (Path(tempfile.mkdtemp(dir=scratch)) for _ in itertools.count())
        rounds = ((folder, job) for folder in folders for job in jobs(chance.sample(long, 40), folder, server.url))
        while kills.total() < wanted:
            folder, (name, job) = next(rounds)
            more, again = broken_job(job, folder, server, chance)
            kills[name], asked_again = kills[name] + more, asked_again + again
            print(f"{name}: the same tables after {more} kills; {again} requests were sent again", flush=True)
    print(f"{kills.total()} kills lost nothing, and {asked_again} requests were sent again: {dict(kills)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kills", type=int, default=KILLS, metavar="N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.data, Path(scratch), args.kills)
