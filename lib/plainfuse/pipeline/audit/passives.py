"""A form of "be" with a past participle."""

import re
from collections.abc import Iterator
from functools import cache

from plainfuse.pipeline.audit.wording import Remark, Wording, any_of, listed


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(
        r"(?P<there>\bthere (?:\w+ )?)?(?P<passive>(?:\b(?:am|be|been|being|(?:is|are|was|were)(?:n't)?)|\b\w+'re)"
        rf"(?: (?:\w+ly|{any_of('adverbs')})){{0,3}}"
        rf" (?P<verb>(?:re-?|co-|pre-|over|under|mis)?(?:[a-z]{{2,}}ed|{any_of('participles')})))\b",
        re.I,
    )


def passives(wording: Wording) -> Iterator[Remark]:
    for match in _pattern().finditer(wording.own):
        verb, (start, end) = match["verb"].lower(), match.span("passive")
        has_a_doer = wording.word_after(end).lower() == "by"
        if match["there"] or verb in listed("no_participles") or wording.is_in_a_name(*match.span("verb")):
            continue
        if not has_a_doer and (_names_a_state(verb, wording.word_after(end)) or _describes(verb, wording, end)):
            continue
        yield Remark("passive", start, end, f"be {verb}", f"“{match['passive']}” is passive; put who acts first")


def _names_a_state(verb: str, following: str) -> bool:
    is_negated = verb.startswith("un") and not verb.startswith("under")  # "unemployed"
    return is_negated or not listed("states").isdisjoint((verb, f"{verb}_{following.lower()}"))


def _describes(verb: str, wording: Wording, end: int) -> bool:
    keeps_an_object = verb in listed("with_two_objects") and not wording.own.startswith("-", end)
    return wording.runs_into_a_noun(end) and not keeps_an_object
