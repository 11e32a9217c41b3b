"""Takes batches of passages through steps, and fetches from a served model what a step asks for on the way.

A step never waits. It marks a passage with the requests that it needs, and is given that passage again once they are
answered. So answers can as well come from a server as, in a later run, from files.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from plainfuse.backends.chat.client import Client
from plainfuse.backends.chat.exchange import FAILED, Answer
from plainfuse.pipeline.failures import Step
from plainfuse.pipeline.records import Passage
from plainfuse.settings import Settings

Apply = Callable[[Step, Sequence[Passage], Settings], list[Passage]]
_UNDER_WAY = 4  # batches: while one is judged, the others wait for the server


def through(
    steps: Sequence[Step], batches: Iterator[list[Passage]], settings: Settings, client: Client | None, apply: Apply
) -> Iterator[list[Passage]]:
    """In order. With no client, a passage that needs an answer comes back with it `wanted`."""
    computing = threading.Lock()

    def advanced(passages: list[Passage]) -> list[Passage]:
        for step in steps:
            ready = {at: each for at, each in enumerate(passages) if not (each.error or each.wanted or each.is_reused)}
            while ready:
                with computing:
                    done = dict(zip(ready, apply(step, list(ready.values()), settings), strict=True))
                waiting = {at: each for at, each in done.items() if each.wanted}
                if client and waiting:
                    done |= _answered(waiting, client)
                passages = [done.get(at, each) for at, each in enumerate(passages)]
                ready = {at: replace(each, wanted=()) for at, each in done.items() if each.is_answered}
        return passages

    if not client:
        yield from map(advanced, batches)
        return
    with ThreadPoolExecutor(_UNDER_WAY) as threads:
        under_way: deque[Future] = deque()
        for batch in batches:
            under_way.append(threads.submit(advanced, batch))
            if len(under_way) == _UNDER_WAY:
                yield under_way.popleft().result()
        yield from (each.result() for each in under_way)


def _answered(waiting: dict[int, Passage], client: Client) -> dict[int, Passage]:
    answers = client.ask([asked for passage in waiting.values() for asked in passage.wanted])
    found = {}
    for at, passage in waiting.items():
        own = [answers[asked.key] for asked in passage.wanted if asked.key in answers]
        found[at] = _with_answers(passage, own)
    return found


def _with_answers(passage: Passage, answers: Sequence[Answer]) -> Passage:
    kept = {each.request: each for each in answers if each.problem != FAILED}
    passage = replace(passage, answers=passage.answers | kept, fetched=(*passage.fetched, *kept))
    failure = next((each.reply for each in answers if each.problem == FAILED), None)
    return replace(passage, wanted=(), error=f"the served model failed on it: {failure}") if failure else passage
