"""Requests and answers as the JSON Lines of OpenAI's Batch API, which `vllm run-batch` shares."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TextIO

from plainfuse.backends.chat.exchange import Answer, Request, answer_in, refusal_in
from plainfuse.errors import InputError

log = logging.getLogger("plainfuse")
_MOST_REQUESTS, _MOST_BYTES = 50_000, 190_000_000  # in one file
_KEY = re.compile(r"[0-9a-f]{16}-[0-9a-f]{32}")


def affordable(requests: Iterable[Request], most: int) -> Iterator[Request]:
    """The first that fit in `most` tokens. One that could never fit holds up no other, and is an error once alone."""
    spent, needed = 0, 0
    for each in requests:
        if spent + each.most_tokens <= most:
            spent += each.most_tokens
            yield each
            continue
        needed = max(needed, each.most_tokens)
        if each.most_tokens <= most:
            break
    if needed and not spent:
        raise InputError(f"llm.max_tokens_per_run is {most:,}, and one request may take {needed:,}; raise it")
    if needed:
        log.warning("llm.max_tokens_per_run was reached; a later run writes the other requests.")


def write_requests(folder: Path, requests: Iterable[Request]) -> int:
    """These take the place of the folder's earlier requests. A file holds those for one model. Returns how many."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in folder.glob("requests-*.jsonl"):
        file.unlink()
    count, files = 0, 0
    filling: dict[str, tuple[TextIO, int, int]] = {}  # by model: a file, its lines and its bytes
    with ExitStack() as stack:
        for each in requests:
            count += 1
            model, line = each.body["model"], _line_for(each)
            opened, lines, size = filling.get(model, (None, 0, 0))
            if not opened or lines == _MOST_REQUESTS or size + len(line) >= _MOST_BYTES:
                files += 1
                opened = stack.enter_context((folder / f"requests-{files:04}.jsonl").open("w", encoding="ascii"))
                lines, size = 0, 0
            size += opened.write(line + "\n")
            filling[model] = opened, lines + 1, size
    return count


def _line_for(asked: Request) -> str:
    return json.dumps({"custom_id": asked.key, "method": "POST", "url": "/v1/chat/completions", "body": asked.sent()})


def answer_on(line: str) -> Answer | None:
    """None for a torn line, another program's, or an error that may pass: that request is then written again."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        found = json.loads(line.lstrip("\ufeff"))
        key, response = found["custom_id"], found.get("response") or {}
        if not _KEY.fullmatch(key):
            return None
        if found.get("error") or response.get("status_code", 200) != 200:
            return refusal_in(key, response.get("status_code", 400), found.get("error") or response.get("body"))
        return answer_in(key, response["body"])
    return None
