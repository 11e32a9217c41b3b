"""Documents back as files."""

import hashlib
import re
from pathlib import Path

from plainfuse.errors import InputError
from plainfuse.files.input_spec import FORMATS
from plainfuse.files.writing import replacing

_NAME_BYTES = 200


def path_for(id: str) -> Path:
    """A file's own path comes back as it was. Any other id is made a safe name, with a hash that keeps it apart."""
    parts = id.split("/")
    is_a_path = all(part.strip(".") and len(part.encode()) <= _NAME_BYTES for part in parts)
    if is_a_path and not re.search(r'[\\:*?"<>|\x00-\x1f]', id) and id.rpartition(".")[2].lower() in FORMATS["text"]:
        return Path(*parts)
    name = re.sub(r"[^\w-]+", "_", id, flags=re.ASCII)[:100]
    return Path(f"{name}.txt" if name == id else f"{name}-{hashlib.sha256(id.encode()).hexdigest()[:8]}.txt")


def write_document(folder: Path, id: str, simplification: str) -> None:
    """No file is replaced, as it may be the original, or have been edited since."""
    file, content = folder / path_for(id), simplification.encode()
    if file.exists() and not (file.is_file() and file.read_bytes() == content):
        raise InputError(f"{file} is there already, with other text; give a new folder with --to")
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as unfinished:
        unfinished.write_bytes(content)
