"""A served model as a check. It is first tried on pairs whose answer is known, and trusted as far as it does well."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from plainfuse.backends.chat.exchange import Answer, Request, looked_up, request
from plainfuse.checks.finding import Finding, Side, Verdict
from plainfuse.checks.risk import VERIFIER
from plainfuse.settings import Llm
from plainfuse.text.lexicon import data_file

_DATA = data_file("plainfuse.checks", "verifier")
_FAULT = re.compile(r"^\W*(false|lost|broken)\W*?[:|]\s*(.*)$", re.I | re.M)
TRIAL = "the verifier's trial"  # what the requests of the trial are about
_ROOM = 120  # tokens
_LEAST_SKILL = 0.5  # the share of faults that it catches, less the share of sound texts that it doubts
_DISCOUNT = 0.75  # real faults are subtler than the trial's, and the checker sees many of the same ones


@dataclass(frozen=True)
class Trust:
    """What each of its answers adds to the log odds of a fault."""

    if_sound: float = 0.0
    if_faulty: float = 0.0

    def __bool__(self) -> bool:
        return self.if_faulty > 0


def _verifier(llm: Llm) -> str:
    return llm.verifier or llm.model[0]


def unproven_writers(llm: Llm, trust: Trust | None) -> set[str]:
    """A model that passes the trial seldom writes a fault. Any other may be weak, and its faults hard to see."""
    return set(llm.model) - ({_verifier(llm)} if trust else set())


def question(about: str, system: str, user: str, llm: Llm, room: int) -> Request:
    """Any request for the verifier."""
    messages = [("system", system), ("user", user)]
    return request(about, _verifier(llm), messages, llm, room, temperature=0, seed=0)


def verifier_request(source: str, text: str, llm: Llm, about: str | None = None) -> Request:
    return question(about or source, _DATA["system"], _DATA["pair"].format(source=source, text=text), llm, _ROOM)


def _trials(llm: Llm) -> list[tuple[Request, bool]]:
    return [
        (verifier_request(each["source"], each[kind], llm, about=TRIAL), kind == "faulty")
        for each in _DATA["trial"]
        for kind in ("sound", "faulty")
    ]


def trial_requests(llm: Llm, answers: Mapping[str, Answer]) -> list[Request]:
    """Those that have no answer yet."""
    return [found for asked, _ in _trials(llm) if isinstance(found := looked_up(asked, answers), Request)]


def trust_from(llm: Llm, answers: Mapping[str, Answer]) -> Trust | None:
    """None until the whole trial is answered. An answer that cannot be read counts as wrong."""
    if trial_requests(llm, answers):
        return None
    verdicts = [(_says_faulty(looked_up(asked, answers)), is_faulty) for asked, is_faulty in _trials(llm)]
    size = len(_DATA["trial"]) + 1
    caught = (sum(says is True for says, is_faulty in verdicts if is_faulty) + 0.5) / size
    doubted = (sum(says is not False for says, is_faulty in verdicts if not is_faulty) + 0.5) / size
    if caught - doubted < _LEAST_SKILL:
        return Trust()
    if_sound, if_faulty = math.log((1 - caught) / (1 - doubted)), math.log(caught / doubted)
    return Trust(round(_DISCOUNT * if_sound, 3), round(_DISCOUNT * if_faulty, 3))


def _says_faulty(answer: Answer | Request) -> bool | None:
    if isinstance(answer, Request) or answer.problem:
        return None
    return True if _FAULT.search(answer.reply) else False if re.match(r"\W*ok\b", answer.reply, re.I) else None


def verdict_of(answer: Answer, source: str, text: str, trust: Trust) -> Verdict:
    weight = {True: trust.if_faulty, False: trust.if_sound, None: 0.0}[_says_faulty(answer)]
    return Verdict(tuple(_findings(answer.reply, source, text)), {VERIFIER: weight})


def _findings(reply: str, source: str, text: str) -> Iterator[Finding]:
    """A quote that is in neither text leaves the whole of the rewrite in doubt."""
    for kind, rest in _FAULT.findall(reply)[:3]:
        quote, _, reason = (part.strip() for part in rest.partition("|"))
        words = r"\W+".join(map(re.escape, re.findall(r"\w+", quote))) or "(?!)"
        sides: list[tuple[Side, str]] = [("text", text), ("source", source)]
        places = (
            (side, *found.span())
            for side, whole in (sides[::-1] if kind.lower() == "lost" else sides)
            if (found := re.search(words, whole, re.I))
        )
        says = f"{quote}: {reason}" if reason else quote
        yield Finding(kind.lower(), *next(places, ("text", 0, len(text))), says[:300])
