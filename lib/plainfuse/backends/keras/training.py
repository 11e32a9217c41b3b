"""The loop that trains every network. A run that is stopped goes on from its checkpoint, to the same weights."""

import hashlib
import logging
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from plainfuse.backends.keras.batching import release_memory
from plainfuse.backends.keras.runtime import compiled, keras, ops
from plainfuse.errors import InputError

log = logging.getLogger("plainfuse")
_SAVE_EVERY = 60  # seconds
Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    """Where a training run keeps its checkpoint."""

    file: Path
    task: str  # a hash of the data and options


@contextmanager
def resumable(output: Path, *data_and_options: object) -> Iterator[Progress]:
    """A checkpoint beside the model's file, until that is written."""
    task = hashlib.sha256(repr(data_and_options).encode(errors="replace")).hexdigest()
    progress = Progress(output.with_name(f"{output.name}.checkpoint"), task)
    yield progress
    progress.file.unlink(missing_ok=True)


def shuffled_batches(items: Sequence[Item], length: Callable[[Item], int], size: int, epochs: int) -> list[list[Item]]:
    """Each pass in another order, and each batch of like lengths so that little is padding."""
    chance, batches = random.Random(0), []
    for _ in range(epochs):
        alike = sorted(items, key=lambda item: length(item) + 6 * chance.random())
        starts = range(0, len(alike), size)
        batches += [alike[at : at + size] for at in chance.sample(starts, len(starts))]
    return batches


def train(
    network: keras.Model,
    loss: Callable[..., Any],
    peak_rate: float,
    batches: int,
    batch: Callable[[int], Sequence[np.ndarray]],
    progress: Progress,
) -> None:
    """Adam, with a warm-up and a cosine decay. `batch` gives a numbered batch's answers, and then its inputs."""
    warm_up = batches // 20
    rate = keras.optimizers.schedules.CosineDecay(0.0, batches - warm_up, warmup_target=peak_rate, warmup_steps=warm_up)
    network.compile(keras.optimizers.Adam(rate, global_clipnorm=1.0), loss, jit_compile=False)
    network.optimizer.build(network.trainable_variables)
    frozen = {id(each) for each in network.non_trainable_weights}  # what else does not train is dropout's seeds
    state = [each for each in (*network.variables, *network.optimizer.variables) if id(each) not in frozen]
    if progress.file.exists():
        _restore(state, progress)
        log.info(f"Going on from batch {int(network.optimizer.iterations):,} in {progress.file}")
    step = compiled(lambda wanted, *inputs: network.train_step((inputs, wanted)), network, xla=False)
    saved = time.monotonic()
    for number in range(int(network.optimizer.iterations) + 1, batches + 1):
        mean_loss = step(*batch(number - 1))["loss"]
        if time.monotonic() - saved >= _SAVE_EVERY or number == batches:
            log.info(f"Batch {number:,} of {batches:,}: loss {mean_loss:.3f}")
            network.reset_metrics()
            saved = time.monotonic()
            _save(state, progress)
            release_memory(0)


def _save(state: Sequence[keras.Variable], progress: Progress) -> None:
    unfinished = progress.file.with_name(f"{progress.file.name}.part")
    with unfinished.open("wb") as file:
        np.savez(file, *map(ops.convert_to_numpy, state), task=progress.task)
    unfinished.replace(progress.file)


def _restore(state: Sequence[keras.Variable], progress: Progress) -> None:
    try:
        with np.load(progress.file, allow_pickle=False) as archive:
            if archive["task"] != progress.task:
                raise ValueError("another task")
            for number, variable in enumerate(state):
                variable.assign(archive[f"arr_{number}"])
    except (ValueError, LookupError, EOFError, BadZipFile):
        raise InputError(f"{progress.file} is no checkpoint of this data and these options; delete it") from None


def weights_of(network: keras.Model) -> dict[str, np.ndarray]:
    return {name: ops.convert_to_numpy(variable) for name, variable in _named(network).items()}


def assign_weights(network: keras.Model, weights: Mapping[str, np.ndarray]) -> None:
    for name, variable in _named(network).items():
        variable.assign(weights[name])


def _named(network: keras.Model) -> dict[str, keras.Variable]:
    """By names of our own, so that a stored model does not depend on Keras's order of layers."""
    return {f"{layer.name}.{weight.name}": weight for layer in network.layers for weight in layer.weights}
