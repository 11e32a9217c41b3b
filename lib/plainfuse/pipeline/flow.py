"""The flow: cut, propose, shortlist, judge, join. The three in the middle take a batch of passages from many texts."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from plainfuse.errors import InputError
from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.join import join
from plainfuse.pipeline.judge import judge
from plainfuse.pipeline.limits import past_limits
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.records import Passage, Simplified, Text
from plainfuse.pipeline.shortlist import shortlist
from plainfuse.proposers.protocol import Rewrite
from plainfuse.settings import Settings

T = TypeVar("T")
Step = Callable[[Sequence[Passage], Settings], list[Passage]]
STEPS: tuple[Step, ...] = (propose, shortlist, judge)
BATCH = 64  # passages


def simplify_passages(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    return judge(shortlist(propose(passages, settings), settings), settings)


def simplify_texts(texts: Sequence[Text], settings: Settings) -> list[Simplified]:
    """In this process. Spark runs the same steps, each on its executors."""
    for text in texts:
        if refusal := past_limits(text.source, bool(text.rewrites), settings.limits, text.is_document):
            raise InputError(f"{refusal.reason}: {refusal.detail}")
    cuts = [cut(text, settings) for text in texts]
    passages = batches((passage for some in cuts for passage in some), BATCH)
    judged = (passage for batch in passages for passage in simplify_passages(batch, settings))
    return [join(text, list(islice(judged, len(some))), settings) for text, some in zip(texts, cuts, strict=True)]


def simplify_text(source: str, rewrites: Sequence[str], settings: Settings) -> Simplified:
    return simplify_texts([with_rewrites(source, rewrites)], settings)[0]


def with_rewrites(source: str, rewrites: Sequence[str]) -> Text:
    return Text(source, tuple(map(Rewrite, filter(None, rewrites))))


def batches(items: Iterator[T], size: int) -> Iterator[list[T]]:
    while batch := list(islice(items, size)):
        yield batch
