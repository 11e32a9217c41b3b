"""Nothing is said twice."""

from functools import reduce
from operator import or_

from plainfuse.guards.case import Case, Reason


def repetition(case: Case) -> Reason | None:
    """A fusion may not use a content word more often than any one parent does."""
    extra = case.candidate.content_lemmas - reduce(or_, (parent.content_lemmas for parent in case.parents))
    return Reason("repetition", ", ".join(extra)) if extra else None
