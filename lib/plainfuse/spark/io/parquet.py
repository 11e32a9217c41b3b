"""Parquet files, including those with times in nanoseconds, which pandas writes and Spark refuses."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, LongType, MapType, StructType

from plainfuse.errors import InputError
from plainfuse.files.records import MAX_BYTES
from plainfuse.spark.quoting import quoted

_NANOSECONDS_AS_NUMBERS = "spark.sql.legacy.parquet.nanosAsLong"


def read_parquet(spark: SparkSession, glob: str, files: DataFrame) -> DataFrame:
    """`files` are the same files, as Spark's `binaryFile` source lists them."""
    try:
        return spark.read.schema(_merged_schema(spark, glob)).parquet(glob)
    except Exception as error:  # its class differs between Spark's versions, and over Spark Connect
        if "TIMESTAMP(NANOS" not in str(error):
            raise
    stored = _stored_types(files)
    rows = spark.read.schema(_schema_with_nanoseconds(spark, glob)).parquet(glob)
    columns = []
    for field in rows.schema:
        column = _with_times(rows[quoted(field.name)], field.dataType, stored.get(field.name))
        columns.append(column.alias(field.name))
    return rows.select(*columns)


def _merged_schema(spark: SparkSession, glob: str) -> StructType:
    try:
        return spark.read.option("mergeSchema", True).parquet(glob).schema
    except Exception as error:
        if "CANNOT_MERGE" in str(error):
            raise InputError(f"the files of {glob} give one column different types; save them alike") from None
        raise


def _schema_with_nanoseconds(spark: SparkSession, glob: str) -> StructType:
    """Spark needs the setting only to find the schema, so the caller's session is left as it was."""
    before = spark.conf.get(_NANOSECONDS_AS_NUMBERS)
    spark.conf.set(_NANOSECONDS_AS_NUMBERS, True)
    try:
        return _merged_schema(spark, glob)
    finally:
        spark.conf.set(_NANOSECONDS_AS_NUMBERS, str(before))


def _stored_types(files: DataFrame) -> dict[str, pa.DataType]:
    """Only a file's footer tells which of the numbers are times, and Spark hands over a file whole or not at all."""
    if large := files.where(F.col("length") > MAX_BYTES).select("path").first():
        raise InputError(
            f"{large['path']} is over {MAX_BYTES // 10**6} MB, and the input has times in nanoseconds; "
            'split it, or save it with coerce_timestamps="us"'
        )

    def schemas(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for content in (content for batch in batches for content in batch["content"]):
            schema = parquet.read_schema(pa.BufferReader(content)).remove_metadata()
            yield pd.DataFrame({"schema": [schema.serialize().to_pybytes()]})

    found = files.select("content").mapInPandas(schemas, "schema binary").distinct().sort("schema").collect()
    return {field.name: field.type for (schema,) in found for field in pa.ipc.read_schema(pa.py_buffer(bytes(schema)))}


def _with_times(column: Column, read: DataType, stored: pa.DataType | None) -> Column:
    """Each number that is stored as a time becomes one, to the microsecond. One with no zone is in the session's."""
    if stored is None or "timestamp[ns" not in str(stored):
        return column
    match read:
        case LongType():
            time = F.timestamp_micros(F.floor(column.cast("decimal(19, 0)") / 1_000).cast("long"))
            return time if stored.tz else F.to_utc_timestamp(time, F.current_timezone())
        case ArrayType():
            return F.transform(column, lambda each: _with_times(each, read.elementType, stored.value_type))
        case MapType():
            keyed = F.transform_keys(column, lambda key, _: _with_times(key, read.keyType, stored.key_type))
            return F.transform_values(keyed, lambda _, value: _with_times(value, read.valueType, stored.item_type))
        case StructType():
            inner = {field.name: field.type for field in stored}
            fields = (_with_times(column[f.name], f.dataType, inner.get(f.name)).alias(f.name) for f in read)
            return F.when(column.isNotNull(), F.struct(*fields))
    return column
