"""A document's passage that `candidates` already holds is not computed again, whichever document it was in."""

import hashlib
from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.pipeline.records import Passage
from plainfuse.settings import Settings
from plainfuse.spark.jobs.stage import PASSAGE
from plainfuse.spark.tables.schemas import CANDIDATES
from plainfuse.spark.tables.store import Store

_AS_STORED = ("text", "origin", "spans", "author", "features", "findings", "risk", "scores", "ranks")


def keyed(passage: Passage, salt: str) -> Passage:
    """One that takes no work, such as a heading, gets no key, and so no candidates are stored for it."""
    if passage.skipped and len(passage.candidates) == 1:
        return passage
    return replace(passage, key=hashlib.sha256(salt.encode() + PASSAGE.dump_json(passage)).hexdigest()[:32])


class Reuse:
    def __init__(self, store: Store, settings: Settings, signature: str) -> None:
        self._store, self._are_all_kept = store, settings.tables.candidates is None
        self.salt = f"{signature} {settings.levels} {settings.tables.candidates}"

    def restored(self, passages: DataFrame) -> DataFrame:
        """Each `passage` that is stored is replaced by its judged form."""
        stored = self._store.read(CANDIDATES).where("passage_key is not null")
        if not self._are_all_kept or stored.isEmpty():
            return passages
        passages = passages.withColumn("key", F.get_json_object("passage", "$.key"))
        stopped = F.expr(
            "named_struct('kind', stopped_by, 'side', 'text', 'start', 0, 'end', 0, 'reason', stopped_because)"
        )
        candidate = F.struct(*_AS_STORED, F.when(F.col("stopped_by").isNotNull(), stopped).alias("stopped"))
        is_source = F.col("origin") == "source"
        source_first = F.concat(
            F.collect_list(F.when(is_source, candidate)), F.collect_list(F.when(~is_source, candidate))
        )
        uses = stored.groupBy(F.col("passage_key").alias("key"), "id", "result_key", "sentence")
        by_use = uses.agg(source_first.alias("candidates"))
        judged = F.struct(
            "candidates",
            "key",
            F.get_json_object("passage", "$.skipped").alias("skipped"),
            F.lit(True).alias("is_reused"),
        )
        found = passages.join(by_use.select("key", "candidates").dropDuplicates(["key"]), "key", "left")
        return found.withColumn(
            "passage", F.when(F.col("candidates").isNull(), F.col("passage")).otherwise(F.to_json(judged))
        )
