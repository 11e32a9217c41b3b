"""Examples for the salience model: a sentence is salient if the simpler article retells it."""

import json
from collections.abc import Iterator

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.pipeline.documents.salience import ANY, Salience, fit_salience, salience_features
from plainfuse.proposers.grammar.alignment import aligned
from plainfuse.settings import Settings
from plainfuse.spark.io.mapping import rows_of
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.sentences import sentences

MOST_SENTENCES = 200_000  # a fixed sample of this many is all that the driver holds


def train_salience(pairs: DataFrame, settings: Settings) -> Salience:
    def labelled(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        model = load_ngrams(settings.models.ngrams)
        for source, targets, category in rows_of(batches):
            if len(own := sentences(source)) > 1:
                retold = {at for target in targets for at in aligned(own, sentences(target), model)}
                yield pd.DataFrame(
                    {
                        "features": list(map(json.dumps, salience_features(own, model))),
                        "retold": [at in retold for at in range(len(own))],
                        "category": (category or ANY).lower(),
                    }
                )

    examples = pairs.select("source", "targets", "category").repartition(8)
    examples = examples.mapInPandas(labelled, "features string, retold boolean, category string")
    rows = examples.sort(F.xxhash64("features", "retold", "category")).limit(MOST_SENTENCES).collect()
    features = [json.loads(row["features"]) for row in rows]
    return fit_salience(features, [row["retold"] for row in rows], [row["category"] for row in rows])
