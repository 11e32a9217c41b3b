"""A stand-in for a served model, on loopback, for tests and for timing."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from plainfuse.text.lexicon import data_file

_TRIAL = {
    each[kind]: reply
    for each in data_file("plainfuse.checks", "verifier")["trial"]
    for kind, reply in (("sound", "OK"), ("faulty", 'false: "a few words" | It is wrong.'))
}


@dataclass(frozen=True)
class Asked:
    body: dict
    key: str = ""

    @property
    def last(self) -> str:
        return self.body["messages"][-1]["content"]

    @property
    def passage(self) -> str | None:
        """For a writer."""
        return self.last.partition("Passage:\n")[2] or None

    @property
    def rewrite(self) -> str | None:
        """For a verifier."""
        return self.last.partition("\n\nRewrite:\n")[2] or None

    @property
    def compared(self) -> list[str]:
        """For a verifier that is asked which is easiest."""
        return [line.partition(". ")[2] for line in self.last.partition("\n\nRewrites:\n")[2].splitlines()]

    @property
    def in_the_trial(self) -> str | None:
        """What a good verifier answers, if this is part of its trial."""
        return _TRIAL.get(self.rewrite)

    @property
    def is_a_repair(self) -> bool:
        return len(self.body["messages"]) > 2


def completion(content: str | None, finish_reason: str = "stop", **message) -> dict:
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
    }
    return {"model": "replay", "choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


Reply = str | dict | tuple  # a text, a whole body, or a status with a body and headers


def _response(reply: Reply) -> tuple[int, object, dict]:
    if isinstance(reply, str):
        return 200, completion(reply), {}
    if isinstance(reply, dict):
        return 200, reply, {}
    status, body, *headers = reply
    return status, body, dict(*headers)


@dataclass
class Replay:
    url: str = ""
    asked: list[Asked] = field(default_factory=list)
    periods: list[tuple[float, float]] = field(default_factory=list)  # when each request came, and was answered


class _Server(ThreadingHTTPServer):
    request_queue_size = 512


@contextmanager
def replaying(reply: Callable[[Asked], Reply], delay: float = 0) -> Iterator[Replay]:
    replay = Replay()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self) -> None:
            came, body = time.time(), json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            replay.asked.append(asked := Asked(body, self.headers["Authorization"].removeprefix("Bearer ")))
            time.sleep(delay)
            status, content, headers = _response(reply(asked))
            data = json.dumps(content).encode()
            replay.periods.append((came, time.time()))
            with suppress(ConnectionError):
                self.send_response(status)
                ours = {"Content-Type": "application/json", "Content-Length": len(data)}
                for name, value in (headers | ours).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

        def log_message(self, *_) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        replay.url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            yield replay
        finally:
            server.shutdown()
