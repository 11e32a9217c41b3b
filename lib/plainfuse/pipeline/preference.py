"""A trusted verifier says which served rewrite is easiest. It sees jargon left unexplained, which the ranker cannot."""

import re
from collections.abc import Sequence
from dataclasses import replace

from plainfuse.backends.chat.exchange import Request, looked_up, request
from plainfuse.pipeline.records import Passage
from plainfuse.proposers.protocol import DELETES
from plainfuse.settings import Llm, Settings
from plainfuse.text.lexicon import data_file

_PROMPTS = data_file("plainfuse.proposers.served", "prompts")["comparing"]
_ROOM = 20  # tokens


def comparing_request(source: str, texts: Sequence[str], llm: Llm) -> Request:
    listed = "\n".join(f"{number}. {text}" for number, text in enumerate(texts, start=1))
    messages = [("system", _PROMPTS["system"]), ("user", _PROMPTS["texts"].format(source=source, texts=listed))]
    return request(source, llm.verifier or llm.model[0], messages, llm, _ROOM, temperature=0, seed=0)


def compared(passage: Passage, settings: Settings) -> Passage:
    """The favourite's lead grows with the dial, by half at the default. With nothing to ask, the very same passage."""
    if passage.was_compared or not passage.trust:
        return passage
    written = (each for each in passage.candidates if each.origin == "model" and each.author in settings.llm.model)
    rivals = [each for each in written if each.scores and not (each.repairs or each.features.get(DELETES))]
    if len(rivals) < 2:
        return passage
    rivals.sort(key=lambda each: each.text)
    answer = looked_up(comparing_request(passage.source, [each.text for each in rivals], settings.llm), passage.answers)
    if isinstance(answer, Request):
        return replace(passage, wanted=(answer,))
    order = None if answer.problem else re.fullmatch(r"\W*([1-9]\d?)(?:\W+\d+)*\W*", answer.reply)
    favourite = rivals[int(order[1]) - 1 : int(order[1])] if order else []
    return replace(passage, was_compared=True).with_changed(
        replace(each, scores={level: lead + float(level) * max(0, lead) for level, lead in each.scores.items()})
        for each in favourite
    )
