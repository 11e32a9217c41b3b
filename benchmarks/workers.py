"""Runs the core on every core."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import repeat
from typing import TypeVar

from plainfuse.pipeline.flow import BATCH, batches, simplify_texts
from plainfuse.pipeline.records import Simplified, Text
from plainfuse.settings import Settings

T = TypeVar("T")


@cache
def pool() -> ProcessPoolExecutor:
    """One single-threaded process a core, as Spark runs them; or as many as WORKERS says."""
    os.environ["OMP_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(int(os.environ.get("WORKERS", 0)) or None, multiprocessing.get_context("spawn"))


def each(function: Callable[..., T], *arguments: Iterable) -> list[T]:
    return list(pool().map(function, *arguments, chunksize=4))


def simplified(texts: Sequence[Text], settings: Settings) -> list[Simplified]:
    return [done for some in pool().map(simplify_texts, batches(iter(texts), BATCH), repeat(settings)) for done in some]
