"""Where the input is, and what its columns are called."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from plainfuse.errors import InputError

# Each format, and the file endings that stand for it.
FORMATS = {
    "csv": ("csv", "tsv", "tab"),
    "text": ("txt", "text", "md", "markdown"),
    "xlsx": ("xlsx",),
    "jsonl": ("jsonl", "ndjson", "json"),
    "parquet": ("parquet",),
}


@dataclass(frozen=True)
class InputSpec:
    path: Any  # a path, a glob, a table's name or a DataFrame
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # our name -> the input's
    keep: tuple[str, ...] = ()
    format: str | None = None  # None: by the file's ending
    encoding: str = "utf-8"
    name: str = "DataFrame"  # the place of a DataFrame's rows
    only: Any = None  # a DataFrame of the ids to read; None: all

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise InputError(f"unknown format {self.format!r}; use one of {', '.join(FORMATS)}")
        try:
            "".encode(self.encoding)  # `codecs.lookup` would also take those that are not for text, such as base64
        except LookupError:
            raise InputError(f"unknown --encoding {self.encoding!r}; try utf-8, windows-1252 or utf-16") from None

    def names(self, role: str) -> list[str]:
        """The input's columns for one of ours, as `plain_name` spells them."""
        return [plain_name(name) for name in self.columns.get(role, (role,))]


def plain_name(name: str) -> str:
    """A column's name without the differences that do not matter: "Rewrite 1 " is `rewrite_1`."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def plain_names(names: Iterable[str], unique: Sequence[str]) -> list[str]:
    """Distinct plain names for a header. A repeated name is numbered, unless it is one that must be `unique`."""
    found: list[str] = []
    for position, name in enumerate(map(plain_name, names), start=1):
        if name in found and name in unique:
            raise InputError(f"two columns are named {name!r}; rename or remove one")
        if not name or name in found:
            name = f"{name or 'column'}_{position}"
        while name in found:
            name += "0"
        found.append(name)
    return found
