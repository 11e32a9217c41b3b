"""Python functions over a DataFrame's rows."""

from collections.abc import Callable, Iterable, Iterator

import pandas as pd
from pyspark.sql import DataFrame

from plainfuse.pipeline.flow import batches

Frames = Iterator[pd.DataFrame]
_ROWS = 256  # handed back at a time, so that a partition's results are never all in memory


def rows_of(frames: Frames) -> Iterator[tuple]:
    return (row for frame in frames for row in frame.itertuples(index=False))


def flat_mapped(rows: DataFrame, function: Callable[..., Iterable[tuple]], schema: str) -> DataFrame:
    """`function` takes a row's columns, and gives any number of rows with the schema's columns in order."""

    def mapped(frames: Frames) -> Frames:
        found = (new for row in rows_of(frames) for new in function(*row))
        return (pd.DataFrame(some, dtype=object) for some in batches(found, _ROWS))

    return rows.mapInPandas(mapped, schema)
