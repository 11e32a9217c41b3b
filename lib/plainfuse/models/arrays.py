"""A small network's file: its settings as JSON and its weights, in a NumPy archive with no pickle."""

import io
import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from plainfuse.errors import InputError
from plainfuse.models.resolver import model_bytes

_FORMAT = 1
_LARGE = 1_000_000  # a table with more numbers than this is stored as bytes, with a scale for each row


@dataclass(frozen=True, eq=False)
class StoredNetwork:
    job: str  # that trained it
    config: dict[str, Any]
    weights: dict[str, NDArray[np.float32]]

    def to_bytes(self) -> bytes:
        header = json.dumps({"format": _FORMAT, "job": self.job, "config": self.config})
        arrays: dict = {"header": np.frombuffer(header.encode(), dtype=np.uint8)}
        for name, value in self.weights.items():
            if value.size > _LARGE:
                scale = arrays[f"scales/{name}"] = np.abs(value).max(axis=-1, keepdims=True).clip(1e-9) / 127
                arrays[f"weights/{name}"] = (value / scale).round().astype(np.int8)
            else:
                arrays[f"weights/{name}"] = value.astype(np.float16)
        file = io.BytesIO()
        np.savez_compressed(file, **arrays)
        return file.getvalue()


@cache
def _parsed(stored: bytes) -> StoredNetwork:
    archive = np.load(io.BytesIO(stored), allow_pickle=False)
    header = json.loads(archive["header"].tobytes())
    if header["format"] != _FORMAT:
        raise ValueError("a later version wrote it")
    names = (key.removeprefix("weights/") for key in archive if key.startswith("weights/"))
    weights = {name: archive[f"weights/{name}"].astype(np.float32) * archive.get(f"scales/{name}", 1) for name in names}
    return StoredNetwork(header["job"], header["config"], weights)


def load_network(name: str, job: str) -> StoredNetwork:
    stored = model_bytes(name)
    with suppress(ValueError, LookupError, EOFError, BadZipFile):
        if (network := _parsed(stored)).job == job:
            return network
    raise InputError(f"{name} is not a model from this version's `{job}`")
