import csv
import datetime
import random
from pathlib import Path

import pandas as pd
import pytest
from deltalake import DeltaTable

import plainfuse
from plainfuse import Settings
from plainfuse.spark.jobs import publish, steps
from plainfuse.spark.tables.schemas import CANDIDATES, RUNS, SIMPLIFICATIONS
from plainfuse.spark.tables.store import Store

EXAMPLE = Path(__file__).parents[2] / "examples" / "notices.csv"
HEADER, *NOTICES = csv.reader(EXAMPLE.read_text(encoding="utf-8").splitlines())
COLUMNS = ", ".join(f"{name} string" for name in HEADER)


def lasting(rows):
    """Rows in a fixed order, without what differs from run to run or with the order of the columns."""
    kept = [
        {name: value for name, value in row.items() if name not in ("run_id", "processed_at", "author", "result_key")}
        for row in rows
    ]
    return sorted(kept, key=lambda row: (row["id"], row.get("simplicity"), row.get("text_hash")))


@pytest.fixture(scope="module")
def first(spark, tmp_path_factory):
    output = tmp_path_factory.mktemp("it's out")
    plainfuse.run(spark, EXAMPLE, output, settings=Settings(profile="fast", tables={"partitions": 1}))
    return output


def test_the_job_stores_what_simplify_returns_without_spark(first, table, fast):
    stored = {row["id"]: row["simplification"] for row in table(first, "simplifications")}
    assert stored == {id: plainfuse.simplify(source, rewrites, settings=fast) for id, source, *rewrites in NOTICES}


def test_candidates_hold_the_winner_and_its_runners_up(first, table):
    ranked = {row["ranks"].get("0.50"): row for row in table(first, "candidates") if row["id"] == "bins-1"}
    (result,) = [row for row in table(first, "simplifications") if row["id"] == "bins-1"]
    assert (ranked[1]["text"], ranked[1]["scores"]["0.50"]) == (result["simplification"], result["score"])
    assert {row["author"] for row in table(first, "candidates") if row["origin"] == "rewrite"} >= {
        "rewrite_1",
        "rewrite_2",
    }
    assert len({ranked[rank]["text"] for rank in range(1, 6)}) == 5
    assert all("".join(span.text for span in row["spans"]) == row["text"] for row in ranked.values())


def test_tables_open_without_spark_and_describe_themselves(first):
    for name in ("simplifications", "candidates", "rejects", "runs", "rewrites", "ratings"):
        stored = DeltaTable(first / name)
        assert stored.protocol().min_reader_version == 1
        assert stored.metadata().configuration["plainfuse.formatVersion"] == "1"
        assert all(field.metadata["comment"] for field in stored.schema().fields)


def test_running_again_writes_nothing_but_the_run(first, command):
    versions = [DeltaTable(first / name).version() for name in ("simplifications", "candidates", "rejects")]
    code, output, _ = command("simplify", "--input", EXAMPLE, "--output", first, "--profile", "fast")
    assert (code, output.splitlines()[0]) == (0, "30 rows read: 0 processed, 30 already current, 0 rejected")
    assert versions == [DeltaTable(first / name).version() for name in ("simplifications", "candidates", "rejects")]


def test_partitions_order_and_a_crash_before_the_commit_point_change_nothing(
    spark, first, table, tmp_path, monkeypatch
):
    shuffled = [(id, source, *reversed(rewrites)) for id, source, *rewrites in random.Random(1).sample(NOTICES, 30)]
    rows, settings = spark.createDataFrame(shuffled, COLUMNS), Settings(profile="fast", tables={"partitions": 8})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(publish, "_publish_failures", lambda *_: 1 / 0)
        plainfuse.run(spark, rows, tmp_path, settings=settings)
    assert table(tmp_path, "simplifications") == []
    assert plainfuse.run(spark, rows, tmp_path, settings=settings)["rows_current"] == 30
    for name in ("simplifications", "candidates"):
        assert lasting(table(tmp_path, name)) == lasting(table(first, name))
    assert sorted(run["status"] for run in table(tmp_path, "runs")) == ["failed", "succeeded"]


def test_a_changing_corpus(spark, table, tmp_path):
    day = datetime.date(2026, 1, 2)

    def run(rows, simplicity):
        frame = spark.createDataFrame([(*row, day) for row in rows], "id string, source string, Due date")
        settings = Settings(profile="fast", simplicity=simplicity)
        done = plainfuse.run(spark, frame, tmp_path, settings=settings, keep=["Due"])
        return [done[f"rows_{count}"] for count in ("read", "current", "processed", "rejected")]

    assert run([("a", "One."), ("a", "One."), ("b", "Two."), ("c", None), ("d", "Go."), ("e", "Go.")], [0, 1]) == [
        6,
        0,
        5,
        1,
    ]
    assert [(row["id"], row["reason"]) for row in table(tmp_path, "rejects")] == [("c", "no_source")]

    spark.sql(f"INSERT INTO delta.`{tmp_path}/rewrites` (id, source, text) VALUES ('e', 'Go.', 'Go now.')")
    assert run([("a", "Uno."), ("b", " "), ("c", "Three."), ("d", "Go."), ("e", "Go.")], [0]) == [5, 1, 3, 1]
    assert [row["id"] for row in table(tmp_path, "rejects")] == ["b"]
    results = lasting(table(tmp_path, "simplifications"))
    assert [(row["id"], row["simplicity"], row["source"]) for row in results[:5]] == [
        ("a", 0, "Uno."),
        ("a", 1, "One."),
        ("b", 0, "Two."),  # rejected now, so it keeps what it had
        ("b", 1, "Two."),
        ("c", 0, "Three."),
    ]
    assert {row["due"] for row in results} == {day}
    candidates = table(tmp_path, "candidates")
    assert {(row["id"], row["result_key"]) for row in candidates} == {
        (row["id"], row["result_key"]) for row in table(tmp_path, "simplifications")
    }
    assert "Go now." in [row["text"] for row in candidates]


