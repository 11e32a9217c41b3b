"""Scores of outputs against references or ratings, summed in Spark."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame

from plainfuse.errors import InputError
from plainfuse.evaluation.bootstrap import RESAMPLES, Estimate, estimate, resampled
from plainfuse.evaluation.by_ratings import rated_counts, rated_means
from plainfuse.evaluation.metrics import SIGNATURE, counts, resampled_sari, scores
from plainfuse.spark.io.ratings import rated_texts

_PARTS = 200  # each hands the driver up to a megabyte for a level


def by_references(rows: DataFrame) -> list[dict[str, Any]]:
    usable = rows.where("source is not null and size(references) > 0")

    def counted(row: Any, text: str) -> np.ndarray:
        return counts(row.source, text, list(row.references))

    found = []
    for level, origins, (ours, copy, *theirs) in _summed(usable, counted):
        saris = resampled_sari(ours)
        sari = estimate(saris)
        leads = {"sari_over_compare": estimate(saris - resampled_sari(*theirs))} if theirs else {}
        leads["sari_over_copy"] = estimate(saris - resampled_sari(copy))
        figures = {**asdict(scores(ours[0])), "sari_interval": [sari.low, sari.high], "signature": SIGNATURE}
        found.append(_figures(level, {**figures, "copy": asdict(scores(copy[0]))}, origins, leads))
    if not found:
        raise InputError("no output has a reference; give --references, or columns named reference_1, reference_2")
    return found


def by_ratings(rows: DataFrame, ratings: DataFrame) -> list[dict[str, Any]]:
    def counted(row: Any, text: str) -> list[float]:
        return rated_counts(row.source, text.strip(), rated_texts(row.source, row.rated), float(row.level or 0.5))

    rated, found = rows.join(ratings.drop("rewrites"), "source", "inner"), []
    for level, origins, (sums, copy, *theirs) in _summed(rated, counted):
        means = {**rated_means(sums), "copy": rated_means(copy)["output"]}
        contests = {"oracle_over_output": (means["oracle"], means["output"])}
        contests["oracle_over_rewrites_oracle"] = means["oracle"], means["rewrites_oracle"]
        if theirs:
            contests["output_over_compare"] = means["output"], rated_means(*theirs)["output"]
        contests["output_over_copy"] = means["output"], means["copy"]
        leads: dict[str, Estimate] = {}
        for name, (first, second) in contests.items():
            leads |= {f"{scale}_of_{name}": estimate(first[scale] - second[scale]) for scale in first}
        figures = {
            choice: {scale: float(each[0]) for scale, each in scales.items()} for choice, scales in means.items()
        }
        found.append(_figures(level, {"texts": int(sums[0, 0]), **figures}, origins, leads))
    if not found:
        raise InputError("no output is rated for both adequacy and simplicity in --ratings")
    return found


def _figures(level: str, figures: dict, origins: Counter[str], leads: Mapping[str, Estimate]) -> dict[str, Any]:
    shares = {origin: count / origins.total() for origin, count in sorted(origins.items())}
    return {
        "simplicity": level or None,
        **figures,
        "origins": shares,
        "leads": {name: asdict(lead) for name, lead in leads.items()},
    }


def _summed(rows: DataFrame, counted: Callable[[Any, str], Any]) -> Iterator[tuple[str, Counter[str], np.ndarray]]:
    """For each level, its origins, and each system's resampled counts. A row with a first count of 0 is left out.

    The systems are ours, the copy baseline, whose output is the source, and the one to compare with, if any.
    """
    systems = [name for name in ("output", "source", "other") if name in rows.columns]

    def summed(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        sums: dict[str, Any] = defaultdict(int)
        origins: dict[str, Counter[str]] = defaultdict(Counter)
        for level, group in (each for batch in batches for each in batch.groupby("level")):
            found = np.array([[counted(row, getattr(row, name)) for name in systems] for row in group.itertuples()])
            if (whole := found[:, :, 0].all(axis=1)).any():
                sums[level] += resampled(group["source"][whole], found[whole].reshape(whole.sum(), -1))
                origins[level].update(group["origin"][whole].dropna())
        for level, total in sums.items():
            yield pd.DataFrame({"level": [level], "origins": [json.dumps(origins[level])], "sums": [total.ravel()]})

    parts: pd.DataFrame = (
        rows.coalesce(_PARTS).mapInPandas(summed, "level string, origins string, sums array<double>").toPandas()
    )
    for level, group in parts.groupby("level"):
        sums = np.sum(list(group["sums"]), axis=0).reshape(1 + RESAMPLES, len(systems), -1)
        origins: Counter[str] = sum((Counter(json.loads(each)) for each in group["origins"]), Counter())
        yield str(level), origins, sums.swapaxes(0, 1)
