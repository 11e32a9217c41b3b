"""A trusted verifier says which served rewrite is easiest. It sees jargon left unexplained, which the ranker cannot."""

import re
from collections.abc import Sequence
from dataclasses import replace

from plainfuse.backends.chat.exchange import Request, looked_up
from plainfuse.checks.verifier import question
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.proposers.protocol import DELETES
from plainfuse.settings import Llm, Settings
from plainfuse.text.lexicon import data_file

_PROMPTS = data_file("plainfuse.proposers.served", "prompts")["comparing"]
_ROOM = 20  # tokens


def comparing_request(source: str, texts: Sequence[str], llm: Llm) -> Request:
    listed = "\n".join(f"{number}. {text}" for number, text in enumerate(texts, start=1))
    return question(source, _PROMPTS["system"], _PROMPTS["texts"].format(source=source, texts=listed), llm, _ROOM)


def _rivals(passage: Passage, llm: Llm) -> list[Candidate]:
    first_tries = (each for each in passage.written_by(llm.model) if each.scores and not each.repairs)
    return sorted((each for each in first_tries if not each.features.get(DELETES)), key=lambda each: each.text)


def awaits_comparison(passage: Passage, settings: Settings) -> bool:
    return bool(passage.trust) and not passage.was_compared and len(_rivals(passage, settings.llm)) > 1


def compared(passage: Passage, settings: Settings) -> Passage:
    """The favourite's lead grows with the dial, by half at the default."""
    rivals = _rivals(passage, settings.llm)
    answer = looked_up(comparing_request(passage.source, [each.text for each in rivals], settings.llm), passage.answers)
    if isinstance(answer, Request):
        return replace(passage, wanted=(answer,))
    order = None if answer.problem else re.fullmatch(r"\W*([1-9]\d?)(?:\W+\d+)*\W*", answer.reply)
    favourite = rivals[int(order[1]) - 1 : int(order[1])] if order else []
    return replace(passage, was_compared=True).with_changed(
        replace(each, scores={level: lead + float(level) * max(0, lead) for level, lead in each.scores.items()})
        for each in favourite
    )
