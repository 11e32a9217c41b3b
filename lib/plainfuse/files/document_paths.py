"""Where each exported document goes in a folder. No two share a path, and none replaces a file."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from plainfuse.errors import InputError
from plainfuse.files.writing import replacing
from plainfuse.formats import format_of

_NAME_BYTES = 255
_NOT_ON_WINDOWS = re.compile(r'[\\:*?"<>|\x00-\x1f]')
_ENDINGS = {"word": ".docx", "html": ".html"}  # for a name that is made up; any other format gets .txt


def paths_for(formats: Mapping[str, str], read_from_files: Sequence[str] = ()) -> dict[str, Path]:
    """A path of its own for each id, given its format. An id that is a path with that format's ending stays as it is.

    Any other is made a safe name, with a hash if that is needed to keep it apart.
    """
    legal_here = set(() if os.name == "nt" else read_from_files)
    own = {
        id: Path(id)
        for id, format in formats.items()
        if _is_a_path(id, format) and (id in legal_here or not _NOT_ON_WINDOWS.search(id))
    }
    folders = {folder for path in own.values() for folder in path.parents}
    paths = {id: path for id, path in own.items() if path not in folders}
    taken = {str(path).lower() for path in (*paths.values(), *folders)}
    for id in sorted(formats.keys() - paths.keys()):
        stem, ending = re.sub(r"[^\w-]+", "_", id, flags=re.ASCII)[:100], _ENDINGS.get(formats[id], ".txt")
        name = stem if stem == id else _hashed(stem, id)
        while (name + ending).lower() in taken:
            name = _hashed(stem, name)
        taken.add((name + ending).lower())
        paths[id] = Path(name + ending)
    return paths


def _is_a_path(id: str, format: str) -> bool:
    are_names = all(part not in ("", ".", "..") and len(part.encode()) <= _NAME_BYTES for part in id.split("/"))
    named = format_of(id)
    return are_names and named is not None and (named == "word") == (format == "word")


def _hashed(stem: str, seed: str) -> str:
    return f"{stem}-{hashlib.sha256(seed.encode()).hexdigest()[:8]}"


def write_document(file: Path, content: bytes) -> None:
    """No file is replaced, as it may be the original, or have been edited since."""
    if file.exists() and not (file.is_file() and file.read_bytes() == content):
        raise InputError(f"{file} is there already, with other text; give a new folder with --to")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}; give a new folder with --to") from None
    with replacing(file) as unfinished:
        unfinished.write_bytes(content)
