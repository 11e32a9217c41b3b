"""The one place where a network's input is cut into batches: by length, within a budget of tokens, and padded."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from plainfuse.backends.keras.runtime import has_fixed_shapes, is_out_of_memory, on_gpu
from plainfuse.errors import ModelError

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_CPU_TOKENS = 1_024  # a core multiplies no faster with more, and they would leave its cache
_GPU_TOKENS = 32_768
# glibc keeps what a batch has freed, in holes that the next network cannot use. That would come to a gigabyte.
release_memory = getattr(ctypes.CDLL(None), "malloc_trim", lambda _: None)


def token_budget() -> int:
    return _GPU_TOKENS if on_gpu() else _CPU_TOKENS


def padded_size(size: int, least: int = 32) -> int:
    """Where each shape is compiled, a power of two, so that there are few."""
    return max(least, 1 << (size - 1).bit_length()) if has_fixed_shapes() else size


def padded(rows: Sequence[Sequence[int]], value: int = 0) -> NDArray[np.int32]:
    """As a matrix, which may have spare rows. They repeat the first, so that a network can take them as any other."""
    matrix = np.full((padded_size(len(rows), least=8), padded_size(max(map(len, rows)))), value, dtype=np.int32)
    for at, line in enumerate(matrix):
        row = rows[at if at < len(rows) else 0]
        line[: len(row)] = row
    return matrix


def mask(rows: Sequence[Sequence[Any]]) -> NDArray[np.int32]:
    """1 where `padded(rows)` has a token."""
    return padded([[1] * len(row) for row in rows])


def in_batches(
    items: Sequence[Item],
    length: Callable[[Item], int],
    run: Callable[[list[Item]], Sequence[Answer]],
    scale: float = 1,
) -> list[Answer]:
    """`run`'s answer for each item, in the items' order. If memory runs out, this batch and all later ones are halved.

    `scale` multiplies the budget of tokens.
    """
    budget = int(token_budget() * scale)
    waiting = sorted(range(len(items)), key=lambda at: -length(items[at]))
    answers: dict[int, Answer] = {}
    while len(answers) < len(items):
        width = padded_size(max(1, length(items[waiting[len(answers)]])))
        batch = waiting[len(answers) : len(answers) + max(1, budget // width)]
        try:
            answers.update(zip(batch, run([items[at] for at in batch]), strict=True))
        except Exception as error:
            if not is_out_of_memory(error):
                raise
            if len(batch) == 1:
                raise ModelError(
                    "a model ran out of memory on one text; give each task more, or fewer tasks"
                ) from error
            budget = len(batch) * width // 2
        release_memory(0)
    return [answers[at] for at in range(len(items))]
