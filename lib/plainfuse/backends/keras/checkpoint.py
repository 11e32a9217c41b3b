"""A Hugging Face model's files."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (with it, NumPy reads weights that were saved in bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from plainfuse.errors import InputError, ModelError
from plainfuse.models.resolver import pretrained_folder

Weights = Mapping[str, NDArray[np.float32]]
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


class StoredWeights(Weights):
    """Each is read when it is asked for, so that loading never holds a second copy of the model."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with safe_open(file, "np") as stored:
            self._keys = {_plain(key): key for key in stored.keys()}  # noqa: SIM118  (it is no dict)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        with safe_open(self._file, "np") as stored:
            return stored.get_tensor(self._keys[name]).astype(np.float32, copy=False)

    def __contains__(self, name: object) -> bool:
        return name in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def _plain(key: str) -> str:
    layer, dot, part = re.sub(r"^(transformer|bert|roberta|deberta)\.", "", key).rpartition(".")
    return layer + dot + _OLD_NAMES.get(part, part)


@dataclass(frozen=True)
class Checkpoint:
    config: dict[str, Any]
    weights: Weights
    tokenizer: Tokenizer


def load_checkpoint(name: str, *model_types: str) -> Checkpoint:
    folder = pretrained_folder(name)
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    if config.get("model_type") not in model_types:
        raise InputError(f"{name} is a {config.get('model_type')} model; this step takes {' or '.join(model_types)}")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        weights = StoredWeights(folder / "model.safetensors")
    except Exception as error:
        raise ModelError(f"cannot load {name} from {folder} ({error}); delete it and fetch it again") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # so "</s>" in a user's text is text
    return Checkpoint(config, weights, tokenizer)
