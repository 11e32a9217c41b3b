"""A sign of life while Spark computes."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession

from plainfuse.reports.plurals import count_of

log = logging.getLogger("plainfuse")
_EVERY = 15  # seconds


@contextmanager
def showing_progress(spark: SparkSession) -> Iterator[None]:
    finished = threading.Event()

    def report() -> None:
        tracker = spark.sparkContext.statusTracker()
        while not finished.wait(_EVERY):
            stages = [info for number in tracker.getActiveStageIds() if (info := tracker.getStageInfo(number))]
            if stages:
                done, total = sum(info.numCompletedTasks for info in stages), sum(info.numTasks for info in stages)
                log.info("Working: %d of %s done", done, count_of(total, "part"))

    if log.isEnabledFor(logging.INFO) and hasattr(spark, "_jsc"):  # Spark Connect has no status tracker
        threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
