"""Any input as a DataFrame with plain column names and each row's place.

Formats that programs write go through Spark's own readers. Formats that people save go, a file to a task,
through `files.records`, because Spark's CSV reader cannot find a header or refuse a wrong encoding.
"""

import codecs
import os
from collections.abc import Callable, Iterator
from itertools import islice

import pandas as pd
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, Row, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, MapType, StringType, StructField, StructType, TimestampType

from plainfuse.errors import InputError
from plainfuse.files.input_spec import FORMATS, InputSpec, plain_name, plain_names
from plainfuse.files.paths import located
from plainfuse.files.records import MAX_BYTES, WIDE_TEXT, Expected, not_in_encoding, read_records, too_large
from plainfuse.spark.io.locations import as_glob, files_at, is_delta, is_in_catalog
from plainfuse.spark.io.parquet import read_parquet
from plainfuse.spark.nulls import null_if, null_of

# No plain name starts with an underscore, so these cannot meet a user's column.
FILE, LINE, PROBLEM, UNREAD = "_file", "_line", "_problem", "_unread"
TITLE = "title"  # the key, in a column's metadata, of its name as the input spells it
_RECORD = "file string, line long, names array<string>, cells array<string>, problem string, error string"


Hold = Callable[[DataFrame], DataFrame]  # keeps rows that are used more than once from being computed again


def checkpointed(rows: DataFrame) -> DataFrame:
    return rows.localCheckpoint()


def read_table(spark: SparkSession, spec: InputSpec, expected: Expected, hold: Hold = checkpointed) -> DataFrame:
    """The input's rows but for the empty ones. One that cannot be read has a PROBLEM, and its text in UNREAD."""
    if not isinstance(spec.path, str | os.PathLike):
        return _structured(spec.path, F.lit(spec.name), expected)
    path = os.fspath(spec.path)
    if is_delta(spark, located(path)):
        return _structured(spark.read.format("delta").load(located(path)), F.lit(path), expected)
    try:
        files = files_at(spark, path)
        _ = files.schema  # Spark Connect looks for the path only now
    except AnalysisException:
        if is_in_catalog(spark, path):
            return _structured(spark.table(path), F.lit(path), expected)
        raise InputError(_not_found(path)) from None
    files = files.withColumn("format", F.lit(spec.format) if spec.format else _format_by_ending())
    formats = _formats(files, path)
    if formats == {"parquet"}:
        return _structured(read_parquet(spark, as_glob(path), files), F.input_file_name(), expected)
    if formats == {"jsonl"}:
        return _json_lines(spark, as_glob(path), spec.encoding, expected)
    return _saved_by_people(files, spec.encoding, expected, hold)


def own_columns(rows: DataFrame) -> list[str]:
    return [name for name in rows.columns if not name.startswith("_")]


def require(found: list[str], expected: Expected, where: str = "the input") -> None:
    for name in expected.required:
        if name not in found:
            raise InputError(
                f"{where} has no column {name!r}; its columns are: {', '.join(found) or 'none'}. "
                "Rename one, or map it with --column, as in --column source=NAME"
            )


def _not_found(path: str) -> str:
    if not os.path.exists(path):
        return f"no file, folder or table at {path}; check the path"
    return (
        f"{path} is on this machine, but Spark looked on its default file system, such as HDFS; "
        f"copy it there, or give file://{located(path)} if every executor can read that"
    )


def _format_by_ending() -> Column:
    ending = F.regexp_extract(F.lower("path"), r"\.(\w+?)(\.gz)?$", 1)
    return F.coalesce(*(F.when(ending.isin(*endings), name) for name, endings in FORMATS.items()))


def _formats(files: DataFrame, path: str) -> set[str]:
    largest = files.groupBy("format").agg(F.max(F.struct("length", "path")).alias("file")).collect()
    formats = {row["format"] for row in largest}
    if not formats:
        raise InputError(f"{path} is empty; there is nothing to read")
    for format, (length, name) in largest:
        if format is None:
            raise InputError(f"cannot tell the format of {name}; give --format, or a glob such as 'folder/*.csv'")
        if format not in ("jsonl", "parquet") and length > MAX_BYTES:
            raise InputError(too_large(name))
    if len(formats) > 1 and formats & {"jsonl", "parquet"}:
        raise InputError(f"{path} mixes {' and '.join(sorted(formats))} files; choose with a glob such as '*.jsonl'")
    return formats


def _structured(rows: DataFrame, file: Column, expected: Expected) -> DataFrame:
    titles = [name for name in rows.columns if name != UNREAD]
    names = plain_names(titles, unique=(*expected.required, "id"))
    require(names, expected)
    if UNREAD not in rows.columns:
        rows = rows.withColumn(UNREAD, null_of("string"))
    spare = iter(names)
    rows = rows.toDF(*(name if name == UNREAD else next(spare) for name in rows.columns))
    kinds = {field.name: field.dataType for field in rows.schema}
    titled = (
        _storable(name, kinds[name]).alias(name, metadata={TITLE: title})
        for name, title in zip(names, titles, strict=True)
    )
    rows = rows.select(*titled, UNREAD)
    problem = F.when(F.col(UNREAD).isNotNull(), "not a JSON object like the others")
    rows = rows.dropna(how="all")
    return rows.withColumns({FILE: file, LINE: null_of("long"), PROBLEM: problem})


