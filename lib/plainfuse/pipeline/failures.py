"""One passage's fault costs only that passage. A fault of the models, settings or machine fails the run."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from plainfuse.errors import InputError, ModelError
from plainfuse.pipeline.records import Passage
from plainfuse.settings import Settings

Step = Callable[[Sequence[Passage], Settings], list[Passage]]


def described(step: str, error: Exception) -> str:
    """The error in words. One that every other passage would meet too is raised again."""
    of_the_device = type(error).__module__.startswith("tensorflow") and type(error).__name__ != "InvalidArgumentError"
    if of_the_device or isinstance(error, InputError | ModelError | ImportError | OSError | MemoryError):
        raise error
    return f"{step}: {type(error).__name__}: {error}"


def carefully(step: Step, passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    """The step, timed. A passage on which it raises gets an `error`."""
    started, name = time.perf_counter(), step.__name__
    done = _halving(step, passages, settings)
    share = (time.perf_counter() - started) / len(passages)
    return [
        replace(new, seconds=old.seconds | {name: old.seconds.get(name, 0) + share})
        for old, new in zip(passages, done, strict=True)
    ]


def _halving(step: Step, passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    try:
        return step(passages, settings)
    except Exception as error:
        fault = described(step.__name__, error)
    if len(passages) == 1:
        return [replace(passages[0], error=fault)]
    middle = len(passages) // 2
    return [*_halving(step, passages[:middle], settings), *_halving(step, passages[middle:], settings)]
