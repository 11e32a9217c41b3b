"""Finds every model: in the package, in a folder, in a Spark archive, in the cache, or by downloading it once."""

import hashlib
import os
import re
import sys
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from plainfuse.errors import InputError, ModelError
from plainfuse.models import conda_forge
from plainfuse.models.cache import cached, file_hash

BUNDLE = "PLAINFUSE_BUNDLE"  # the variable that names the folder of a models archive
PARSER = "en_core_web_sm-3.8.0"
_PARSER_SHA256 = "7eb475cc0deb930f03262d56c8cd0024844b4bd2451b9e08aba86f0339d38649"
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


def bundled_name(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _in_bundle(name: str) -> Path | None:
    """Where spark-submit.sh put a model on an executor."""
    bundle = os.environ.get(BUNDLE)
    return Path(bundle, name).absolute() if bundle and Path(bundle, name).exists() else None


@cache
def _shipped() -> dict[str, Any]:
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
    """A Hugging Face model's folder. The network is asked only for files that the cache lacks, or has damaged."""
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
            path = try_to_load_from_cache(name, file, revision=REVISIONS.get(name))
            if not isinstance(path, str) or _is_damaged(Path(path)):
                print(f"Fetching {file} of {name}", file=sys.stderr)
                path = hf_hub_download(name, file, revision=REVISIONS.get(name), force_download=isinstance(path, str))
    except Exception as error:
        raise ModelError(
            f"{name} is not a folder and cannot be downloaded from huggingface.co ({type(error).__name__}); "
            "check the name and the network, or use --profile fast"
        ) from error
    return Path(str(path)).parent


def _is_damaged(file: Path) -> bool:
    """Hugging Face's cache names a large file by its SHA-256, and a small one as git does."""
    name = file.resolve().name
    if re.fullmatch("[0-9a-f]{64}", name):
        return _sha256(file.resolve(), file.stat().st_mtime_ns) != name
    if re.fullmatch("[0-9a-f]{40}", name):
        return file_hash(file, "sha1", prefix=b"blob %d\0" % file.stat().st_size) != name
    return False


@cache
def _sha256(file: Path, modified: int) -> str:
    return file_hash(file)


@cache
def pretrained_hash(name: str) -> str:
    """The SHA-256 of the weights, so that a model is the same one under any name or path."""
    weights = (pretrained_folder(name) / "model.safetensors").resolve()
    return _sha256(weights, weights.stat().st_mtime_ns)


def parser_folder() -> Path:
    return _in_bundle(PARSER) or cached(PARSER, "conda-forge", conda_forge.install_parser, _PARSER_SHA256)


def nltk_folder() -> Path:
    return _in_bundle(NLTK_DATA) or cached(NLTK_DATA, "conda-forge", conda_forge.install_nltk_data)