def _storable(name: str, kind: DataType) -> Column:
    return F.col(name) if _storable_type(kind) == kind else F.col(name).cast(_storable_type(kind))


def _storable_type(kind: DataType) -> DataType:
    """Delta's reader version 1 has no variant, and no time without a zone, which is taken to be in the session's."""
    match kind:
        case StructType():
            return StructType([StructField(field.name, _storable_type(field.dataType)) for field in kind])
        case ArrayType():
            return ArrayType(_storable_type(kind.elementType))
        case MapType():
            return MapType(_storable_type(kind.keyType), _storable_type(kind.valueType))
    return {"timestamp_ntz": TimestampType(), "variant": StringType()}.get(kind.typeName(), kind)


def _json_lines(spark: SparkSession, path: str, encoding: str, expected: Expected) -> DataFrame:
    reader = spark.read.options(columnNameOfCorruptRecord=UNREAD, recursiveFileLookup=True)
    if codecs.lookup(encoding).name.startswith("utf-8"):
        lines = spark.read.text(path, recursiveFileLookup=True).select("value", F.input_file_name().alias("file"))
        decoded = F.regexp_extract("value", "(?s).*", 0)  # Java replaces the bytes that are not UTF-8
        if garbled := lines.where((decoded != F.col("value")) | decoded.rlike(WIDE_TEXT)).select("file").first():
            raise InputError(not_in_encoding(garbled["file"], encoding))
    elif "\n".encode(encoding) == b"\n":
        reader = reader.options(encoding=encoding, lineSep="\n")
    else:
        raise InputError(f"JSON Lines cannot be read as --encoding {encoding}; save the file as UTF-8")
    rows = reader.json(path)
    if rows.columns == [UNREAD]:
        raise InputError(f"{path} is not JSON Lines; put each object on one line of its own")
    return _structured(rows, F.input_file_name(), expected)


def _saved_by_people(files: DataFrame, encoding: str, expected: Expected, hold: Hold) -> DataFrame:
    def records(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            for name, content, format in batch.itertuples(index=False):
                rows = _file_rows(name, content, format, encoding, expected)
                while some := list(islice(rows, 5_000)):
                    yield pd.DataFrame(some, columns=["file", "line", "names", "cells", "problem", "error"])

    read = hold(files.select("path", "content", "format").mapInPandas(records, _RECORD))
    headers = (
        read.where("line = 0")
        .groupBy("names", "cells", "error")
        .agg(F.min("file").alias("file"))
        .sort("file")
        .collect()
    )
    if not headers:
        raise InputError("the input is empty; there is nothing to read")
    for header in headers:
        if header["error"]:
            raise InputError(header["error"])
        require(header["names"], expected, header["file"])
        if not all(name == plain_name(name) != "" for name in header["names"]):
            found = ", ".join(header["names"])
            raise InputError(f"{header['file']} has no known column; its columns are: {found}. Map them with --column")
    titles = {name: title for header in headers for name, title in zip(header["names"], header["cells"], strict=True)}
    readable = F.col("problem").isNull()
    cells = F.when(readable, F.map_from_arrays("names", "cells"))
    return read.where("line > 0").select(
        *(null_if(cells[name], "").alias(name, metadata={TITLE: title}) for name, title in titles.items()),
        F.col("file").alias(FILE),
        F.col("line").alias(LINE),
        F.col("problem").alias(PROBLEM),
        F.when(~readable, F.to_json("cells")).alias(UNREAD),
    )


def _file_rows(name: str, content: bytes, format: str, encoding: str, expected: Expected) -> Iterator[tuple]:
    """Line 0 stands for the file itself: its header, or why it cannot be read."""
    try:
        names, records = read_records(name, content, format, encoding, expected)
    except InputError as error:
        yield name, 0, None, None, None, str(error)
        return
    if names:
        yield name, 0, list(names), list(names.values()), None, None
    for record in records:
        yield name, record.line, list(names), record.cells, record.problem, None


def read_whole(spark: SparkSession, spec: InputSpec, expected: Expected) -> DataFrame:
    """For the jobs that have no `rejects` table: a row that cannot be read refuses the input."""
    rows = read_table(spark, spec, expected)
    if bad := rows.where(F.col(PROBLEM).isNotNull()).first():
        raise InputError(f"cannot read {place_of(bad)}: {bad[PROBLEM]}")
    return rows


def place_of(row: Row) -> str:
    return f"{row[FILE]}, line {row[LINE]}" if row[LINE] else row[FILE]
