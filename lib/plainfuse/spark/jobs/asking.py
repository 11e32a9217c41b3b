"""What to ask people, from the input and the stored tables."""

from collections.abc import Sequence
from decimal import Decimal

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.files.writing import flat
from plainfuse.people.review import Line
from plainfuse.people.tasks import Task
from plainfuse.ranking.sampling import best_of_each_decile
from plainfuse.settings import Settings
from plainfuse.spark.io.columns import expecting, identifier, source_of, trimmed
from plainfuse.spark.io.readers import FILE, LINE, TITLE, own_columns, read_whole
from plainfuse.spark.tables.kinds import KINDS
from plainfuse.spark.tables.schemas import APPROVALS, CANDIDATES, RATINGS, REWRITES, SIMPLIFICATIONS, TASKS
from plainfuse.spark.tables.store import Store
from plainfuse.spark.tables.writer_lock import sole_writer


def rewriting_tasks(store: Store, spec: InputSpec, most: int) -> tuple[list[Task], int]:
    """The first texts of the input that have no imported rewrite, and how many more there are."""
    _, given = _in_order(store, spec)
    texts = given.dropna(subset="source").groupBy("id", "source").agg(F.min("order").alias("order"))
    done = store.read(REWRITES).select(trimmed(F.col("source")).alias("done"))
    rows, more = _first(texts.join(done, trimmed(F.col("source")) == F.col("done"), "left_anti"), most)
    return [Task("rewrite", row["id"], row["source"]) for row in rows], more


def rating_tasks(store: Store, sample: str, level: str, most: int) -> tuple[list[Task], int]:
    """Unrated candidates of the sentences that have the fewest ratings, and how many more sentences there are."""
    found = store.read(CANDIDATES).join(_results(store, Decimal(level)), ["id", "result_key"], "left_semi")
    rated = store.read(RATINGS).groupBy("id", "source").agg(F.collect_set("text").alias("rated"))
    candidate = F.struct(
        F.try_element_at("ranks", F.lit(level)).alias("rank"),
        "text",
        "origin",
        F.array_min(F.map_values("ranks")).alias("best"),
        "stopped_by",
    )
    sentences = (
        found.groupBy("id", "sentence")
        .agg(
            F.max(F.when(F.col("origin") == "source", F.col("text"))).alias("source"),
            F.collect_list(candidate).alias("candidates"),
        )
        .where("source is not null and size(candidates) > 1")
        .join(rated, ["id", "source"], "left")
        .withColumn("rated", F.coalesce("rated", F.array()))
        .withColumn("order", F.struct(F.size("rated"), F.xxhash64("id", "sentence")))
    )
    rows, more = _first(sentences, most)
    return [task for row in rows for task in _sampled(row, sample)], more


def _sampled(sentence: Row, sample: str) -> list[Task]:
    others = [each for each in sentence["candidates"] if each["origin"] != "source"]
    if sample == "deciles":
        chosen = best_of_each_decile(sorted(each for each in others if each["rank"]))
    else:
        chosen = [
            each for each in others if each["best"] == 1 or (each["origin"] == "rewrite" and not each["stopped_by"])
        ]
    rewrites = sorted(each["text"] for each in others if each["origin"] == "rewrite" and each["stopped_by"] != "junk")
    unrated = (each for each in chosen if each["text"] not in sentence["rated"])
    tasks = (
        Task("rate", sentence["id"], sentence["source"], each["text"], each["origin"], rewrites) for each in unrated
    )
    return sorted(tasks, key=lambda task: task.key)  # so that the order tells a rater nothing


def review_lines(
    store: Store, spec: InputSpec, level: Decimal, most: int, in_order: bool
) -> tuple[list[str], list[Line], int]:
    """The input's headings, a line for each of its riskiest or first rows, and how many more rows there are."""
    titles, rows = _in_order(store, spec)
    why = F.format_string('Stopped "%s" (%s: %s)', "text", "stopped_by", "stopped_because")
    stopped = store.read(CANDIDATES).where("origin = 'rewrite' and stopped_by is not null")
    results = (
        _results(store, level)
        .select("id", "source", "result_key", "simplification", "risk", "findings")
        .join(
            stopped.groupBy("id", "result_key").agg(F.array_sort(F.collect_list(why)).alias("stopped")),
            ["id", "result_key"],
            "left",
        )
    )
    approvals = store.read(APPROVALS).select("id", "source", F.col("text").alias("approved"))
    rows = rows.join(results, ["id", "source"], "left").join(approvals, ["id", "source"], "left")
    by_risk = F.struct(F.col("approved").isNotNull(), -F.coalesce("risk", F.lit(0.0)), "order")
    found, more = _first(rows if in_order else rows.withColumn("order", by_risk), most)
    if not any(row["simplification"] for row in found):
        raise InputError("no row of the input has a result; give the --input and --column options that `simplify` had")
    return titles, list(map(_line, found)), more


def _line(row: Row) -> Line:
    task = Task("review", row["id"], row["source"], row["simplification"]) if row["source"] else None
    notes = []
    if not row["simplification"]:
        notes.append("No result is stored. If the row was rejected, mend it before you approve.")
    if row["approved"]:
        notes.append(f"Already approved: {row['approved']}")
    notes += row["stopped"] or ()
    cells = row.asDict(recursive=True)
    return Line(list(map(flat, cells["own"].values())), task, notes, row["risk"], cells["findings"] or ())


def record(store: Store, tasks: Sequence[Task], settings: Settings) -> None:
    """Keep the questions, so that an answer need only name one."""
    rows = {task.key: {"task": task.key, **vars(task), "rewrites": list(task.rewrites)} for task in tasks}
    with sole_writer(store.spark, store.folder, settings.tables):
        store.open([TASKS], settings.tables.catalog)
        store.merge(TASKS, store.frame(TASKS, rows.values()), "WHEN NOT MATCHED THEN INSERT *")


def _results(store: Store, level: Decimal) -> DataFrame:
    stored = store.read(SIMPLIFICATIONS)
    if (results := stored.where(F.col("simplicity") == level)).isEmpty():
        levels = ", ".join(str(row[0]) for row in stored.select("simplicity").distinct().sort("simplicity").collect())
        fix = f"give --simplicity, one of {levels}" if levels else "run `simplify` with this --output first"
        raise InputError(f"{store.folder} has no result at simplicity {level:.2f}; {fix}")
    return results


def _in_order(store: Store, spec: InputSpec) -> tuple[list[str], DataFrame]:
    """The input's headings, and its rows as `id`, `source`, `own` (every cell) and `order`."""
    table = read_whole(store.spark, spec, expecting(spec, ["source"], KINDS["simplifications"].optional_columns))
    source = source_of(table, spec)
    rows = table.withColumn("_number", F.monotonically_increasing_id()).select(
        identifier(table, spec, source).alias("id"),
        source.alias("source"),
        F.struct(*own_columns(table)).alias("own"),
        F.struct(FILE, LINE, "_number").alias("order"),
    )
    return [table.schema[name].metadata[TITLE] for name in own_columns(table)], rows


def _first(rows: DataFrame, most: int) -> tuple[list[Row], int]:
    first = rows.sort("order").limit(most).collect()
    more = rows.count() - most if len(first) == most else 0
    return first, more
