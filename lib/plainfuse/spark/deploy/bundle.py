"""Archives that carry plainfuse, its environment and its models to executors that have none of them.

Each is built once, in the cache folder, under a name that changes with its content.
"""

import hashlib
import os
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import distributions
from pathlib import Path

from plainfuse.models.cache import cache_folder, file_hash
from plainfuse.models.resolver import PRETRAINED_FILES, bundled_name, pretrained_folder
from plainfuse.named_files import copy_name, named_file
from plainfuse.pipeline.needs import language_data, pretrained_models
from plainfuse.settings import Settings

# Executors bring their own pyspark, which must be the cluster's; the rest is for building, testing or C++.
_LEFT_OUT = ("pyspark", "py4j", "pip", "mypy", "ruff", "deltalake", "clang", "tensorflow/include", "plainfuse")


def code_archive() -> Path:
    package = Path(__file__).parents[2]
    files = {f"plainfuse/{path.relative_to(package)}": path for path in _files_in(package)}

    def write(file: Path) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            for name, path in files.items():
                archive.write(path, name)

    return _cached("plainfuse", ".zip", _stamps(files), write)


def models_archive(settings: Settings) -> Path:
    """The parser, the pretrained models that these settings use, and the user's own model files."""
    files: dict[str, Path] = {}
    for folder in language_data(settings):
        files |= {str(path.relative_to(folder.parent)): path for path in _files_in(folder)}
    for name in pretrained_models(settings):
        files |= {f"{bundled_name(name)}/{file}": pretrained_folder(name) / file for file in PRETRAINED_FILES}
    files |= {bundled_name(name): Path(name) for _, name in settings.models if name and Path(name).is_file()}
    return _cached("models", ".tar", _stamps(files), lambda file: _tar(file, files))


def named_files_archive(paths: Sequence[str]) -> Path:
    """Apart from the models, so that a changed glossary does not pack those again."""
    files = {copy_name(path): named_file(path) for path in paths}
    hashes = [f"{name} {file_hash(file)}" for name, file in files.items()]
    return _cached("named", ".tar", hashes, lambda file: _tar(file, files))


def environment_archive() -> Path:
    """The installed libraries. They need the same system, and the same minor version of Python."""
    libraries = Path(sysconfig.get_path("purelib"))

    def write(file: Path) -> None:
        files = {path.relative_to(libraries).as_posix(): path for path in _files_in(libraries)}
        left_out = tuple(f"{folder}/" for folder in _LEFT_OUT)
        _tar(file, {name: path for name, path in files.items() if not name.startswith(left_out)})

    versions = sorted(f"{each.name} {each.version}" for each in distributions(path=[str(libraries)]))
    return _cached("environment", ".tar", [sysconfig.get_config_var("SOABI"), *versions], write)


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def _stamps(files: Mapping[str, Path]) -> list[str]:
    return [f"{name} {path.stat().st_size} {path.stat().st_mtime_ns}" for name, path in files.items()]


def _tar(file: Path, files: Mapping[str, Path]) -> None:
    """Not compressed: on a cluster's network, that would cost more time than it saves."""
    with tarfile.open(file, "w", dereference=True) as archive:
        for name, path in files.items():
            archive.add(path, name)


def _cached(what: str, ending: str, content: Iterable[str], write: Callable[[Path], None]) -> Path:
    digest = hashlib.sha256("\n".join(content).encode()).hexdigest()[:12]
    archive = cache_folder() / "archives" / f"{what}-{digest}{ending}"
    if not archive.exists():
        archive.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
            write(Path(scratch) / archive.name)
            os.replace(Path(scratch) / archive.name, archive)
    return archive
