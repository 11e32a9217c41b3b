"""Finds every model: in the package, in a folder, in a Spark archive, in the cache, or by downloading it once."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from plainfuse.errors import InputError, ModelError
from plainfuse.models import conda_forge

BUNDLE = "PLAINFUSE_BUNDLE"  # the variable that names the folder of a models archive
PARSER = "en_core_web_sm-3.8.0"
NLTK_DATA = "nltk_data-2022.05.27"
PRETRAINED_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# The commit of each Hugging Face model that plainfuse names. Any other is taken at its main branch.
REVISIONS = {
    "cross-encoder/nli-MiniLM2-L6-H768": "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    "cross-encoder/nli-deberta-v3-base": "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


def cache_folder() -> Path:
    return Path(os.environ.get("PLAINFUSE_CACHE") or Path.home() / ".cache" / "plainfuse")


def bundled_name(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _in_bundle(name: str) -> Path | None:
    """Where spark-submit.sh put a model on an executor."""
    bundle = os.environ.get(BUNDLE)
    return Path(bundle, name).absolute() if bundle and Path(bundle, name).exists() else None


@cache
def _shipped() -> dict[str, Traversable]:
    folder = files("plainfuse.models") / "shipped"
    return {file.name.partition(".")[0]: file for file in folder.iterdir() if not file.name.endswith(".md")}


@cache
def _shipped_bytes(name: str) -> bytes:
    return _shipped()[name].read_bytes()


def model_bytes(name: str) -> bytes:
    """A small model: a shipped one by its name without the ending, or a file by its path."""
    if name in _shipped():
        return _shipped_bytes(name)
    try:
        return (_in_bundle(bundled_name(name)) or Path(name)).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the model {name}: {error.strerror}; give the path of a trained model") from None


def model_hash(name: str) -> str:
    return hashlib.sha256(model_bytes(name)).hexdigest()


@cache
def pretrained_folder(name: str) -> Path:
    """A Hugging Face model's folder. The network is asked only for files that the cache lacks."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if bundled := _in_bundle(bundled_name(name)):
        return bundled
    if Path(name).is_dir():
        missing = [file for file in PRETRAINED_FILES if not (Path(name) / file).is_file()]
        if missing:
            raise InputError(f"the model folder {name} lacks {', '.join(missing)}")
        return Path(name)
    try:
        for file in PRETRAINED_FILES:
            cached = try_to_load_from_cache(name, file, revision=REVISIONS.get(name))
            path = cached if isinstance(cached, str) else hf_hub_download(name, file, revision=REVISIONS.get(name))
    except Exception as error:
        raise ModelError(
            f"{name} is not a folder and cannot be downloaded from huggingface.co ({type(error).__name__}); "
            "check the name and the network, or use --profile fast"
        ) from error
    return Path(path).parent


@cache
def pretrained_hash(name: str) -> str:
    """The SHA-256 of the weights, so that a model is the same one under any name or path."""
    with (pretrained_folder(name) / "model.safetensors").open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()


def parser_folder() -> Path:
    return _installed(PARSER, conda_forge.install_parser)


def nltk_folder() -> Path:
    return _installed(NLTK_DATA, conda_forge.install_nltk_data)


def _installed(name: str, install: Callable[[Path], Path]) -> Path:
    folder = _in_bundle(name) or cache_folder() / name
    if not folder.is_dir():
        print(f"Fetching {name} from conda-forge", file=sys.stderr)
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                install(Path(scratch)).rename(folder)
        except Exception as error:
            if not folder.is_dir():  # else another process installed it meanwhile
                raise ModelError(f"cannot fetch {name} from conda-forge ({error}); copy it to {folder}") from error
    return folder
