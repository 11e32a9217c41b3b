from pathlib import Path

import pytest

from plainfuse import InputError
from plainfuse.commands.options import output_file, page_file
from plainfuse.spark.io.locations import as_glob


@pytest.mark.parametrize("folder", ["s3a://bucket/out", "hdfs:///out", "hdfs:/out", "dbfs:/out"])
def test_a_uri_never_becomes_a_local_folder(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert page_file(None, folder, "report.html") == Path("report.html")
    with pytest.raises(InputError, match="must name a local file"):
        output_file(f"{folder}/results.csv")
    assert not list(tmp_path.iterdir())


def test_a_page_goes_beside_local_tables(tmp_path):
    assert page_file(None, str(tmp_path / "10:30"), "report.html") == tmp_path / "10:30/report.html"


def test_a_file_in_the_home_folder_is_not_taken_for_a_glob(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "notices [2].csv").touch()
    assert as_glob("~/notices [2].csv") == rf"{tmp_path}/notices \[2\].csv"
    assert as_glob("~/*.csv") == f"{tmp_path}/*.csv"
