"""Runs the core on every core, remembering the neural models' answers from one benchmark to the next."""

import json
import multiprocessing
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import TypeVar

from plainfuse.models.resolver import cache_folder, model_hash
from plainfuse.proposers.builtin import calls
from plainfuse.ranking.features import neural
from plainfuse.settings import Models

T = TypeVar("T")


@cache
def _memory() -> sqlite3.Connection:
    memory = sqlite3.connect(cache_folder() / "benchmarks.sqlite", timeout=600, isolation_level=None)
    memory.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, value)"
    )
    return memory


def remembering(answer: Callable[[str, str, Sequence[str]], list[T]]) -> Callable[[str, str, Sequence[str]], list[T]]:
    """For a function from (model, source, texts) to one answer for each text."""

    def recalled(model: str, source: str, texts: Sequence[str]) -> list[T]:
        keys = {text: json.dumps([model, source, text]) for text in texts}
        query = "SELECT value FROM answers WHERE key = ?"
        known = {text: row[0] for text, key in keys.items() if (row := _memory().execute(query, [key]).fetchone())}
        if missing := [text for text in keys if text not in known]:
            for text, value in zip(missing, answer(model, source, missing), strict=True):
                known[text] = json.dumps(value, default=float)
                _memory().execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", [keys[text], known[text]])
        return [json.loads(known[text]) for text in texts]

    return recalled


def _prepare(remember: bool) -> None:
    if remember:
        for role in neural.PRETRAINED:
            neural.SCORERS[role] = remembering(neural.SCORERS[role])
        calls.rewrites, calls.surprises = map(_by_adapter, (calls.rewrites, calls.surprises))


def _by_adapter(call: Callable[[Models, str, Sequence], list[T]]) -> Callable[[Models, str, Sequence], list[T]]:
    def recalled(models: Models, source: str, asked: Sequence) -> list[T]:
        answer = remembering(lambda _, source, missing: call(models, source, missing))
        return answer(model_hash(models.rewriter), source, asked)

    return recalled


@cache
def pool(remember: bool = True) -> ProcessPoolExecutor:
    """One single-threaded process a core, as Spark runs them. Timings must pass `remember=False`."""
    os.environ["OMP_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), _prepare, (remember,))


def each(function: Callable[..., T], *arguments: Iterable, remember: bool = True) -> list[T]:
    return list(pool(remember).map(function, *arguments, chunksize=4))
