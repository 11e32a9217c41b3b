"""Counts for the Kneser-Ney trigram model and for IDF."""

import pandas as pd
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from plainfuse.files.input_spec import InputSpec
from plainfuse.spark.training.sentences import read_sentences
from plainfuse.text.ngram_model import BEGIN, FINISH, NgramModel

DISCOUNT = 0.75
_DIGITS = 4  # significant ones, in the stored probabilities


def train_ngrams(spark: SparkSession, spec: InputSpec, min_count: int, most: int) -> NgramModel:
    """Keep n-grams seen `min_count` times, at most `most` of each order. The driver holds no more than that."""
    padded = F.concat(F.lit([BEGIN, BEGIN]), "words", F.lit([FINISH]))
    lines = read_sentences(spark, spec).select(padded.alias("words"))
    at = F.explode(F.sequence(F.lit(0), F.size("words") - 3))
    trigrams = (
        lines.select("words", at.alias("at"))
        .select(*(F.get("words", F.col("at") + shift).alias(name) for shift, name in enumerate("abc")))
        .groupBy("a", "b", "c")
        .agg(F.count("*").alias("seen"))
        .withColumn("weight", F.col("seen"))
        .localCheckpoint()
    )
    # Below the top order, an n-gram weighs as many as the different words that it follows.
    continuation = (F.sum("seen").alias("seen"), F.count("*").alias("weight"))
    bigrams = trigrams.groupBy("b", "c").agg(*continuation)
    unigrams = bigrams.groupBy("c").agg(*continuation)

    def frequent(grams: DataFrame, *words: str) -> pd.DataFrame:
        return grams.where(F.col("seen") >= min_count).sort(F.desc("seen"), *words).limit(most).toPandas()

    discounted: dict[str, float] = {}
    backoff: dict[str, float] = {}
    for grams, history in ((trigrams, ["a", "b"]), (bigrams, ["b"])):
        share = (F.col("weight") - DISCOUNT) / F.sum("weight").over(Window.partitionBy(*history))
        kept = frequent(grams.withColumns({"share": share, "history": F.concat_ws(" ", *history)}), *history, "c")
        discounted |= dict(zip(kept["history"] + " " + kept["c"], kept["share"], strict=True))
        backoff |= (1 - kept.groupby("history")["share"].sum()).to_dict()
    total, words = bigrams.count(), frequent(unigrams, "c")
    discounted |= dict(zip(words["c"], words["weight"] / total, strict=True))

    uses = lines.select(F.explode(F.array_distinct("words")).alias("c")).groupBy("c").agg(F.count("*").alias("seen"))
    return NgramModel(
        discounted={gram: float(f"{share:.{_DIGITS}g}") for gram, share in discounted.items()},
        backoff={history: float(f"{share:.{_DIGITS}g}") for history, share in backoff.items()},
        unknown=0.5 / total,
        sentences=lines.count(),
        document_frequency={word: int(seen) for word, seen in frequent(uses, "c").itertuples(index=False)},
    )
