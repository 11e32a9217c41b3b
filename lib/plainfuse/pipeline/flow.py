"""The flow: cut, propose, shortlist, judge, join. The three in the middle take a batch of passages from many texts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from plainfuse.backends.chat.client import Allowance, Client, api_key, live_client
from plainfuse.backends.chat.exchange import Answer
from plainfuse.checks.verifier import Trust
from plainfuse.errors import InputError, ModelError
from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.failures import Step, carefully
from plainfuse.pipeline.join import join
from plainfuse.pipeline.judge import judge
from plainfuse.pipeline.limits import past_limits
from plainfuse.pipeline.needs import for_checking, for_rows
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.records import Passage, Result, Simplified, Text
from plainfuse.pipeline.running import through
from plainfuse.pipeline.shortlist import shortlist
from plainfuse.pipeline.verifier_trial import tried, why_untried
from plainfuse.proposers.protocol import Rewrite
from plainfuse.settings import Settings

T = TypeVar("T")
STEPS: tuple[Step, ...] = (propose, shortlist, judge)
BATCH = 64  # passages
_trial_answers: dict[str, Answer] = {}  # so that a process tries each verifier once


def simplify_texts(texts: Sequence[Text], settings: Settings) -> list[Simplified]:
    """In this process. Spark runs the same steps, each on its executors."""
    settings = settings if any(text.is_document for text in texts) else for_rows(settings)
    for text in texts:
        if refusal := past_limits(text.source, bool(text.rewrites or text.checked), settings.limits, text.is_document):
            raise InputError(f"{refusal.reason}: {refusal.detail}")
    cuts = [cut(text, settings) for text in texts]
    judged = iter(simplify_passages([passage for some in cuts for passage in some], settings))
    return [join(text, list(islice(judged, len(some))), settings) for text, some in zip(texts, cuts, strict=True)]


def simplify_passages(
    passages: Sequence[Passage], settings: Settings, key: str | None = None, forgiving: bool = False
) -> list[Passage]:
    """A served model is asked live, and its answers are not kept. If `forgiving`, a passage may get an `error`."""
    if settings.llm.batch:
        raise InputError("llm.batch needs an output's tables to keep the answers in; use a job, or llm.url")
    with live_client(settings.llm, Allowance(api_key() or key, tokens=settings.llm.max_tokens_per_run)) as client:
        trust = _remembered_trust(settings, client) if settings.uses_verifier else None
        some = batches((replace(each, trust=trust) for each in passages), BATCH)
        apply = carefully if forgiving else _directly
        done = [each for batch in through(STEPS, some, settings, client, apply) for each in batch]
        outage = client and client.outage
    if unfinished := next((each for each in done if each.wanted or (each.error and not forgiving)), None):
        raise ModelError(outage or unfinished.error or "llm.max_tokens_per_run was reached")
    return done


def _directly(step: Step, passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    return step(passages, settings)


def _remembered_trust(settings: Settings, client: Client | None) -> Trust | None:
    trust, fetched = tried(settings, _trial_answers, client)
    _trial_answers.update((each.request, each) for each in fetched)
    if client and trust is None:
        raise ModelError(why_untried(client))
    return trust


def simplify_text(source: str, rewrites: Sequence[str], settings: Settings) -> Simplified:
    return simplify_texts([with_rewrites(source, rewrites)], settings)[0]


def checked_pairs(pairs: Sequence[tuple[str, str]], settings: Settings) -> list[Result]:
    """Each source and its text, with the text's risk and findings."""
    texts = [Text(source, checked=text) for source, text in pairs]
    return [each.results[0] for each in simplify_texts(texts, for_checking(settings))]


def with_rewrites(source: str, rewrites: Sequence[str]) -> Text:
    return Text(source, tuple(map(Rewrite, filter(None, rewrites))))


def batches(items: Iterator[T], size: int) -> Iterator[list[T]]:
    while batch := list(islice(items, size)):
        yield batch