def test_another_dial_level_keeps_the_candidates_ranks_and_readings_of_the_first(spark, tmp_path):
    def candidates(*rows):
        named = (dict(zip(("id", "text_hash", "risk", "ranks"), row, strict=True)) for row in rows)
        return Store(spark, str(tmp_path)).frame(CANDIDATES, (row | {"result_key": "k"} for row in named))

    stored = candidates(("a", "usual", 0.1, {"0.50": 1, "1.00": 1}), ("a", "both", 0.2, {"0.50": 2, "1.00": 2}))
    new = candidates(
        ("a", "bold", 0.3, {"0.50": 1, "1.00": 1}),
        ("a", "both", None, {"0.50": 3, "1.00": 4}),
        ("b", "bold", None, {"0.50": 1}),
    )
    found = publish.with_other_levels(new, stored, spark.sql("SELECT 'a' id, 'k' result_key, 0.50 simplicity"))
    assert {(row.id, row.text_hash): (row.risk, row.ranks) for row in found.collect()} == {
        ("a", "usual"): (0.1, {"0.50": 1}),
        ("a", "both"): (0.2, {"0.50": 2, "1.00": 4}),
        ("a", "bold"): (0.3, {"1.00": 1}),
        ("b", "bold"): (None, {"0.50": 1}),
    }


def test_a_run_with_nothing_usable_fails(command, table, tmp_path):
    (tmp_path / "a.csv").write_text("id,source\n1,\n")
    code, _, error = command(
        "simplify", "--input", tmp_path / "a.csv", "--output", tmp_path / "out", "--profile", "fast"
    )
    assert (code, "nothing in the input was usable" in error) == (2, True)
    assert [run["status"] for run in table(tmp_path / "out", "runs")] == ["failed"]


def test_a_half_made_table_is_made_anew_but_other_files_and_later_formats_are_refused(spark, tmp_path):
    store = Store(spark, str(tmp_path))
    killed = ("simplifications/_delta_log/.00000000000000000000.json.1.tmp", "simplifications/part-0.parquet")
    for left in (*killed, "candidates/mine.csv", "runs/mine.parquet"):
        (tmp_path / left).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / left).write_text("{")
    pd.DataFrame({"id": [1]})[:0].to_parquet(tmp_path / "simplifications/part-1.parquet")
    pd.DataFrame({"id": [1]}).to_parquet(tmp_path / "runs/mine.parquet")
    for other in (CANDIDATES, RUNS):
        with pytest.raises(plainfuse.InputError, match="has files but is no Delta table"):
            store.open([other])
    store.open([SIMPLIFICATIONS])
    made = DeltaTable(tmp_path / "simplifications")
    assert (made.version(), made.metadata().description) == (0, SIMPLIFICATIONS.comment)
    assert [each.metadata["comment"] for each in made.schema().fields] == [
        comment for _, comment in SIMPLIFICATIONS.columns.values()
    ]
    spark.sql(f"ALTER TABLE {store.name('simplifications')} SET TBLPROPERTIES ('plainfuse.formatVersion' = '99')")
    with pytest.raises(plainfuse.InputError, match="upgrade plainfuse"):
        store.open([SIMPLIFICATIONS])


def test_through_a_change_feed_a_row_that_raises_keeps_its_result_and_is_tried_again(
    spark, table, tmp_path, fast, monkeypatch
):
    def run():
        done = plainfuse.run(spark, tmp_path / "in", tmp_path, settings=fast)
        stored = [row["source"] for row in lasting(table(tmp_path, "simplifications"))]
        rejects = [(row["id"], row["reason"]) for row in table(tmp_path, "rejects")]
        return [done[name] for name in ("changes_since", "rows_current", "rows_processed")], stored, rejects

    def breaking(passages, settings):
        return [passage for passage in passages if 1 / (passage.source != "Two.")]

    spark.sql(
        f"CREATE TABLE delta.`{tmp_path}/in` USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true) AS "
        "SELECT * FROM VALUES ('a', 'One.'), ('b', 'Not One.'), ('c', 'Go.'), ('d', 'Go.') AS rows(id, source)"
    )
    assert run()[0] == [None, 0, 4]
    spark.sql(f"UPDATE delta.`{tmp_path}/in` SET source = replace(source, 'One', 'Two') WHERE id < 'c'")
    with monkeypatch.context() as patch:
        patch.setattr(steps, "STEPS", (breaking, *steps.STEPS))
        assert run() == ([0, 2, 1], ["One.", "Not Two.", "Go.", "Go."], [("a", "error")])
    assert run() == ([1, 3, 1], ["Two.", "Not Two.", "Go.", "Go."], [])
