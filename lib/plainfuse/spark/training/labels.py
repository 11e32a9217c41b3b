"""The labelled pairs that the checker learns from."""

from pyspark.sql import Row, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.models.checker_file import FAULTS, Labelled, Mark
from plainfuse.spark.io.columns import expecting, optional, trimmed
from plainfuse.spark.io.readers import FILE, LINE, own_columns, read_whole
from plainfuse.spark.tables.schemas import APPROVALS, DECISIONS, TASKS
from plainfuse.spark.tables.store import Store

_ROLES = ("source", "text", "fault", "faulty", "source_words", "text_words")
_FAULTY = dict.fromkeys(["true", "yes", "1", "1.0"], "faulty") | dict.fromkeys(["false", "no", "0", "0.0"], "ok")


def labelled_pairs(spark: SparkSession, spec: InputSpec, most: int) -> list[Labelled]:
    """A column `faulty` of yes or no may stand for `fault`. A row with neither label is passed over."""
    table = read_whole(spark, spec, expecting(spec, _ROLES[:2], _ROLES[2:]))
    if {spec.names("fault")[0], spec.names("faulty")[0]}.isdisjoint(table.columns):
        raise InputError(
            f"the input has no column `fault` or `faulty`; its columns are: {', '.join(own_columns(table))}"
        )
    rows = table.select(
        F.concat_ws(":", FILE, LINE).alias("place"), *(optional(table, spec, r).alias(r) for r in _ROLES)
    )
    rows = rows.dropna(subset=["source", "text"]).dropna(how="all", subset=["fault", "faulty"])
    return list(map(_labelled, rows.sort(F.xxhash64("source"), "text").limit(most).collect()))


def _labelled(row: Row) -> Labelled:
    fault = row["fault"].lower() if row["fault"] else _FAULTY.get(row["faulty"].lower())
    if fault not in ("ok", "faulty", *FAULTS):
        wanted = "ok, false, lost, broken or faulty" if row["fault"] else "yes or no"
        raise InputError(f"{row['place']}: the label is {row['fault'] or row['faulty']!r}; it must be {wanted}")
    marks = []
    for side in ("source", "text") if fault != "ok" else ():
        if words := row[f"{side}_words"]:
            if (start := row[side].find(words)) < 0:
                raise InputError(f"{row['place']}: {side}_words is {words!r}, which is not in the {side}")
            marks.append(Mark(fault if fault in FAULTS else "false", side, start, start + len(words)))
    return Labelled(row["source"], row["text"], fault, tuple(marks))


def decided_pairs(store: Store, most: int) -> list[Labelled]:
    """What an editor approved is sound. A suggestion that they turned down for the source counts as faulty."""
    approvals = store.read(APPROVALS).select(
        trimmed(F.col("source")).alias("source"), trimmed(F.col("text")).alias("text")
    )
    reviewed = store.read(TASKS).where("kind = 'review'").select(trimmed(F.col("source")).alias("source"), "text")
    kept_source = reviewed.join(approvals.where("text = source"), "source", "left_semi")
    refused = kept_source.join(approvals, ["source", "text"], "left_anti")
    decisions = store.read(DECISIONS).where("is_shared")
    approvals = approvals.union(decisions.select("source", "text"))
    turned_down = decisions.where("text = source").select("source", F.col("offered").alias("text"))
    refused = refused.unionByName(turned_down.join(approvals, ["source", "text"], "left_anti"))
    rows = approvals.withColumn("fault", F.lit("ok")).unionByName(refused.withColumn("fault", F.lit("faulty")))
    found = rows.where("text <> source").distinct().sort(F.xxhash64("source"), "text").limit(most).collect()
    return [Labelled(*row) for row in found]
