"""Checks that stop a candidate. One check a file; each returns a reason or nothing."""

from plainfuse.guards.case import Case, Reason
from plainfuse.guards.repetition import repetition

GUARDS = (repetition,)


def objection(case: Case) -> Reason | None:
    return next((reason for guard in GUARDS if (reason := guard(case))), None)
