"""A Hugging Face model's files."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from plainfuse.errors import InputError, ModelError
from plainfuse.models.resolver import pretrained_folder


@dataclass(frozen=True)
class Checkpoint:
    config: dict[str, Any]
    weights: dict[str, NDArray[np.float32]]
    tokenizer: Tokenizer


def load_checkpoint(name: str, *model_types: str) -> Checkpoint:
    folder = pretrained_folder(name)
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    if config.get("model_type") not in model_types:
        raise InputError(f"{name} is a {config.get('model_type')} model; this step takes {' or '.join(model_types)}")
    try:
        tokenizer, stored = Tokenizer.from_file(str(folder / "tokenizer.json")), load_file(folder / "model.safetensors")
    except Exception as error:
        raise ModelError(f"cannot load {name} from {folder} ({error}); delete it and fetch it again") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # so "</s>" in a user's text is text
    weights = {
        key.removeprefix("transformer.").removeprefix(f"{config['model_type']}."): value.astype(np.float32, copy=False)
        for key, value in stored.items()
    }
    return Checkpoint(config, weights, tokenizer)
