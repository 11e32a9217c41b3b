import pytest

import plainfuse
from plainfuse import InputError, Settings

SETTINGS = Settings(profile="fast", glossary={"replace": {"remittance": "payment"}})
SOURCE, PLAIN = "Send the remittance by 5 May.", "Send the payment by 5 May."


def test_transform_adds_columns_to_a_batch_or_a_stream(spark, tmp_path):
    rows = spark.createDataFrame([(1, SOURCE), (2, None), (3, " "), (4, "word " * 500)], "n int, `the.body` string")
    found = plainfuse.transform(rows, "the.body", settings=SETTINGS).sort("n").collect()
    assert [tuple(row)[2:4] for row in found] == [(PLAIN, 0), (None, None), (" ", None), ("word " * 500, None)]
    assert "limits.sentence_characters" in found[3]["findings"][0]["reason"]

    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(SOURCE)
    stream = plainfuse.transform(spark.readStream.text(str(tmp_path / "in")), "value", settings=SETTINGS)
    stream.writeStream.format("memory").queryName("streamed").trigger(availableNow=True).start().awaitTermination()
    assert [row["simplification"] for row in spark.table("streamed").collect()] == [PLAIN]

    with pytest.raises(InputError, match="has no column 'body'"):
        plainfuse.transform(rows, "body")
    with pytest.raises(InputError, match="'risk' already"):
        plainfuse.transform(rows.withColumnRenamed("n", "risk"), "the.body")


def test_the_sql_functions(spark):
    plainfuse.register(spark, settings=SETTINGS)
    pairs = spark.createDataFrame([(SOURCE, "Pay by 6 May."), (None, None)], "s string, t string")
    rows = spark.sql("SELECT simplify(s), simplification_risk(s, t), reading_grade(t) FROM {pairs}", pairs=pairs)
    assert list(map(tuple, rows.collect())) == [(PLAIN, 1, pytest.approx(0.39 * 4 + 11.8 - 15.59)), (None, None, None)]
