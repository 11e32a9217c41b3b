"""A request to a served model, and what came of it."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from plainfuse.settings import Llm

_CHARACTERS_A_TOKEN = 4
_LIMIT, _NEWER_LIMIT = "max_tokens", "max_completion_tokens"
_TO_REASON = 1_500  # tokens
SUBJECT_LENGTH = 16  # characters at the start of a request's key
# Such an answer is stored, as asking again would cost as much and give the same.
CUT_OFF, REFUSED, FILTERED, TOO_LONG = "cut_off", "refused", "filtered", "too_long"
# This one is not: the next run asks again.
FAILED = "failed"


@dataclass(frozen=True)
class Request:
    key: str  # the hash of the passage that it is about, and that of its body
    body: dict[str, Any]

    @property
    def prompt_tokens(self) -> int:
        """An estimate."""
        return sum(tokens_in(message["content"]) + 4 for message in self.body["messages"])

    @property
    def most_tokens(self) -> int:
        return self.prompt_tokens + (self.body[self._limit] or 0)

    @property
    def _limit(self) -> str:
        """The field that limits the reply. llm.options may give the newer one."""
        return _NEWER_LIMIT if self.body.get(_NEWER_LIMIT) else _LIMIT

    def sent(self, refused: Collection[str] = ()) -> dict[str, Any]:
        """Without the fields that are null, or that the server has refused. A refused limit takes its newer name."""
        limit = _NEWER_LIMIT if _LIMIT in refused else self._limit
        body = self.body | {_LIMIT: None} | {limit: self.body[self._limit]}
        return {name: value for name, value in body.items() if value is not None and name not in refused}

    def with_more_room(self) -> "Request":
        """Itself, if llm.options leaves the limit to the server."""
        limit = self.body[self._limit]
        return self._with({self._limit: 2 * limit + _TO_REASON}) if limit else self

    def probe(self) -> "Request":
        """The same model and fields with a trivial prompt, which a working server answers."""
        return self._with({"messages": [{"role": "user", "content": "Say OK."}]})

    def _with(self, fields: dict[str, Any]) -> "Request":
        return _keyed(self.key[:SUBJECT_LENGTH], self.body | fields)


@dataclass(frozen=True)
class Answer:
    request: str
    reply: str = ""  # or, with a problem, what the server said of it
    problem: str | None = None
    model: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    waited: float = 0.0  # seconds, for rate limits and before retries


def tokens_in(text: str) -> int:
    return len(text) // _CHARACTERS_A_TOKEN + 1


def subject(source: str) -> str:
    """With this, the stored answers about a passage can be found before its requests are known."""
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:SUBJECT_LENGTH]


def request(
    source: str, model: str, messages: Sequence[tuple[str, str]], llm: Llm, room: int, **fields: Any
) -> Request:
    """`room` is the tokens that a full reply may need."""
    turns = [{"role": role, "content": content} for role, content in messages]
    body = {"model": model, "messages": turns, _LIMIT: room + llm.spare_tokens, **fields, **llm.options}
    return _keyed(subject(source), body)


def _keyed(about: str, body: dict[str, Any]) -> Request:
    return Request(f"{about}-{hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]}", body)


def looked_up(asked: Request, answers: Mapping[str, Answer]) -> Answer | Request:
    """Its answer, or else what must be asked. A reply that was cut off is asked for once more, with room to reason."""
    if (answer := answers.get(asked.key)) and answer.problem == CUT_OFF:
        asked = asked.with_more_room()
    return answers.get(asked.key, asked)


def answer_in(key: str, response: Any) -> Answer | None:
    """From the body of a response with status 200. None if it is empty or garbled, which is worth another try."""
    try:
        choice, usage = response["choices"][0], response.get("usage") or {}
        message, ending = choice.get("message") or {}, choice.get("finish_reason")
        reply = _without_reasoning(message.get("content") or "")
        spent = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
        return None
    problem = REFUSED if message.get("refusal") else {"length": CUT_OFF, "content_filter": FILTERED}.get(ending or "")
    if problem or (reply and ending in ("stop", None)):
        return Answer(key, "" if problem else reply, problem, str(response.get("model") or "") or None, *spent)
    return None


def _without_reasoning(content: str) -> str:
    """The opening tag may be absent, as some chat templates put it in the prompt.

    A small model that was told not to reason may end its answer with a stray closing tag.
    """
    after = re.split(r"</think(?:ing)?>(?=\s*\S)", content)[-1]
    after = re.sub(r"</think(?:ing)?>", "", after)
    return "" if "<think" in after else after.strip().encode(errors="replace").decode()


def refusal_in(key: str, status: int, error: Any) -> Answer | None:
    """From a response that is an error, if the fault lies in this one passage."""
    says = json.dumps(error, default=str).lower()
    if status == 400 and re.search(r"content[_ ](filter|policy|management)|invalid_prompt", says):
        return Answer(key, problem=FILTERED)
    if status in (400, 413) and re.search(r"context[_ ](length|size|window)|too (long|large)", says):
        return Answer(key, problem=TOO_LONG)
    return None
