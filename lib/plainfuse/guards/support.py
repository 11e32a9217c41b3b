"""A limit on how far any one writer is taken on trust, for users who set one."""

from plainfuse.features.agreement import Ballot
from plainfuse.guards.case import Case, Reason
from plainfuse.text.tokens import terms


def unsupported(case: Case) -> Reason | None:
    """Most faults that pass the other guards lie in wording that only one writer chose."""
    if (most := case.settings.guards.lone_phrases) is None:
        return None
    ballot = Ballot(terms(case.source.text), [terms(parent.text) for parent in case.parents])
    lone = sum(edits.added - edits.seconded for edits in ballot.edits(terms(case.candidate.text)))
    return Reason("unsupported", f"{lone} new phrases that no second writer used") if lone > most else None
