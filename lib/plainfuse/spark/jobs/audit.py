"""What `audit` reads and computes. The rest is the work of `incremental`."""

import json
import math
import time
from dataclasses import replace

from pydantic import TypeAdapter
from pyspark.sql import DataFrame, SparkSession

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.pipeline.audit.auditing import Audit, audit
from plainfuse.pipeline.documents.opening import Unreadable, document_of
from plainfuse.pipeline.failures import described
from plainfuse.pipeline.records import Text
from plainfuse.settings import Limits, Settings
from plainfuse.spark.io.readers import Hold
from plainfuse.spark.io.texts import Texts, read_texts
from plainfuse.spark.jobs.steps import as_work, tasks_for
from plainfuse.spark.tables.kinds import Kind

_AUDIT = TypeAdapter(Audit)
_TASK_CHARACTERS = 2_000_000  # about a quarter of a minute of work


def texts_or_documents(spark: SparkSession, spec: InputSpec, limits: Limits, kind: Kind, hold: Hold) -> Texts:
    """A table may have `text`, as for `simplify-documents`, or else `source`, as for `simplify`."""
    columns = {"text" if role == "source" else role: names for role, names in spec.columns.items()}
    try:
        return read_texts(spark, replace(spec, columns=columns), limits, kind, hold)
    except InputError as error:
        if "text" in columns or "has no column 'text'" not in str(error):
            raise
    return read_texts(spark, replace(spec, columns=columns | {"text": ("source",)}), limits, kind, hold)


def audited(texts: DataFrame, size: int, settings: Settings, deadline: float = math.inf) -> DataFrame:
    """To `result_key` and `work`, as `steps.computed` gives them. No text is begun after the deadline."""

    def work(key: str, source: str, format: str | None, content: bytes | None) -> list[tuple]:
        if time.time() >= deadline:
            return []
        started = time.perf_counter()
        outcome = _outcome(Text(source, file_format=format, file_bytes=content and bytes(content)), settings)
        seconds = {"audit": time.perf_counter() - started}
        return [(key, json.dumps({"results": [], "passages": [], "wanted": [], "seconds": seconds} | outcome))]

    tasks = tasks_for(size, _TASK_CHARACTERS, settings)
    rows = texts.select("result_key", "source", "file_format", "file_bytes").repartition(tasks, "result_key")
    return as_work(rows, work)


def _outcome(text: Text, settings: Settings) -> dict[str, object]:
    try:
        return {"audit": _AUDIT.dump_python(audit(document_of(text), settings), exclude={"source"})}
    except Unreadable as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": described("audit", error)}
