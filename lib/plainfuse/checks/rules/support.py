"""A limit on how far any one writer is taken on trust, for users who set one."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, of_whole
from plainfuse.text.agreement import Ballot
from plainfuse.text.tokens import terms


def unsupported(case: Case) -> Iterator[Finding]:
    """Most faults that pass the other guards lie in wording that only one writer chose."""
    if (most := case.settings.guards.lone_phrases) is None:
        return
    ballot = Ballot(terms(case.source.text), [terms(parent.text) for parent in case.parents])
    lone = sum(edits.added - edits.seconded for edits in ballot.edits(terms(case.candidate.text)))
    if lone > most:
        yield of_whole("unsupported", f"it has {lone} new phrases that no second writer used", case.candidate.text)
