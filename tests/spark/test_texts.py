import gzip
import hashlib
import json
from datetime import datetime

import pyarrow as pa
import pytest
from pyarrow import parquet

from plainfuse import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.settings import Limits
from plainfuse.spark.io.texts import read_texts

EXPECTED = [("1", "It commenced.", ["It began.", "It started."]), ("2", "Café, shut.", [])]
RECORDS = [{"ID": int(id), "Source": source, "rewrites": rewrites} for id, source, rewrites in EXPECTED]


def accepted(spark, path, **spec):
    texts = read_texts(spark, InputSpec(path, **spec), Limits())
    return [tuple(row) for row in texts.accepted.select("id", "source", "rewrites.text").sort("id").collect()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("wide [2].csv", 'id,source,Rewrite 1,Rewrite 2\n1,It commenced.,It started.,It began.\n2,"Café, shut.",, '),
        ("long.tsv", "id\tsource\trewrite\n1\tIt commenced.\tIt began.\n2\tCafé, shut.\n1\tIt commenced.\tIt started."),
        ("list.csv", 'id;source;rewrites\n1;It commenced.;["It began.", "It started."]\n2;Café, shut.;[]'),
        ("lines.jsonl.gz", "\ufeff" + "\n\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_every_shape_of_file_gives_the_same_texts(spark, tmp_path, name, content):
    (tmp_path / name).write_bytes(gzip.compress(content.encode()) if name.endswith("gz") else content.encode())
    assert accepted(spark, tmp_path / name) == EXPECTED


def test_parquet_delta_tables_and_dataframes_give_the_same_texts(spark, tmp_path):
    rows = spark.createDataFrame(EXPECTED, "ID string, source string, rewrites array<string>")
    rows.createOrReplaceTempView("notices")
    for format in ("parquet", "delta"):
        rows.write.format(format).save(str(tmp_path / format))
    for path in (tmp_path / "parquet", tmp_path / "delta", "notices", rows):
        assert accepted(spark, path) == EXPECTED


def test_a_list_of_authors_beside_the_rewrites_is_passed_over(spark):
    columns = "id string, source string, rewrites array<string>, author array<string>"
    assert accepted(spark, spark.createDataFrame([(*row, ["Ann", "Bo"]) for row in EXPECTED], columns)) == EXPECTED


def test_files_of_a_folder_may_order_their_columns_differently(spark, tmp_path):
    (tmp_path / "a.csv").write_text("No,Text,A,B\n1,It commenced.,It began.,It started.")
    (tmp_path / "b.csv").write_text("b;a;text;no\n;;Café, shut.;2")
    columns = {"id": ("No",), "source": ("Text",), "rewrite": ("A", "B")}
    assert (
        accepted(spark, tmp_path, columns=columns) == accepted(spark, f"{tmp_path}/*.csv", columns=columns) == EXPECTED
    )


def test_a_line_of_text_gets_the_hash_of_its_source_as_id(spark, tmp_path):
    (tmp_path / "a.txt").write_text('"Go," I said.\r\n\r\n')
    assert accepted(spark, tmp_path / "a.txt") == [(hashlib.sha256(b'"Go," I said.').hexdigest(), '"Go," I said.', [])]


def test_unusable_rows_are_rejected_with_reason_and_line(spark, tmp_path):
    rows = ["id,source", "1,Fine.", "2, ", "3,One.", "3,Two.", f"4,{'long ' * 9}", f"5,{'Go on. ' * 20}", "6,a,b"]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    texts = read_texts(spark, InputSpec(tmp_path / "a.csv"), Limits(sentence_characters=30, text_characters=100))
    assert [row.id for row in texts.accepted.collect()] == ["1"]
    assert {row.place[-1]: row.reason for row in texts.rejected.collect()} == {
        "3": "no_source",
        "4": "id_conflict",
        "5": "id_conflict",
        "6": "sentence_too_long",
        "7": "text_too_long",
        "8": "malformed_row",
    }


def test_json_lines_keep_a_broken_line_and_take_an_encoding(spark, tmp_path):
    (tmp_path / "a.jsonl").write_bytes('{"source": "Café."}\n{"source": oops\n'.encode("cp1252"))
    texts = read_texts(spark, InputSpec(tmp_path / "a.jsonl", encoding="windows-1252"), Limits())
    assert [row.source for row in texts.accepted.collect()] == ["Café."]
    assert [(row.reason, row.row) for row in texts.rejected.collect()] == [("malformed_row", '{"source": oops')]


def test_a_nul_in_json_lines_costs_its_line_and_a_replacement_character_is_text(spark, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"source": "Caf\ufffd 😀."}\n{"source": "Shut.\0"}\n', encoding="utf-8")
    texts = read_texts(spark, InputSpec(tmp_path / "a.jsonl"), Limits())
    assert [row.source for row in texts.accepted.collect()] == ["Caf\ufffd 😀."]
    assert [row.reason for row in texts.rejected.collect()] == ["malformed_row"]


@pytest.fixture
def in_tokyo(spark):
    """Nine hours ahead of UTC, so that a time which is taken for UTC shows."""
    before = spark.conf.get("spark.sql.session.timeZone")
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    yield
    spark.conf.set("spark.sql.session.timeZone", before)


def kept_values(spark, path, keep):
    """The kept columns' types, and their values as Spark shows them."""
    kept = read_texts(spark, InputSpec(path, keep=keep), Limits()).accepted.select(*(f"kept.{name}" for name in keep))
    shown = kept.selectExpr(*(f"cast({name} as string)" for name in keep)).first()
    return [(kind, value) for (_, kind), value in zip(kept.dtypes, shown, strict=True)]


@pytest.mark.parametrize("unit", ["us", "ns"])
def test_parquet_times_keep_their_clock_time_and_get_a_zone(spark, tmp_path, in_tokyo, unit):
    time, at, shown = pa.timestamp(unit), datetime(1969, 6, 5, 9, 30, 0, 123456), "1969-06-05 09:30:00.123456"
    columns = {
        "source": ["Shut."],
        "Seen At.": pa.array([at], time),
        "zoned": pa.array([at], pa.timestamp(unit, "UTC")),
        "visits": pa.array([[{"at": at, "n": 7}]], pa.list_(pa.struct({"at": time, "n": pa.int64()}))),
        "due": pa.array([[("rent", at)]], pa.map_(pa.string(), time)),
        "big": [1_700_000_000_000_000_000],
    }
    parquet.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert kept_values(spark, tmp_path / "a.parquet", ("seen_at", "zoned", "visits", "due", "big")) == [
        ("timestamp", shown),
        ("timestamp", "1969-06-05 18:30:00.123456"),
        ("array<struct<at:timestamp,n:bigint>>", f"[{{{shown}, 7}}]"),
        ("map<string,timestamp>", f"{{rent -> {shown}}}"),
        ("bigint", "1700000000000000000"),
    ]
    assert spark.conf.get("spark.sql.legacy.parquet.nanosAsLong") == "false"


def test_times_without_a_zone_get_one_in_dataframes_and_delta_tables(spark, tmp_path, in_tokyo):
    rows = spark.sql("select 'Shut.' source, array(named_struct('at', timestamp_ntz'2024-06-05 09:30:00')) visits")
    rows.write.format("delta").save(str(tmp_path))
    for path in (rows, tmp_path):
        assert kept_values(spark, path, ("visits",)) == [("array<struct<at:timestamp>>", "[{2024-06-05 09:30:00}]")]


def test_a_variant_is_kept_as_json(spark):
    if spark.version < "4":
        pytest.skip("variants came with Spark 4")
    rows = spark.sql("""select 'Shut.' source, array(parse_json('{"a": 1}')) notes""")
    assert kept_values(spark, rows, ("notes",)) == [("array<string>", '[{"a":1}]')]


def test_parquet_files_that_disagree_on_a_type_are_refused(spark, tmp_path):
    for unit in ("us", "ns"):
        rows = pa.table({"source": ["Shut."], "at": pa.array([0], pa.timestamp(unit))})
        parquet.write_table(rows, tmp_path / f"{unit}.parquet")
    with pytest.raises(InputError, match="different types"):
        accepted(spark, tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"Report\nkey;sentence\n1;Hi.", "no column 'source'; its columns are: key, sentence"),
        ("a.jsonl", b'{"text": "Hi."}', "its columns are: text"),
        ("a.csv", b"source\nCaf\xe9", "--encoding"),
        ("a.jsonl", b'{"source": "Caf\xe9"}', "--encoding"),
        ("a.jsonl", '{"source": "Hi."}'.encode("utf-16-le"), "--encoding"),
        ("a.jsonl", b'{"source": {"a": 1}}', "must hold text"),
        ("a.docx", b"x", "--format"),
        ("a.csv", b"", "empty"),
        ("a.csv", None, "no file, folder or table"),
    ],
)
def test_bad_input_names_its_cause(spark, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        accepted(spark, tmp_path / name)
