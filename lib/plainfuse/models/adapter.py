"""A low-rank adapter (Hu et al. 2021) for a T5 model, stored as a NumPy archive with no pickle."""

import io
from dataclasses import dataclass
from functools import cache
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from plainfuse.errors import InputError
from plainfuse.models.resolver import model_bytes, pretrained_hash
from plainfuse.settings import Models

_FORMAT = 1
Codes = tuple[int, int, int]  # a control's rows of the table of control vectors
OPEN = 10  # the row that leaves a choice to the writer


@dataclass(frozen=True, eq=False)
class Adapter:
    base: str  # the name of the model that it was trained on
    base_sha256: str
    vocabulary: NDArray[np.int32]  # the tokens that it may write besides its source's
    weights: dict[str, NDArray[np.float32]]  # "controls", and "<matrix>.down" and "<matrix>.up" for each matrix

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        arrays: dict = {f"weights/{key}": value.astype(np.float16) for key, value in self.weights.items()}
        np.savez_compressed(
            file, format=_FORMAT, base=[self.base, self.base_sha256], vocabulary=self.vocabulary, **arrays
        )
        return file.getvalue()


@cache
def _parsed(stored: bytes) -> Adapter:
    archive = np.load(io.BytesIO(stored), allow_pickle=False)
    if archive["format"] != _FORMAT:
        raise ValueError("a later version wrote it")
    keys = (key for key in archive if key.startswith("weights/"))
    weights = {key.removeprefix("weights/"): archive[key].astype(np.float32) for key in keys}
    if len(weights["controls"]) == OPEN:  # it was trained with every control given
        weights["controls"] = np.pad(weights["controls"], ((0, 1), (0, 0)))
    base, sha256 = archive["base"].tolist()
    return Adapter(base, sha256, archive["vocabulary"], weights)


def load_adapter(name: str) -> Adapter:
    stored = model_bytes(name)
    try:
        return _parsed(stored)
    except (ValueError, LookupError, EOFError, BadZipFile):
        raise InputError(f"{name} is not an adapter from this version's `train-rewriter`") from None


def adapter_and_base(models: Models) -> tuple[str, str]:
    """Each follows from the other if only one is set. A base that the default adapter does not fit gets the shipped
    one for flan-t5-small."""
    name, base = models.rewriter, models.rewriter_base
    if base and "rewriter" not in models.model_fields_set and load_adapter(name).base_sha256 != pretrained_hash(base):
        name = "rewriter-open"
    return name, base or load_adapter(name).base


def check_base(name: str, base: str) -> None:
    """Fetch the base model, and refuse it unless the adapter was trained on those very weights."""
    adapter = load_adapter(name)
    if adapter.base_sha256 != pretrained_hash(base):
        raise InputError(f"the adapter {name} was trained on {adapter.base}, not {base}; set models.rewriter_base")
