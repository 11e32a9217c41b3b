"""The stored documents on their way to an editor and back."""

import heapq
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.documents import Stored
from plainfuse.files.folders import MOST_BYTES, TOO_LARGE, bytes_of, listed
from plainfuse.files.input_spec import InputSpec
from plainfuse.files.paths import located
from plainfuse.formats import format_of
from plainfuse.people.answers import Answers
from plainfuse.people.document_review import Change, changes_in
from plainfuse.people.returned import add_decisions, original_of
from plainfuse.settings import Limits
from plainfuse.spark.io.texts import read_texts
from plainfuse.spark.jobs.export import stored_documents
from plainfuse.spark.tables.kinds import KINDS
from plainfuse.spark.tables.schemas import CANDIDATES, DOCUMENTS, SIMPLIFICATIONS
from plainfuse.spark.tables.store import Store


def documents_to_review(store: Store, spec: InputSpec | None) -> DataFrame | None:
    """The input's stored documents, or with no input all of them. None if the input is rows for `simplify`."""
    if not store.exists(DOCUMENTS.name):
        return None
    if not spec:
        return store.read(DOCUMENTS)
    try:
        ids = read_texts(store.spark, spec, Limits(), KINDS["documents"]).ids
        if (documents := store.read(DOCUMENTS).join(ids, "id", "left_semi")).isEmpty():
            raise InputError("no document of the input has a result; give the --input that `simplify-documents` had")
    except InputError:
        if store.exists(SIMPLIFICATIONS.name):
            return None
        raise
    return documents


def first_changes(store: Store, documents: DataFrame, most: int, in_order: bool) -> tuple[list[Change], int]:
    """The riskiest that are still to be decided, and how many more there are."""

    def order(change: Change) -> tuple:
        urgency = () if in_order else (change.is_decided, -(change.line.risk or 0))
        return *urgency, change.task.id, change.number

    total = 0

    def changes() -> Iterator[Change]:
        nonlocal total
        for stored in stored_documents(store, documents):
            for change in changes_in(stored):
                total += 1
                yield change

    first = heapq.nsmallest(most, changes(), key=order)
    return first, total - len(first)


def safe_wordings(store: Store, documents: DataFrame, changes: Sequence[Change]) -> dict[tuple[str, int], list[str]]:
    """By id and passage, the best first. One that the checker has not read is only offered after those that it has."""
    asked = store.spark.createDataFrame([(each.task.id, each.number) for each in changes], "id string, sentence int")
    levels = documents.select("id", "result_key", F.col("simplicity").cast("string").alias("level"))
    rows = (
        store.read(CANDIDATES)
        .join(asked, ["id", "sentence"], "left_semi")
        .join(levels, ["id", "result_key"], "inner")
        .withColumn("rank", F.try_element_at("ranks", "level"))
        .where("rank is not null and origin <> 'source'")
    )
    ranked = F.array_sort(F.collect_list(F.struct(F.col("risk").isNull(), "rank", "text")))
    best = rows.groupBy("id", "sentence").agg(F.slice(ranked, 1, 3)["text"])
    return {(id, sentence): texts for id, sentence, texts in best.collect()}


def word_files(spec: InputSpec) -> tuple[list[tuple[str, Path]], int]:
    """Those at a local path, each with its name, and how many other files are there."""
    path = located(os.fspath(spec.path))
    files = listed(path) if os.path.isabs(path) and not spec.format else []
    ours = [(name, file) for name, file in files if format_of(name) == "word"]
    return ours, len(files) - len(ours)


def returned_answers(store: Store, files: Sequence[tuple[str, Path]], author: str | None) -> Answers:
    """A fault in any file refuses them all."""
    stored = store.read(DOCUMENTS).where("file_bytes is not null")
    fingerprints = dict(map(tuple, stored.select("id", F.sha2("file_bytes", 256)).collect()))
    if not fingerprints:
        raise InputError(f"{store.folder} holds no Word file; give the --output that `simplify-documents` had")
    found = Answers()
    for name, file in files:
        try:
            if len(content := bytes_of(file)) > MOST_BYTES:
                raise InputError(TOO_LARGE)
            original = original_of(name, content, fingerprints, lambda ids: list(_with_ids(store, ids)))
            add_decisions(found, original, content, author or file.name)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
    return found


def unwritable(store: Store, answers: Answers) -> Iterator[tuple[str, str]]:
    """The id and the passage of each stored decision that its document cannot take."""
    edited = {
        (id, source)
        for (id, source, _), row in answers.decisions.items()
        if row and row["text"] not in (source, row["offered"])
    }
    if not edited:
        return
    for stored in _with_ids(store, sorted({id for id, _ in edited})):
        outcomes = stored.outcomes() if stored.document else ()
        refused = {(stored.id, each.source) for each in outcomes if each.status == "unwritable"}
        yield from sorted(refused & edited)


def _with_ids(store: Store, ids: Sequence[str]) -> Iterator[Stored]:
    return stored_documents(store, store.read(DOCUMENTS).where(F.col("id").isin(*ids)))
