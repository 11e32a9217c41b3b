"""The driver's part in using a served model: the store of answers, the verifier's trial, budgets and batch files."""

import json
import logging
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.backends.chat.batch_files import affordable, answer_on, write_requests
from plainfuse.backends.chat.client import Allowance, api_key, live_client
from plainfuse.backends.chat.exchange import SUBJECT_LENGTH, TOO_LONG, Answer, Request, subject
from plainfuse.checks.verifier import TRIAL, Trust, trial_requests
from plainfuse.errors import InputError, ModelError
from plainfuse.files.paths import is_uri
from plainfuse.pipeline.flow import batches
from plainfuse.pipeline.verifier_trial import tried, why_untried
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Settings
from plainfuse.spark.tables.run_log import Run
from plainfuse.spark.tables.schemas import ANSWERS
from plainfuse.spark.tables.store import Store

log = logging.getLogger("plainfuse")
_WAITING = "_staging/requests"  # inside the output: the requests that are bound for the folder of llm.batch
_AT_ONCE = 100_000  # answers that the driver holds
ANSWER = ", ".join(f"{field.name} {ANSWERS.columns[field.name][0]}" for field in fields(Answer))


@dataclass(frozen=True)
class Access:
    """What a task needs to ask the server. It travels in the task's closure, which Spark neither logs nor stores."""

    allowance: Allowance  # of the whole cluster; its journal is a folder
    trust: Trust | None

    def of_one(self, at_once: int, in_all: int) -> Allowance:
        """An executor's own key, as from a secret of the platform, comes before the driver's."""
        whole = self.allowance
        journal = whole.journal / f"{uuid.uuid4().hex}.jsonl" if whole.journal and whole.journal.is_dir() else None
        return Allowance(api_key() or whole.key, 1 / at_once, whole.tokens and whole.tokens // in_all, journal)


class Serving:
    def __init__(self, store: Store, settings: Settings, run: Run) -> None:
        """Stores what a killed run left in the journal, and what the folder of llm.batch holds."""
        self._store, self._settings, self._run = store, settings, run
        llm = settings.llm
        if llm.batch and is_uri(llm.batch):
            raise InputError(f"llm.batch must be a folder on the driver's machine, not {llm.batch}")
        self._folder = Path(llm.batch).expanduser().absolute() if llm.batch else None
        journal = llm.journal or store.path("_staging/answers").removeprefix("file://")
        self._journal = None if is_uri(journal) else Path(journal).expanduser().absolute()
        self._wanted: dict[str, Request] = {}
        self._trust: Trust | None = None
        self._waiting = store.path(_WAITING)
        self._has_waiting = False
        self._outage: str | None = None
        self._is_cut_short = False  # by an outage, or else by llm.max_tokens_per_run
        if self._journal:
            self._journal.mkdir(parents=True, exist_ok=True)
            self._keep(_journalled(self._journal))
            self._clear_journal()
        if self._folder:
            self._keep(_in_files(self._folder))

    def try_the_verifier(self) -> bool:
        """Returns whether the run can go on."""
        if not self._settings.uses_verifier:
            return True
        stored = self._store.read(ANSWERS).where(F.col("request").startswith(subject(TRIAL))).drop("run_id")
        known = {row["request"]: Answer(**row.asDict()) for row in stored.collect()}
        with live_client(self._settings.llm, self.access().of_one(1, 1)) as client:
            self._trust, fetched = tried(self._settings, known, client)
        self._keep(fetched)
        if client and self._trust is None:
            if client.outage or not (fetched and self._settings.llm.max_tokens_per_run):
                raise ModelError(why_untried(client))
            log.warning("llm.max_tokens_per_run was reached in the verifier's trial, which the next run goes on with.")
            return False
        self._wanted = {each.key: each for each in trial_requests(self._settings.llm, known)}
        if self._trust is not None and not self._trust:
            log.warning("The verifier failed its trial on pairs whose answer is known, so it is not used.")
        return True

    def access(self) -> Access:
        most, spent = self._settings.llm.max_tokens_per_run, self._run.prompt_tokens + self._run.completion_tokens
        return Access(Allowance(api_key(), 1, most and max(0, most - spent), self._journal), self._trust)

    def known(self) -> DataFrame:
        """The stored answers about each passage, as `about` and `answers`."""
        rows = self._store.read(ANSWERS).withColumn("about", F.substring("request", 1, SUBJECT_LENGTH))
        answers = F.collect_list(F.struct(*(field.name for field in fields(Answer))))
        return rows.groupBy("about").agg(F.to_json(answers).alias("answers"))

    def settle(self, staged: DataFrame) -> bool:
        """Stores a computed chunk's answers and notes its requests. Returns whether the run can go on."""
        waiting = staged.where(F.size("work.wanted") > 0)
        if self._folder:
            wanted = waiting.select(F.inline("work.wanted"))
            wanted.write.mode("append" if self._has_waiting else "overwrite").parquet(self._waiting)
            self._has_waiting = True
            return True
        before = self._run.requests
        self._merge(staged.select(F.inline("work.answers")))
        # The journal also has the answers of a task that was tried again, and of a text that the deadline cut short.
        if self._journal and sum(1 for _ in _journalled(self._journal)) > self._run.requests - before:
            self._keep(_journalled(self._journal))
        self._clear_journal()
        self._outage = staged.agg(F.max("work.outage")).collect()[0][0]
        self._is_cut_short = not waiting.isEmpty()
        return not self._is_cut_short

    def finish(self) -> None:
        """Writes out the requests that are left, or raises what would keep the next run from going on too."""
        if self._outage:
            raise ModelError(self._outage)
        if self._is_cut_short and not self._run.requests:
            raise InputError("a task's share of llm.max_tokens_per_run is too low for one request; raise it")
        if self._folder:
            requests, most = self._requests_left(), self._settings.llm.max_tokens_per_run
            self._run.requests_left = write_requests(self._folder, affordable(requests, most) if most else requests)
            self._store.clear(_WAITING)

    def _requests_left(self) -> Iterator[Request]:
        yield from self._wanted.values()
        if self._has_waiting:
            rows = self._store.spark.read.parquet(self._waiting).where(~F.col("key").startswith(subject(TRIAL)))
            for key, body in rows.dropDuplicates(["key"]).sort("key").toLocalIterator():
                yield Request(key, json.loads(body))

    def _keep(self, answers: Iterable[Answer]) -> None:
        for some in batches(iter(answers), _AT_ONCE):
            self._merge(self._store.spark.createDataFrame([astuple(each) for each in some], ANSWER))

    def _merge(self, answers: DataFrame) -> None:
        """Of repeated answers to one request, a usable one is taken, and the same one each time."""
        if not self._folder:  # it costs nothing to ask again, and the server's context may have been enlarged
            answers = answers.where(~F.col("problem").eqNullSafe(TOO_LONG))
        best = F.min(F.struct(F.col("problem").isNotNull(), F.struct("*").alias("answer")))["answer"]
        rows = answers.groupBy(F.col("request").alias("key")).agg(best.alias("best")).select("best.*")
        self._store.merge(ANSWERS, rows.withColumn("run_id", F.lit(self._run.run_id)), "WHEN NOT MATCHED THEN INSERT *")
        ours = self._store.read(ANSWERS).where(F.col("run_id") == self._run.run_id)
        (totals,) = ours.agg(F.count("*"), *map(F.sum, ("prompt_tokens", "completion_tokens", "waited"))).collect()
        for name, total in zip(("requests", "prompt_tokens", "completion_tokens", "waited"), totals, strict=True):
            setattr(self._run, name, total or 0)

    def _clear_journal(self) -> None:
        for file in self._journal.glob("*.jsonl") if self._journal else ():
            file.unlink()


def _lines(files: Iterable[Path]) -> Iterator[str]:
    for file in sorted(files):
        with file.open(encoding="utf-8", errors="replace") as lines:
            yield from filter(str.strip, lines)


def _journalled(folder: Path) -> Iterator[Answer]:
    for line in _lines(folder.glob("*.jsonl")):
        with suppress(ValueError):  # the line that was being written when the run was killed
            yield Answer(**json.loads(line))


def _in_files(folder: Path) -> Iterator[Answer]:
    unusable, last = 0, ""
    for line in _lines(folder.glob("answers*.jsonl")):
        if answer := answer_on(line):
            yield answer
        else:
            unusable, last = unusable + 1, line.strip()[:500]
    if unusable:
        message = "%s an error or no answer; any still needed are asked again. The last is: %s"
        log.warning(message, count_of(unusable, f"line in {folder} holds", f"lines in {folder} hold"), last)
