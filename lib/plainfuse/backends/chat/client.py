"""Asks a server, with many requests in flight, within this process's share of the user's limits."""

import asyncio
import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from plainfuse.backends.chat.exchange import FAILED, Answer, Request, answer_in, refusal_in, tokens_in
from plainfuse.settings import Llm

_TRIES = 5  # for a request that fails while the server answers others
_LONGEST_PAUSE = 8  # seconds between tries, unless the server names its own
_LONGEST_RETRY_AFTER = 120
_BUSY = (408, 409, 429, 502, 503, 504)
_ADVICE = {401: "check OPENAI_API_KEY", 403: "check OPENAI_API_KEY", 404: "check llm.model and llm.url"}


@dataclass(frozen=True)
class Allowance:
    """What one of the processes that ask at the same time may use."""

    key: str | None = field(default=None, repr=False)
    share: float = 1.0  # of the limits on concurrency and rates
    tokens: int | None = None
    journal: Path | None = None  # a file to which each answer is added as it comes


class _Passing(Exception):
    """A fault that is worth another try."""

    def __init__(self, cause: str, is_busy: bool = False, pause: float | None = None) -> None:
        super().__init__(cause)
        self.is_busy, self.pause = is_busy, pause


class Client:
    """`ask` may be called from many threads. The requests themselves share one event loop."""

    def __init__(self, llm: Llm, allowance: Allowance) -> None:
        import openai  # which takes a second

        self.outage: str | None = None  # why the run must end
        self._llm, self._allowance, self._tokens_left = llm, allowance, allowance.tokens
        self._api = openai.AsyncOpenAI(base_url=llm.url, api_key=allowance.key or "none", max_retries=0, timeout=600)
        self._slots = asyncio.Semaphore(max(1, int(llm.concurrency * allowance.share)))
        self._asked: dict[str, asyncio.Task] = {}
        self._next_turn = 0.0  # when the limits on rates allow another request
        self._tokens_held = 0  # for the requests in flight
        self._silent_since: float | None = None  # when a request was first sent with no answer since
        self._patience = llm.patience  # seconds of that silence; more while the server asks for a longer pause
        self._answers = 0  # how many the server has given
        self._last_fault = "it does not answer"
        self._unsupported: set[str] = set()  # fields that this server refuses
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def ask(self, requests: Sequence[Request]) -> dict[str, Answer]:
        """By key. There is none for a request that an outage or the limit on tokens left unasked."""
        return asyncio.run_coroutine_threadsafe(self._all(requests), self._loop).result()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._api.close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _all(self, requests: Sequence[Request]) -> dict[str, Answer]:
        for each in requests:
            if each.key not in self._asked:
                self._asked[each.key] = asyncio.create_task(self._answered(each))
        tasks = {self._asked[each.key] for each in requests}
        while not self.outage:
            _, pending = await asyncio.wait(tasks, timeout=0.25)
            if not pending:
                break
            if self._silence() > self._patience:
                self._fail(f"no answer for {self._patience:.0f} s (llm.patience): {self._last_fault}")
        for task in tasks:
            task.cancel()
        answers = (task.result() for task in tasks if task.done() and not task.cancelled())
        return {answer.request: answer for answer in answers if answer}

    async def _answered(self, asked: Request) -> Answer | None:
        async with self._slots:
            if not await self._reserved(asked.most_tokens):
                return None
            answer = None
            try:
                answer = await self._with_retries(asked)
            finally:
                spent = answer.prompt_tokens + answer.completion_tokens if answer else 0
                self._release(asked.most_tokens, spent)
        if answer and answer.problem != FAILED and self._allowance.journal:
            with self._allowance.journal.open("a", encoding="utf-8") as journal:
                journal.write(json.dumps(vars(answer)) + "\n")
        return answer

    async def _reserved(self, tokens: int) -> bool:
        """Replies seldom fill their room, so a request waits for those in flight before it is given up."""
        while self._tokens_left is not None and not self.outage:
            if tokens <= self._tokens_left - self._tokens_held:
                self._tokens_held += tokens
                return True
            if not self._tokens_held:
                return False
            await asyncio.sleep(0.05)
        return not self.outage

    def _release(self, held: int, spent: int) -> None:
        if self._tokens_left is not None:
            self._tokens_held -= held
            self._tokens_left -= spent

    async def _with_retries(self, asked: Request) -> Answer | None:
        waited, tries, answers_before = 0.0, 0, self._answers
        while not self.outage:
            waited += await self._turn(asked)
            self._silent_since = self._silent_since or time.monotonic()
            try:
                answer = await self._sent(asked)
            except _Passing as fault:
                tries, self._last_fault = tries + 1, str(fault)
                if not fault.is_busy and (tries >= _TRIES or self._silence() > self._patience / 2):
                    # The fault lies in this request only if the server answers another.
                    other = Answer(asked.key) if self._answers > answers_before else await self._probed(asked)
                    if other:
                        self._silent_since, cause = None, self._without_key(str(fault))
                        return replace(other, request=asked.key, reply=cause, problem=FAILED, waited=waited)
                pause = fault.pause or min(_LONGEST_PAUSE, 0.25 * 2**tries)
                if fault.pause:
                    self._patience = max(self._patience, pause + 5)
                await asyncio.sleep(pause)
                waited += pause
                continue
            if answer:
                self._silent_since, self._patience = None, self._llm.patience
                self._answers += 1
                return replace(_counted(answer, asked), waited=round(waited, 3))
        return None

    async def _probed(self, asked: Request) -> Answer | None:
        """Its tokens come out of those that are held for `asked`."""
        await self._turn(probe := asked.probe())
        with suppress(_Passing):
            return await self._sent(probe)
        return None

    def _silence(self) -> float:
        return time.monotonic() - self._silent_since if self._silent_since else 0.0

    async def _turn(self, asked: Request) -> float:
        """Requests are spaced evenly, as some services also limit bursts. Returns the seconds waited."""
        limits = ((1, self._llm.requests_per_minute), (asked.most_tokens, self._llm.tokens_per_minute))
        gap = max((60 * cost / (limit * self._allowance.share) for cost, limit in limits if limit), default=0)
        wait = max(0.0, self._next_turn - time.monotonic())
        self._next_turn = time.monotonic() + wait + gap
        await asyncio.sleep(wait)
        return wait

    async def _sent(self, asked: Request) -> Answer | None:
        """None if it should be sent again at once, or if there is now an outage."""
        import openai

        body = asked.sent(self._unsupported)
        try:
            response = await self._api.post("/chat/completions", cast_to=object, body=body)
        except openai.APIStatusError as error:
            return self._after_error(asked, body, error)
        except (openai.APIError, ValueError) as error:
            is_unreachable = isinstance(error, openai.APIConnectionError)
            raise _Passing(f"{error} {error.__cause__ or ''}".strip(), is_busy=is_unreachable) from None
        if answer := answer_in(asked.key, response):
            return answer
        raise _Passing("its reply is empty, or is no chat completion")

    def _after_error(self, asked: Request, sent: dict[str, Any], error: Any) -> Answer | None:
        status, in_one_line = error.status_code, " ".join(str(error.body or error.message).split())
        says = self._without_key(in_one_line)[:300]
        if answer := refusal_in(asked.key, status, error.body):
            return answer
        unsupported = [name for name in ("max_tokens", "temperature", "seed") if name in sent and name in says]
        if status in (400, 422) and unsupported:
            self._unsupported.add(unsupported[0])
        elif (status in _BUSY or status >= 500) and "insufficient_quota" not in says:
            raise _Passing(f"status {status}, {says}", status in _BUSY, _retry_after(error.response.headers))
        else:
            advice = _ADVICE.get(status, f"the request for {sent['model']} was refused")
            self._fail(f"status {status}, {says}; {advice}")
        return None

    def _fail(self, cause: str) -> None:
        self.outage = self.outage or self._without_key(f"the server at {self._llm.url} failed: {cause}")

    def _without_key(self, message: str) -> str:
        return message.replace(self._allowance.key, "[key]") if self._allowance.key else message


def _counted(answer: Answer, asked: Request) -> Answer:
    """With an estimate of its tokens, if the server does not count them."""
    if answer.prompt_tokens or answer.problem:
        return answer
    return replace(answer, prompt_tokens=asked.prompt_tokens, completion_tokens=tokens_in(answer.reply))


def _retry_after(headers: Any) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(TypeError, ValueError):
            return min(_LONGEST_RETRY_AFTER, max(0.0, float(headers.get(name)) * unit))
    return None


def api_key() -> str | None:
    return os.environ.get("OPENAI_API_KEY", "").strip() or None


@contextmanager
def live_client(llm: Llm, allowance: Allowance) -> Iterator[Client | None]:
    """None unless a server is to be asked."""
    client = Client(llm, allowance) if llm.url and not llm.batch else None
    try:
        yield client
    finally:
        if client:
            client.close()
