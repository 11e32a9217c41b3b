from pathlib import Path

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@pytest.fixture
def executed(monkeypatch, tmp_path):
    """Runs a notebook's cells in this process, so that they find the shared session, and returns its variables."""
    monkeypatch.chdir(NOTEBOOKS)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    def execute(name):
        shell = InteractiveShell.instance()
        for cell in nbformat.read(f"{name}.ipynb", 4).cells:
            if cell.cell_type == "code":
                shell.run_cell(cell.source).raise_error()
        return shell.user_ns

    return execute


def test_query_the_tables(spark, executed):
    found = executed("query_the_tables")
    assert found["runs"]["rows_processed"].tolist() == [20, 11]
    assert (len(found["yesterday"]), len(found["changes"])) == (20, 11)


def test_one_sentence(executed):
    found = executed("one_sentence")
    assert found["dial"][0] == found["source"] != found["dial"][0.5] and "28" in found["dial"][1]


def test_train_a_ranker(spark, executed):
    words = executed("train_a_ranker")["words"]
    assert words["ours"] < words["shipped"]


def test_in_your_own_spark(spark, executed):
    found = executed("in_your_own_spark")
    assert (found["simplified"]["body"] == found["simplified"]["simplification"]).tolist() == [False, True]
    assert found["checked"]["their_risk"].tolist() == [1]
