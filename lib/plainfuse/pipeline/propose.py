"""Gathers the whole texts proposed for each passage. The grammar and the word graph need parses, and come later."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.checks.finding import of_whole
from plainfuse.pipeline.cut import refusal, too_long
from plainfuse.pipeline.records import Candidate, Passage, candidate_of, whole
from plainfuse.proposers.builtin.writing import built_in_rewrites
from plainfuse.proposers.given import given_rewrites
from plainfuse.proposers.protocol import Brief, Proposer
from plainfuse.settings import Settings
from plainfuse.text.parser import parse


def propose(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    passages = _asked(given_rewrites, passages, [bool(each.rewrites) for each in passages], settings)
    if settings.asks_the_model:
        passages = _asked(built_in_rewrites, passages, _unserved(passages, settings), settings)
    return [replace(each, rewrites=()) for each in passages]


def _asked(
    proposer: Proposer, passages: Sequence[Passage], wanted: Sequence[bool], settings: Settings
) -> list[Passage]:
    found, places = list(passages), [at for at, is_wanted in enumerate(wanted) if is_wanted]
    briefs = [Brief(passages[at].source, passages[at].rewrites) for at in places]
    for at, proposals in zip(places, proposer(briefs, settings) if briefs else (), strict=True):
        known = {each.text for each in found[at].candidates}
        new = (_screened(candidate_of(each), found[at], settings) for each in proposals if each.text not in known)
        found[at] = replace(found[at], candidates=(*found[at].candidates, *new))
    return found


def _screened(candidate: Candidate, passage: Passage, settings: Settings) -> Candidate:
    """Stopped before it is parsed, if it is too long or its source is to be left alone."""
    if passage.skipped:
        return replace(candidate, stopped=of_whole(passage.skipped, "the source is left as it is", candidate.text))
    if stopped := too_long(passage.source, candidate.text, settings):
        name, shown = candidate.spans[0].parent, candidate.text[: stopped.end]
        shown += "" if shown == candidate.text else f" [{name} is cut here]"
        return replace(whole(shown, candidate.origin, name), author=candidate.author, stopped=stopped)
    return candidate


def _unserved(passages: Sequence[Passage], settings: Settings) -> list[bool]:
    """For each, whether it is prose with no rewrite but junk."""
    standing = [[each.text for each in passage.candidates if not each.stopped] for passage in passages]
    if not settings.guards.enabled:
        return [len(texts) == 1 for texts in standing]
    parse([text for texts in standing if len(texts) > 1 for text in texts])
    return [
        not passage.skipped and all(refusal(source, text, settings) for text in rewrites)
        for passage, (source, *rewrites) in zip(passages, standing, strict=True)
    ]
