"""The second promise: what a release stored opens, whole. format-1.zip is never rebuilt."""

import csv
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pyarrow as pa
import pytest
from deltalake import DeltaTable, QueryBuilder

import plainfuse
from plainfuse.backends.keras.character_lm import character_model
from plainfuse.backends.keras.siamese import siamese
from plainfuse.models.adapter import OPEN, check_base, load_adapter
from plainfuse.pipeline.documents.salience import load_salience
from plainfuse.pipeline.flow import simplify_text
from plainfuse.spark.tables.run_log import has_used_best
from plainfuse.spark.tables.schemas import SIMPLIFICATIONS
from plainfuse.spark.tables.store import Store
from plainfuse.text.ngram_model import load_ngrams

PAYMENT, FERRY = "Payment commences on 5 June.", "The ferry departs hourly."


@pytest.fixture
def stored(tmp_path):
    ZipFile(Path(__file__).parent / "data/format-1.zip").extractall(tmp_path)
    return tmp_path


def rows(folder):
    return pa.table(QueryBuilder().register("t", DeltaTable(folder)).execute("SELECT * FROM t")).to_pylist()


def test_a_run_goes_on_from_stored_tables_and_adds_a_later_column(spark, command, stored):
    counts = {"simplifications": 3, "candidates": 6, "runs": 2, "tasks": 3}
    counts |= dict.fromkeys(["approvals", "documents", "raters", "ratings", "rejects", "rewrites"], 1)
    assert {name: len(rows(stored / "out" / name)) for name in counts} == counts
    # As `--keep risk,findings` left them, before the results had columns of those names.
    spark.sql(f"ALTER TABLE delta.`{stored}/out/simplifications` ADD COLUMNS (risk string, findings string)")
    spark.sql(f"UPDATE delta.`{stored}/out/simplifications` SET risk = 'high', findings = 'a leak'")
    texts = spark.createDataFrame([("payment", PAYMENT, "Ann"), ("ferry", FERRY, "Bo")], ["id", "source", "author"])
    plainfuse.run(spark, texts, stored / "out", settings=plainfuse.Settings(profile="fast"), keep=["author"])
    later = replace(SIMPLIFICATIONS, columns=SIMPLIFICATIONS.columns | {"later": ("int", "Not in format 1")})
    Store(spark, str(stored / "out")).open([later])
    assert {
        row["id"]: (row["simplification"], row["page"], row["later"]) for row in rows(stored / "out/simplifications")
    } == {
        "payment": ("We pay you from 5 June.", 1, None),
        "ferry": ("The ferry goes every hour.", 2, None),
        "mill": ("The firm bought the mill.", 3, None),
    }
    assert command("export", "--output", stored / "out", "--to", stored / "a.csv")[0] == 0
    exported = csv.DictReader((stored / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [
        (row["id"], row["author"], row["risk"], row["findings"], row["plainfuse_risk"] != "") for row in exported
    ] == [
        ("ferry", "Bo", "high", "a leak", True),
        ("mill", "", "high", "a leak", False),
        ("payment", "Ann", "high", "a leak", True),
    ]


def test_an_output_that_was_made_in_fast_is_known_to_need_no_checker(spark, stored):
    assert not has_used_best(Store(spark, str(stored / "out")))


def test_a_stored_document_is_still_exported(command, stored):
    (document,) = rows(stored / "out/documents")
    assert command("export", "--output", stored / "out", "--to", stored / "plain")[0] == 0
    assert [file.read_text() for file in (stored / "plain").iterdir()] == [document["simplification"]]


def test_a_stored_run_of_documents_is_still_reported(command, stored):
    (document,) = rows(stored / "out/documents")
    assert command("report", "--output", stored / "out", "--run", document["run_id"])[0] == 0
    assert (stored / "out/report.html").read_text(encoding="utf-8").count('<div class="pair') == len(
        document["sentences"]
    )


def test_stored_models_give_what_they_gave(stored):
    models = {file.name.partition(".")[0].replace("-", "_"): str(file) for file in (stored / "models").iterdir()}
    assert character_model(models["character_lm"]).losses([("the", "fee")])[0] == pytest.approx(
        [2.893, 0.217, 8.907], abs=2e-3
    )
    assert siamese(models["siamese"]).similarities([FERRY], ["The ferry leaves."]) == pytest.approx([0.8424], abs=1e-3)
    assert load_ngrams(models["ngrams"]).sentences == 30 and load_salience(models["salience"]).weights
    check_base(models["rewriter"], "google/flan-t5-small")
    assert load_adapter(models["rewriter"]).weights["controls"][:OPEN] == pytest.approx(0.01, abs=1e-4)
    settings = plainfuse.Settings(profile="fast", models=models, fusion={"merge": "alignment"})
    (result,) = simplify_text("The bed was purchased yesterday.", ["The bed was bought yesterday."], settings).results
    assert result.simplification == "The bed was bought yesterday."
