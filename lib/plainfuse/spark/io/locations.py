"""What Spark finds at a path: a Delta table, a table of the catalog, or files."""

import os
import re

from pyspark.errors import AnalysisException, IllegalArgumentException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.files.paths import located


def is_delta(spark: SparkSession, path: str) -> bool:
    try:
        return bool(spark.read.format("delta").load(path).columns)
    except (AnalysisException, IllegalArgumentException):
        return False
    except Exception as error:
        if "(is not a directory)" in str(error):  # how HDFS answers when Delta looks for its log below a file
            return False
        raise


def is_in_catalog(spark: SparkSession, name: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d]\w*(\.\w+){0,2}", name)) and spark.catalog.tableExists(name)


def as_glob(path: str) -> str:
    """The path for Spark, which takes every one for a glob, even a file called `notices [2].csv`."""
    path = located(path)
    return re.sub(r"([\[\]{}*?\\])", r"\\\1", path) if os.path.exists(path) else path


def files_at(spark: SparkSession, path: str) -> DataFrame:
    """A row for each file at or below the path, but for the lock that Word or Excel keeps beside an open one."""
    files = spark.read.format("binaryFile").option("recursiveFileLookup", True).load(as_glob(path))
    return files.where(~F.col("path").rlike(r"/~\$[^/]*$"))


def holds_data(spark: SparkSession, folder: str) -> bool:
    """Hidden files, and Parquet that is empty or cut short, are no data: a killed write of no rows leaves those."""
    others = files_at(spark, folder).select("path").where(~F.col("path").endswith(".parquet"))
    parquet = spark.read.schema("any string").options(recursiveFileLookup=True, ignoreCorruptFiles=True)
    return not (others.isEmpty() and parquet.parquet(as_glob(folder)).isEmpty())
