"""Running text for the language models."""

from collections.abc import Iterator

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.spark.io.columns import as_text, expecting
from plainfuse.spark.io.readers import read_whole
from plainfuse.text.sentences import sentences
from plainfuse.text.tokens import terms


def read_sentences(spark: SparkSession, spec: InputSpec) -> DataFrame:
    """A row of `words` for each sentence."""
    table = read_whole(spark, spec, expecting(spec, ["source"], []))
    texts = table.select(as_text(table, spec.names("source")[0]).alias("text")).dropna().repartition(16)
    lines = texts.mapInPandas(_tokenised, "words array<string>").localCheckpoint()
    if lines.isEmpty():
        raise InputError("the input has no sentence to learn from")
    return lines


def sampled(lines: DataFrame, most: int, longest: int) -> list[tuple[str, ...]]:
    """The same distinct sentences in the same order, however the input is laid out."""
    some = lines.where(F.size("words") <= longest).distinct().sort(F.xxhash64("words"), "words").limit(most)
    if not (found := [tuple(row["words"]) for row in some.collect()]):
        raise InputError(f"the input has no sentence of at most {longest} words")
    return found


def _tokenised(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    for batch in batches:
        if lines := [list(terms(sentence)) for text in batch["text"] for sentence in sentences(text)]:
            yield pd.DataFrame({"words": lines})
