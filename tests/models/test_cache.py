import hashlib

import huggingface_hub
import pytest

from plainfuse import ModelError
from plainfuse.models import cache, resolver


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAINFUSE_CACHE", str(tmp_path))

    def install(scratch):
        fetch.count += 1
        (scratch / "new").mkdir()
        (scratch / "new/weights").write_text("whole")
        return scratch / "new"

    def fetch(install=install):
        monkeypatch.setattr(cache, "_checked", set())  # as a new process would
        return (cache.cached("model", "here", install) / "weights").read_text()

    fetch.count = 0
    return fetch


def test_a_damaged_download_is_fetched_again_and_a_whole_one_is_not(fetch, tmp_path):
    assert (fetch(), fetch(), fetch.count) == ("whole", "whole", 1)
    (tmp_path / "model/weights").write_text("wh")
    with pytest.raises(ModelError, match="cannot fetch model from here"):
        fetch(lambda _: 1 / 0)
    assert (fetch(), fetch.count) == ("whole", 2)


def test_a_damaged_file_in_the_hubs_cache_is_fetched_again(tmp_path, monkeypatch):
    names = {"config.json": hashlib.sha1(b"blob 5\0whole"), "tokenizer.json": hashlib.sha1(b"blob 6\0whole2")}
    for file, digest in (names | {"model.safetensors": hashlib.sha256(b"whole")}).items():
        (tmp_path / digest.hexdigest()).write_text("whole" if file == "config.json" else "torn")
        (tmp_path / file).symlink_to(tmp_path / digest.hexdigest())
    forced = []

    def download(name, file, revision, force_download):
        forced.append((file, force_download))
        return str(tmp_path / file)

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda name, file, revision: str(tmp_path / file))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert resolver.pretrained_folder("made/up") == tmp_path
    assert forced == [("tokenizer.json", True), ("model.safetensors", True)]
