"""A run's row in the `runs` table."""

import json
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timezone

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from plainfuse.spark.tables.schemas import RUNS
from plainfuse.spark.tables.store import Store


@dataclass
class Run:
    input: str
    settings: str
    signature: str
    run_id: str = field(default_factory=lambda: f"{datetime.now(timezone.utc):%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}")
    started_at: datetime = field(default_factory=lambda: datetime.now(timezone.utc))
    finished_at: datetime | None = None
    status: str = "running"
    error: str | None = None
    rows_read: int = 0
    rows_current: int = 0
    rows_processed: int = 0
    rows_rejected: int = 0
    rows_left: int = 0
    passages_reused: int = 0
    ids_removed: int = 0
    origins: dict[str, int] = field(default_factory=dict)
    stopped: dict[str, int] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    waited: float = 0.0
    requests_left: int = 0
    audit_totals: dict[str, float] | None = None
    input_version: int | None = None
    changes_since: int | None = None
    bookmark: str | None = None

    @contextmanager
    def timing(self, step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[step] = self.seconds.get(step, 0.0) + time.perf_counter() - started

    def count(self, staged: DataFrame) -> None:
        """Add a published chunk's figures, gathered in one pass."""

        def facts(kind: str, name: Column, amount: Column) -> Column:
            return F.struct(F.lit(kind).alias("kind"), name.alias("name"), amount.cast("double").alias("amount"))

        candidates = F.flatten(F.col("work.passages.candidates"))
        reused = F.filter("work.passages", lambda passage: passage["is_reused"])
        outcome = F.when(F.col("work.error").isNull(), "processed").otherwise("rejected")
        found = F.concat(
            F.array(facts("rows", outcome, F.col("rows")), facts("reused", F.lit(""), F.array_size(reused))),
            F.transform("work.results", lambda result: facts("origins", result["origin"], F.lit(1))),
            F.transform(candidates, lambda candidate: facts("stopped", candidate["stopped"]["kind"], F.lit(1))),
            F.transform(
                F.map_entries("work.seconds"),
                lambda step: facts("seconds", step["key"], step["value"] / F.col("copies")),
            ),
        )
        totals = staged.select(F.inline(found)).where("name is not null").groupBy("kind", "name").sum("amount")
        for kind, name, amount in totals.collect():
            if kind == "rows":
                setattr(self, f"rows_{name}", getattr(self, f"rows_{name}") + int(amount))
                self.rows_read += int(amount)
                self.rows_left -= int(amount)
            elif kind == "reused":
                self.passages_reused += int(amount)
            else:
                tally = getattr(self, kind)
                tally[name] = tally.get(name, 0) + (amount if kind == "seconds" else int(amount))


@contextmanager
def recorded(store: Store, run: Run) -> Iterator[None]:
    """Store the run as running, and again when it ends, however it ends. The caller is the only writer."""
    if not store.read(RUNS).where("status = 'running'").isEmpty():
        store.sql(
            f"UPDATE {store.name(RUNS.name)} SET status = 'failed', error = 'It was killed before it could finish.' "
            "WHERE status = 'running'"
        )
    store.append(RUNS, _row(store, run))
    try:
        yield
        run.status = "succeeded"
    except BaseException as error:
        run.status, run.error = "failed", f"{type(error).__name__}: {error}"[:2_000]
        raise
    finally:
        run.finished_at = datetime.now(timezone.utc)
        store.upsert(RUNS, _row(store, run))


def _row(store: Store, run: Run) -> DataFrame:
    stored = F.lit(json.dumps(vars(run), default=datetime.isoformat))
    return store.spark.range(1, numPartitions=1).select(F.from_json(stored, RUNS.schema).alias("run")).select("run.*")


def has_used_best(store: Store) -> bool:
    """An audit loads no model, whatever its profile."""
    is_best = F.get_json_object("settings", "$.profile") == "best"
    return not store.read(RUNS).where(is_best & F.col("audit_totals").isNull()).isEmpty()
