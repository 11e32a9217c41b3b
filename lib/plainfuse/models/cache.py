"""The folder of downloads. What is in it is checked by its hash, and fetched again if it is damaged."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from plainfuse.errors import ModelError

_RECEIPT = ".sha256"  # in each folder: the hash that it had when it was fetched
_checked: set[Path] = set()


def cache_folder() -> Path:
    return Path(os.environ.get("PLAINFUSE_CACHE") or Path.home() / ".cache" / "plainfuse")


def file_hash(file: Path, kind: str = "sha256", prefix: bytes = b"") -> str:
    digest = hashlib.new(kind, prefix)
    with file.open("rb") as content:
        while block := content.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def folder_hash(folder: Path) -> str:
    files = sorted(file for file in folder.rglob("*") if file.is_file() and file.name != _RECEIPT)
    lines = (f"{file.relative_to(folder).as_posix()} {file_hash(file)}\n" for file in files)
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def cached(name: str, origin: str, install: Callable[[Path], Path], sha256: str | None = None) -> Path:
    """The folder of this name. `install` fills one inside the scratch folder that it is given, and returns it.

    With no `sha256` to go by, a folder that has no receipt is trusted, as a user may have copied it there.
    """
    folder = cache_folder() / name
    if folder not in _checked and not _is_whole(folder, sha256):
        why = ", as its copy is damaged" if folder.exists() else ""
        print(f"Fetching {name} from {origin}{why}", file=sys.stderr)
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                fetched = install(Path(scratch))
                (fetched / _RECEIPT).write_text(folder_hash(fetched), encoding="ascii")
                if not _is_whole(folder, sha256):  # else another process fetched it meanwhile
                    shutil.rmtree(folder, ignore_errors=True)
                    fetched.rename(folder)
        except Exception as error:
            if not _is_whole(folder, sha256):
                raise ModelError(f"cannot fetch {name} from {origin} ({error}); copy it to {folder}") from error
    _checked.add(folder)
    return folder


def _is_whole(folder: Path, sha256: str | None) -> bool:
    receipt = folder / _RECEIPT
    wanted = sha256 or (receipt.read_text(encoding="ascii", errors="replace") if receipt.is_file() else None)
    return folder.is_dir() and (wanted is None or folder_hash(folder) == wanted)
