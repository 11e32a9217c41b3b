"""Gathers the whole texts proposed for each passage. The grammar and the word graph need parses, and come later."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.backends.chat.exchange import Answer, Request, looked_up
from plainfuse.checks.finding import of_whole
from plainfuse.checks.verifier import trial_requests
from plainfuse.pipeline.cut import refusal, too_long
from plainfuse.pipeline.records import Candidate, Passage, candidate_of, whole
from plainfuse.proposers.builtin.writing import built_in_rewrites
from plainfuse.proposers.given import given_rewrites
from plainfuse.proposers.protocol import Proposer
from plainfuse.proposers.served.writing import served_rewrites, writer_requests
from plainfuse.settings import Settings
from plainfuse.text.parser import parse
from plainfuse.text.plainness import is_plain


def propose(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    passages = _asked(given_rewrites, passages, [bool(each.rewrites) for each in passages], settings)
    passages = [replace(each, rewrites=()) for each in passages]
    if settings.uses_built_in_writer:
        passages = _asked(built_in_rewrites, passages, _unserved(passages, settings), settings)
    if settings.llm.is_on:
        passages = [_awaiting(each, settings) for each in passages]
        are_ready = [is_for_the_served_writer(each, settings) and not (each.wanted or each.error) for each in passages]
        passages = _asked(served_rewrites, passages, are_ready, settings)
    return passages


def is_for_the_served_writer(passage: Passage, settings: Settings) -> bool:
    is_hard = not passage.skipped and not is_plain(passage.source, min(7, settings.documents.grade or 7))
    return settings.uses_served_writer and is_hard


def _awaiting(passage: Passage, settings: Settings) -> Passage:
    """With the requests that it still needs answered. If no rewrite came, it is not finished on a lesser candidate."""
    asked = writer_requests(passage.brief, settings) if is_for_the_served_writer(passage, settings) else []
    found = [looked_up(each, passage.answers) for each in asked]
    wanted = [each for each in found if isinstance(each, Request)]
    if settings.uses_verifier and passage.trust is None and (passage.is_decided or not passage.skipped):
        wanted += trial_requests(settings.llm, {})[:1]
    answers = [each for each in found if isinstance(each, Answer)]
    if not wanted and answers and all(each.problem for each in answers):
        return replace(passage, error=f"the served model gave no rewrite: {answers[0].problem}")
    return replace(passage, wanted=tuple(wanted))


def _asked(
    proposer: Proposer, passages: Sequence[Passage], wanted: Sequence[bool], settings: Settings
) -> list[Passage]:
    found, places = list(passages), [at for at, is_wanted in enumerate(wanted) if is_wanted]
    if not places:
        return found
    briefs = [passages[at].brief for at in places]
    for at, proposals in zip(places, proposer(briefs, settings), strict=True):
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
        if shown != candidate.text:
            shown += f" [{name} is cut here]"
        return replace(whole(shown, candidate.origin, name), author=candidate.author, stopped=stopped)
    return candidate


def _unserved(passages: Sequence[Passage], settings: Settings) -> list[bool]:
    """For each, whether it is hard prose with no rewrite but junk."""
    standing = [[each.text for each in passage.candidates if not each.stopped] for passage in passages]
    if not settings.guards.enabled:
        return [len(texts) == 1 for texts in standing]
    parse([text for texts in standing if len(texts) > 1 for text in texts])  # in one batch; the parser remembers them
    return [
        not (passage.skipped or is_plain(source)) and all(refusal(source, text, settings) for text in rewrites)
        for passage, (source, *rewrites) in zip(passages, standing, strict=True)
    ]
