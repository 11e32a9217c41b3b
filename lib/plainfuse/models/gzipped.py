"""A model that is plain data, stored as gzipped JSON."""

import gzip
import json
from collections.abc import Callable
from typing import TypeVar

from plainfuse.errors import InputError
from plainfuse.models.resolver import model_bytes

T = TypeVar("T")


def packed(model: object, format: int) -> bytes:
    """The same model gives the same bytes, and so the same hash."""
    return gzip.compress(json.dumps({"format": format, **vars(model)}, sort_keys=True).encode(), mtime=0)


def unpacked(name: str, kind: Callable[..., T], format: int, job: str) -> T:
    stored = model_bytes(name)
    try:
        fields = json.loads(gzip.decompress(stored))
        if fields.pop("format") != format:
            raise ValueError("another format")
        return kind(**fields)
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{name} is not a model from this version's `{job}` ({error})") from None
