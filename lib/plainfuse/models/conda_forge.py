"""The two downloads that are not on PyPI or Hugging Face: spaCy's English model, and NLTK's data."""

import asyncio
import json
import pickle
import tarfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import IO, Literal

from plainfuse.models.cache import file_hash

_NLTK_FILES = ("corpora/stopwords/english", "punkt/PY3/english.pickle", "/averaged_perceptron_tagger.pickle")


def install_parser(scratch: Path) -> Path:
    from rattler import package_streaming

    sha256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
    package = _download("spacy-model-en_core_web_sm ==3.8.0", "noarch", sha256, scratch)
    package_streaming.extract(package, scratch / "in")
    return next(scratch.rglob("en_core_web_sm-3.8.0"))


def install_nltk_data(scratch: Path) -> Path:
    """The package is 500 MB, of which 6 are kept. Its pickles, which its hash vouches for, are stored as text."""
    sha256, folder = "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e", scratch / "kept"
    folder.mkdir()
    for name, file in _members(_download("nltk_data ==2022.05.27", "linux-64", sha256, scratch)):
        if "stopwords" in name:
            (folder / "stopwords.txt").write_bytes(file.read())
        else:
            model = pickle.load(file)
            kept, content = ("punkt.json", vars(model._params)) if "punkt" in name else ("tagger.json", model)
            (folder / kept).write_text(json.dumps(content, default=sorted), encoding="utf-8")
    return folder


def _members(package: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Read only as far as the last that is needed, as the whole unpacks to 3.5 GB."""
    with tarfile.open(package, "r:bz2") as archive:
        wanted = (member for member in archive if member.name.endswith(_NLTK_FILES))
        for member in islice(wanted, len(_NLTK_FILES)):
            if file := archive.extractfile(member):
                yield member.name, file


def _download(package: str, platform: Literal["noarch", "linux-64"], sha256: str, into: Path) -> Path:
    from rattler import Client, Gateway, package_streaming

    async def download() -> Path:
        found = await Gateway().query(["conda-forge"], [platform], [package], recursive=False)
        record = next(record for record in found[0] if record.sha256 == bytes.fromhex(sha256))
        await package_streaming.download_to_path(Client(), record.url, into / record.file_name)
        return into / record.file_name

    with ThreadPoolExecutor(1) as thread:  # a notebook already runs an event loop in this one
        file = thread.submit(asyncio.run, download()).result()
    if file_hash(file) != sha256:
        raise ValueError(f"{file.name} has the wrong hash")
    return file
