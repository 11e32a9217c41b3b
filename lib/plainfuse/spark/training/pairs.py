"""Parallel text for the training jobs: rows of `source` and `targets`, its simpler versions."""

import bz2
import gzip
from collections.abc import Iterator
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError

import pandas as pd
from pyarrow import fs
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.proposers.grammar.history import simplifying_edits
from plainfuse.spark.io.columns import as_text, expecting, gathered, optional, trimmed
from plainfuse.spark.io.readers import located, own_columns, read_whole
from plainfuse.text.tokens import terms

LONGEST_SENTENCE = 600  # characters; the parser is not to be trusted beyond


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
    """Each dump is streamed by one task, which opens it itself: Spark would hold a whole file in one row."""

    def edits(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for name in (name for batch in batches for name in batch["path"]):
            try:
                with _opened(name) as dump:
                    found = simplifying_edits(dump)
                    while some := [(old, [new]) for old, new in islice(found, 1_000)]:
                        yield pd.DataFrame(some, columns=["source", "targets"])
            except (ParseError, OSError, EOFError) as error:
                raise InputError(f"{name} is not a whole MediaWiki XML dump ({error})") from None

    try:
        files = spark.read.format("binaryFile").load(located(path)).select("path")
    except AnalysisException:
        raise InputError(f"no file or folder at {path}; check the path") from None
    return files.repartition(max(1, files.count())).mapInPandas(edits, "source string, targets array<string>")


def _opened(name: str) -> Any:
    if name.startswith("file:"):
        stream = fs.LocalFileSystem().open_input_stream(name.removeprefix("file:"), compression=None)
    else:
        system, path = fs.FileSystem.from_uri(name.replace("s3a://", "s3://", 1))
        stream = system.open_input_stream(path, compression=None)
    return bz2.open(stream) if name.endswith(".bz2") else gzip.open(stream) if name.endswith(".gz") else stream
