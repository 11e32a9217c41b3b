"""One passage's fault costs only that passage. A fault of the models, settings or machine fails the run."""

import time
from collections.abc import Sequence
from dataclasses import replace

from plainfuse.errors import InputError, ModelError
from plainfuse.pipeline.flow import Step
from plainfuse.pipeline.records import Passage
from plainfuse.settings import Settings


def described(step: str, error: Exception) -> str:
    """The error in words. One that every other passage would meet too is raised again."""
    of_the_device = type(error).__module__.startswith("tensorflow") and type(error).__name__ != "InvalidArgumentError"
    if of_the_device or isinstance(error, InputError | ModelError | ImportError | OSError | MemoryError):
        raise error
    return f"{step}: {type(error).__name__}: {error}"


def carefully(step: Step, passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    """The step, timed, on the passages that have no error yet."""
    sound, started = [each for each in passages if not each.error], time.perf_counter()
    done = iter(_halving(step, sound, settings) if sound else ())
    share = {step.__name__: (time.perf_counter() - started) / max(1, len(sound))}
    return [each if each.error else replace(next(done), seconds=each.seconds | share) for each in passages]


def _halving(step: Step, passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    try:
        return step(passages, settings)
    except Exception as error:
        fault = described(step.__name__, error)
    if len(passages) == 1:
        return [replace(passages[0], error=fault)]
    middle = len(passages) // 2
    return [*_halving(step, passages[:middle], settings), *_halving(step, passages[middle:], settings)]
