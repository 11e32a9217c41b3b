"""What a task does with its passages."""

import gc
import os
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd
from pydantic import TypeAdapter
from pyspark import TaskContext

from plainfuse.backends.chat.client import live_client
from plainfuse.backends.chat.exchange import Answer
from plainfuse.pipeline.failures import Step, carefully
from plainfuse.pipeline.flow import batches
from plainfuse.pipeline.records import Passage
from plainfuse.pipeline.running import through
from plainfuse.settings import Settings
from plainfuse.spark.io.mapping import Frames, rows_of
from plainfuse.spark.jobs.serving import Access

PASSAGE, _ANSWERS = TypeAdapter(Passage), TypeAdapter(list[Answer])


@dataclass(frozen=True)
class Stage:
    """`run` is for `mapInPandas`, from and to `uses`, `passage` and the stored `answers` about it."""

    steps: Sequence[Step]
    settings: Settings
    batch: int
    deadline: float
    access: Access | None
    tasks: int
    stages: int

    def run(self, frames: Frames) -> Frames:
        _take_the_assigned_gpu()
        uses: deque[list[str]] = deque()

        def begun() -> Iterator[list[Passage]]:
            for rows in batches(rows_of(frames), self.batch):
                if time.time() < self.deadline:
                    uses.append([row[0] for row in rows])
                    yield [self._prepared(passage, answers) for _, passage, answers in rows]

        allowance = self.access and self.access.of_one(self.tasks, self.tasks * self.stages)
        with live_client(self.settings.llm, allowance) if allowance else nullcontext() as client:
            for passages in through(self.steps, begun(), self.settings, client, carefully):
                spare_the_models()
                done = (replace(each, outage=client.outage) if client and client.outage else each for each in passages)
                yield pd.DataFrame(
                    {
                        "uses": uses.popleft(),
                        "passage": [PASSAGE.dump_json(each).decode() for each in done],
                        "answers": "[]",
                    }
                )

    def _prepared(self, stored: str, answers: str | None) -> Passage:
        passage = PASSAGE.validate_json(stored)
        if not self.access:
            return passage
        known = {each.request: each for each in _ANSWERS.validate_json(answers or "[]")}
        return replace(passage, answers=passage.answers | known, trust=self.access.trust)


@cache
def spare_the_models() -> None:
    """Spark collects a worker's garbage after each task. From now on that skips what is loaded, most of its cost."""
    gc.collect()
    gc.freeze()


def _take_the_assigned_gpu() -> None:
    """TensorFlow reads this once, when a worker first loads a model, and the worker keeps that device."""
    if (task := TaskContext.get()) and (gpu := task.resources().get("gpu")):
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(gpu.addresses)
