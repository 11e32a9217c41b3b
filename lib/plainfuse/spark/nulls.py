"""Nulls of a type, and SQL's `nullif` for every version of Spark."""

from pyspark.sql import Column
from pyspark.sql import functions as F


def null_of(kind: str) -> Column:
    return F.lit(None).cast(kind)


def null_if(value: Column, unwanted: Column | str) -> Column:
    """A string is a value, not a column's name. `F.nullif` fails in Spark 3.5."""
    return F.call_function("nullif", value, F.lit(unwanted))
