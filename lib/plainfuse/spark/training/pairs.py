"""Parallel text for the training jobs: rows of `source` and `targets`, its simpler versions."""

from collections.abc import Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ErrorString

import pandas as pd
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.proposers.grammar.history import simplifying_edits
from plainfuse.spark.io.columns import as_text, expecting, gathered, optional, trimmed
from plainfuse.spark.io.locations import as_glob
from plainfuse.spark.io.readers import own_columns, read_whole
from plainfuse.text.tokens import terms

LONGEST_SENTENCE = 600  # characters; the parser is not to be trusted beyond
# Spark's text reader would cut a dump into parts, and a page's history with it. Its multi-line CSV reader streams a
# file from start to end, and with two marks that XML cannot hold it gives each line that is not empty as a row.
_AS_LINES = {"multiLine": "true", "sep": "\x01", "quote": "\x02", "escape": "\x02"}


def read_pairs(spark: SparkSession, spec: InputSpec) -> DataFrame:
    """With `category`, which is null where the input has none."""
    table = read_whole(spark, spec, expecting(spec, ["source"], ["simplification", "rewrite", "rewrites", "category"]))
    rows = table.select(
        trimmed(as_text(table, spec.names("source")[0])).alias("source"),
        gathered(table, spec, "simplification", "rewrite").alias("targets"),
        optional(table, spec, "category").alias("category"),
    ).where("source is not null and size(targets) > 0")
    if rows.isEmpty():
        columns = ", ".join(own_columns(table))
        raise InputError(f"no row has both a `source` and a `simplification` or rewrite; the columns are: {columns}")
    return rows


def sampled_sentences(pairs: DataFrame, most: int) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """A fixed sample of the pairs that are a sentence long, as words."""
    rows = pairs.select("source", F.explode("targets").alias("target")).distinct()
    short = rows.where(F.greatest(F.length("source"), F.length("target")) <= LONGEST_SENTENCE)
    if not (found := short.sort(F.xxhash64("source", "target")).limit(most).collect()):
        raise InputError(f"no pair has at most {LONGEST_SENTENCE} characters a side; give sentences, not articles")
    return [(terms(source), terms(target)) for source, target in found]


def read_histories(spark: SparkSession, path: str) -> DataFrame:
    """Spark opens and unpacks the dumps, so its own settings for a store apply. One task streams each."""
    file = F.col("_metadata.file_path").alias("file")
    try:
        dumps = spark.read.format("binaryFile").load(as_glob(path)).select(file).collect()
    except AnalysisException:
        raise InputError(f"no file or folder at {path}; check the path") from None
    # A damaged archive then just ends early, and is refused in one line rather than by a Java exception.
    lines = spark.read.options(**_AS_LINES, ignoreCorruptFiles=True).csv(as_glob(path), schema="line string")
    edits = (
        lines.select(file, "line").mapInPandas(_edits, "file string, source string, target string").localCheckpoint()
    )
    if unread := set(dumps) - set(edits.select("file").distinct().collect()):
        raise InputError(_not_a_dump(min(unread)["file"], "it cannot be opened or unpacked"))
    return edits.where("source is not null").select("source", F.array("target").alias("targets"))


def _edits(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """A row with no source says that its dump was read."""
    rows = (row for batch in batches for row in batch.fillna("").itertuples(index=False))
    for file, its_rows in groupby(rows, itemgetter(0)):
        found = chain([(None, None)], simplifying_edits(f"{line}\n".encode() for _, line in its_rows))
        try:
            while some := [(file, old, new) for old, new in islice(found, 1_000)]:
                yield pd.DataFrame(some, columns=["file", "source", "target"])
        except ParseError as error:
            raise InputError(_not_a_dump(file, ErrorString(error.code))) from None


def _not_a_dump(file: str, cause: str) -> str:
    return f"{unquote(file)} is not a whole MediaWiki XML dump ({cause})"
