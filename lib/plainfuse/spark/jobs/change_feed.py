"""Narrows a run to the ids that a Delta input's change feed names.

A run that leaves no row for later stores a bookmark. Then each id of that version of the input is either current or in
`rejects`. The bookmark hashes all else that this rests on, so a later run that gets the same hash need only look at
the ids that changed or were rejected. In any doubt it reads the whole input.
"""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import Row
from pyspark.sql import functions as F

from plainfuse.files.input_spec import InputSpec
from plainfuse.files.paths import located
from plainfuse.spark.io.locations import is_delta, is_in_catalog
from plainfuse.spark.io.texts import Texts
from plainfuse.spark.tables.history import Commit, History
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.run_log import Run
from plainfuse.spark.tables.schemas import APPROVALS, DECISIONS, RATINGS, REJECTS, REWRITES, RUNS
from plainfuse.spark.tables.store import Store

log = logging.getLogger("plainfuse")
_OF_SPARK = (PySparkException, Py4JJavaError)
_FILE_FAULTS = ("Missing", "Corrupt")  # which Spark can be set to ignore
_OF_A_RUN = {"WRITE", "MERGE", "OPTIMIZE"}  # the operations with which it fills a table
# The feed shows all that these do. It does not show, for one, that a column was dropped and added again.
_IN_THE_FEED = {*_OF_A_RUN, "UPDATE", "DELETE", "STREAMING UPDATE", "COPY INTO", "VACUUM START", "VACUUM END"}


class _Doubt(Exception):
    """Why the whole input must be read."""


class Feed:
    def __init__(self, table: History, spec: InputSpec, store: Store, kind: Kind, run: Run) -> None:
        self._table, self._store, self._kind, self._run = table, store, kind, run
        self._now = table.latest()
        self.whole = replace(spec, path=table.rows_at(self._now.version), name=os.fspath(spec.path))
        zone = store.spark.conf.get("spark.sql.session.timeZone")  # in which a time becomes an id
        self._reading = [self.whole.path.schema.json(), sorted(spec.columns.items()), spec.keep, zone]
        self._output: dict[str, Commit] = {}  # each table's last commit when the run began
        run.input_version = self._now.version

    def begin(self, read: Callable[[InputSpec], Texts], needs_all: bool) -> Texts | None:
        """The texts that may not be current, or None if any may not be. The caller is the output's only writer."""
        names = (table.name for table in (self._kind.results, REJECTS, REWRITES, RATINGS, APPROVALS, DECISIONS))
        self._output = {name: self._history(name).latest() for name in names if self._store.exists(name)}
        try:
            return None if needs_all else self._changed(read)
        except _Doubt as doubt:
            log.info("Reading all of the input, as %s", doubt)
            return None

    def finish(self) -> None:
        """Sets the bookmark, unless rows are left, or someone deleted or changed results during the run."""
        output = dict(self._output)
        for name in (self._kind.results.name, REJECTS.name):
            output[name] = self._history(name).latest()
            commits = self._history(name).between(self._output[name].version, output[name].version)
            if not _are_all(commits, _OF_A_RUN):
                return
        self._run.bookmark = None if self._run.rows_left else self._bookmark(self._now, output)

    def _changed(self, read: Callable[[InputSpec], Texts]) -> Texts:
        last = self._bookmarked()
        seen, rows = last["input_version"], last["rows_read"]
        # At a fixed version, as this run is about to clear the rows that it will try again.
        ids = self._history(REJECTS.name).rows_at(self._output[REJECTS.name].version).select("id")
        if seen < self._now.version:
            try:
                changes = self._table.changes(seen + 1, self._now.version).dropna(thresh=2)  # no empty rows
                is_added = F.col("_change_type").isin("insert", "update_postimage")
                added, removed = changes.agg(F.count_if(is_added), F.count_if(~is_added)).collect()[0]
            except _OF_SPARK:
                raise _Doubt(f"its change feed cannot be read after version {seen}, as after a VACUUM") from None
            if added + removed > rows:
                raise _Doubt("its change feed is longer than it is")
            rows += added - removed
            ids = ids.union(read(replace(self.whole, path=changes.drop("_change_type"))).ids)
        log.info("Reading what changed after version %s", seen)
        self._run.changes_since = seen
        # A text may be spread over several rows, so all rows of these ids are read, and not just those of the feed.
        return replace(read(replace(self.whole, only=ids)), rows=rows)

    def _bookmarked(self) -> Row:
        """The run to go on from."""
        run, conf = self._run, self._store.spark.conf
        alike = self._store.read(RUNS).where((F.col("input") == run.input) & (F.col("signature") == run.signature))
        if not (last := alike.where("bookmark is not null").sort(F.desc("finished_at")).first()):
            raise _Doubt("no run with these settings has finished it")
        commits = self._table.between(last["input_version"], self._now.version)
        if not _are_all(commits, _IN_THE_FEED):
            raise _Doubt(f"it was replaced or altered after version {last['input_version']}, or its log is gone")
        if self._bookmark(commits[0], self._output) != last["bookmark"]:
            raise _Doubt("the options, the input's table or columns, or the output's tables have changed")
        if any(str(conf.get(f"spark.sql.files.ignore{fault}Files")).lower() == "true" for fault in _FILE_FAULTS):
            raise _Doubt("this session would pass over a lost file of the change feed")
        return last

    def _bookmark(self, input: Commit, output: dict[str, Commit]) -> str:
        state = [self._run.signature, self._run.settings, self._reading, input, sorted(output.items())]
        return hashlib.sha256(json.dumps(state).encode()).hexdigest()[:32]

    def _history(self, name: str) -> History:
        return History(self._store.spark, self._store.path(name))


def _are_all(commits: list[Commit], operations: set[str]) -> bool:
    """Of those after the first, which was known already."""
    return bool(commits) and all(each.operation in operations for each in commits[1:])


def feed_of(spec: InputSpec, store: Store, kind: Kind, run: Run) -> Feed | None:
    """None unless the input is a Delta table with its change feed on. `check` has none, as it reports on every row."""
    if kind.is_checks or not isinstance(spec.path, str | os.PathLike):
        return None
    spark, path = store.spark, os.fspath(spec.path)
    with suppress(*_OF_SPARK):  # a user may be allowed to read a table, and not its history
        is_path = is_delta(spark, located(path))
        if is_path or (not os.path.exists(path) and is_in_catalog(spark, path)):
            table = History(spark, located(path) if is_path else path, is_path)
            return Feed(table, spec, store, kind, run) if table.has_feed() else None
    return None
