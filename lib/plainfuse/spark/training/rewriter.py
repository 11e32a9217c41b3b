"""The pairs that the rewriter learns from."""

from collections.abc import Iterator, Sequence

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.checks.risk import passes
from plainfuse.errors import InputError
from plainfuse.models.resolver import parser_folder
from plainfuse.pipeline.flow import checked_pairs
from plainfuse.settings import Settings
from plainfuse.spark.training.pairs import LONGEST_SENTENCE


def faithful_pairs(pairs: DataFrame, settings: Settings, most: int) -> list[tuple[str, str]]:
    """A fixed sample of the pairs that the guards pass, so that the rewriter does not learn people's faults."""

    def passed(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            rows = [(source, kept(source, targets)) for source, targets in batch.itertuples(index=False)]
            yield pd.DataFrame(rows, columns=["source", "targets"])

    def kept(source: str, targets: Sequence[str]) -> list[str]:
        texts = sorted({text.strip() for text in targets if len(text) <= 2 * LONGEST_SENTENCE} - {source.strip()})
        results = checked_pairs([(source, text) for text in texts], settings)
        return [text for text, result in zip(texts, results, strict=True) if passes(result.risk or 0, settings)]

    parser_folder()  # fetched once, before the tasks need it
    texts = (
        pairs.where(F.length("source") <= LONGEST_SENTENCE)
        .groupBy("source")
        .agg(F.flatten(F.collect_list("targets")).alias("targets"))
        .sort(F.xxhash64("source"))
        .limit(4 * most)
    )
    found = (
        texts.repartition(32)
        .mapInPandas(passed, "source string, targets array<string>")
        .select("source", F.explode("targets").alias("target"))
        .sort(F.xxhash64("source"), "target")
        .limit(most)
        .collect()
    )
    if not found:
        raise InputError("no pair is a sentence with a rewrite that passes the guards; `explain` shows what stops one")
    return [(row["source"], row["target"]) for row in found]
