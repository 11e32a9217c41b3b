"""The flow as pandas UDFs, for the caller's own DataFrames and SQL. They write no table."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import NullType, StringType

from plainfuse.backends.chat.client import api_key
from plainfuse.checks.finding import of_whole
from plainfuse.errors import InputError
from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.flow import simplify_passages
from plainfuse.pipeline.join import join
from plainfuse.pipeline.limits import past_limits
from plainfuse.pipeline.needs import check_models, check_settings, for_checking, for_rows
from plainfuse.pipeline.records import Text
from plainfuse.settings import Settings
from plainfuse.spark.quoting import quoted
from plainfuse.spark.tables.schemas import FINDING
from plainfuse.text.readability import count

COLUMNS = ("simplification", "risk", "findings")
_RESULT = f"simplification string, risk double, findings array<{FINDING}>"
_AT_ONCE = 512  # texts whose candidates are in memory together
Row = tuple[str | None, float | None, list[dict] | None]


def transform(rows: DataFrame, column: str, settings: Settings) -> DataFrame:
    _check(settings)
    found = [field for field in rows.schema if field.name.lower() == column.lower()]
    if not found:
        raise InputError(f"the DataFrame has no column {column!r}; its columns are: {', '.join(rows.columns)}")
    if not isinstance(found[0].dataType, StringType | NullType):
        raise InputError(f"column {column!r} holds {found[0].dataType.simpleString()}; it must hold text")
    if clash := [name for name in rows.columns if name.lower() in COLUMNS]:
        raise InputError(f"the DataFrame has a column {clash[0]!r} already; rename it, as a result would hide it")
    key = api_key()

    def simplified(texts: pd.Series) -> pd.DataFrame:
        return pd.DataFrame(_results([_text(text) for text in texts], settings, key), columns=COLUMNS, dtype=object)

    # Marked so, it is computed once for a row, and not once for each of its three fields.
    result = _udf(simplified, _RESULT).asNondeterministic()(F.col(quoted(found[0].name)).cast("string"))
    fields = {name: F.col("_plainfuse")[name] for name in COLUMNS}
    return rows.withColumn("_plainfuse", result).withColumns(fields).drop("_plainfuse")


def register(spark: SparkSession, settings: Settings) -> None:
    _check(settings)
    key = api_key()

    def simplify(texts: pd.Series) -> pd.Series:
        return pd.Series([row[0] for row in _results([_text(text) for text in texts], settings, key)], dtype=object)

    def simplification_risk(sources: pd.Series, texts: pd.Series) -> pd.Series:
        pairs = zip(sources, texts, strict=True)
        asked = [_pair(source, text) for source, text in pairs]
        return pd.Series([row[1] for row in _results(asked, for_checking(settings), key)], dtype=float)

    def reading_grade(texts: pd.Series) -> pd.Series:
        counts = [count(text) if isinstance(text, str) else None for text in texts]
        return pd.Series([round(each.grade, 2) if each and each.words else None for each in counts], dtype=float)

    for function, kind in ((simplify, "string"), (simplification_risk, "double"), (reading_grade, "double")):
        spark.udf.register(function.__name__, _udf(function, kind))


def _udf(function: Any, returns: str) -> Any:
    return F.pandas_udf(function, returns)  # type: ignore[call-overload]


def _check(settings: Settings) -> None:
    """The models are left to the executors, as the client of Spark Connect needs none."""
    if len(settings.simplicity) > 1:
        raise InputError("a column holds one level of simplicity: give one, or use run()")
    if settings.llm.batch:
        raise InputError("llm.batch needs an output's tables to keep the answers in; use run(), or llm.url")
    check_settings(settings)


def _text(value: object) -> Text | None:
    return Text(value) if isinstance(value, str) else None


def _pair(source: object, text: object) -> Text | None:
    return Text(source, checked=text) if isinstance(source, str) and isinstance(text, str) else None


def _results(texts: Sequence[Text | None], settings: Settings, key: str | None) -> list[Row]:
    settings = for_rows(settings)
    check_models(settings)
    some = (texts[at : at + _AT_ONCE] for at in range(0, len(texts), _AT_ONCE))
    return [row for batch in some for row in _of_a_batch(batch, settings, key)]


def _of_a_batch(texts: Sequence[Text | None], settings: Settings, key: str | None) -> Iterator[Row]:
    """Null gives null. A text that fails comes back as it is, with a null risk and a finding that says why."""
    distinct = [text for text in dict.fromkeys(texts) if text and text.source.strip()]
    refusals = {text: past_limits(text.source, bool(text.checked), settings.limits) for text in distinct}
    cuts = {text: cut(text, settings) for text in distinct if not refusals[text]}
    judged = iter(simplify_passages([each for some in cuts.values() for each in some], settings, key, forgiving=True))
    found = {text: _unfinished(text, "too_long", why.detail) for text, why in refusals.items() if why}
    for text, some in cuts.items():
        passages = list(islice(judged, len(some)))
        if error := next((each.error for each in passages if each.error), None):
            found[text] = _unfinished(text, "error", error)
        else:
            (result,) = join(text, passages, settings).results
            found[text] = result.simplification, result.risk, list(map(asdict, result.findings))
    for asked in texts:
        yield found.get(asked, (asked.source, None, [])) if asked else (None, None, None)


def _unfinished(text: Text, kind: str, reason: str) -> Row:
    return text.source, None, [asdict(of_whole(kind, reason, text.source))]
