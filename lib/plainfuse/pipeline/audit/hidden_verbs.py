"""An action that is named by a noun, as in "make a decision" and "the implementation of"."""

import re
from collections.abc import Iterator
from functools import cache

from plainfuse.pipeline.audit.wording import Remark, Wording, any_of, listed, table
from plainfuse.text.lexicon import is_content


@cache
def _verbs(pairs: str) -> dict[str, str]:
    """From a list of `noun>verb`."""
    return dict(pair.replace("_", " ").split(">") for pair in pairs.split())


@cache
def _after_empty_verbs() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    lead = rf"(?: (?:you|us|them|me|him|her))?(?: {any_of('determiners')})?(?: (?P<adjective>[a-z-]+))??"
    found = []
    for forms, pairs in table("empty_verbs").items():
        verbs, empty = _verbs(pairs), "|".join(forms.split()).replace("_", " ")
        found.append((re.compile(rf"\b(?:{empty}){lead} (?P<noun>{'|'.join(verbs)})s?\b", re.I), verbs))
    return found


@cache
def _before_of() -> re.Pattern[str]:
    return re.compile(rf"\b{any_of('before_an_action')} (?P<noun>{'|'.join(_verbs(table('actions')))}) of\b", re.I)


def hidden_verbs(wording: Wording) -> Iterator[Remark]:
    for pattern, verbs in _after_empty_verbs():
        for match in pattern.finditer(wording.own):
            is_one_phrase = not match["adjective"] or _may_describe(match["adjective"].lower())
            if is_one_phrase and not wording.runs_into_a_noun(match.end()):
                yield from _remark(wording, match, verbs)
    for match in _before_of().finditer(wording.own):
        yield from _remark(wording, match, _verbs(table("actions")))


def _may_describe(word: str) -> bool:
    return is_content(word) and word not in listed("no_nouns")


def _remark(wording: Wording, match: re.Match[str], verbs: dict[str, str]) -> Iterator[Remark]:
    noun = match["noun"].lower()
    if noun in verbs and not wording.is_in_a_name(*match.span("noun")):
        yield Remark("hidden_verb", *match.span(), noun, f"“{match[0]}” hides the verb “{verbs[noun]}”")
