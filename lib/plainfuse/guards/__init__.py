"""Checks that stop a candidate. Each returns a reason or nothing; docs/guards.md says what each one catches."""

from collections.abc import Iterator

from plainfuse.guards import deletion, qualifiers, relations
from plainfuse.guards.case import Case, Reason
from plainfuse.guards.invention import invention
from plainfuse.guards.lists import lists
from plainfuse.guards.modality import modality
from plainfuse.guards.names import names
from plainfuse.guards.numbers import numbers
from plainfuse.guards.opposites import other_thing
from plainfuse.guards.polarity import polarity
from plainfuse.guards.pronouns import pronouns
from plainfuse.guards.repetition import repetition
from plainfuse.guards.roles import roles
from plainfuse.guards.scope import scope
from plainfuse.guards.spelling import spelling
from plainfuse.guards.support import unsupported
from plainfuse.guards.swaps import swaps
from plainfuse.guards.syntax import syntax
from plainfuse.guards.tense import tense
from plainfuse.guards.typography import typography
from plainfuse.guards.verbatim import protected_terms, verbatim

MEANING = (
    verbatim,
    numbers,
    names,
    polarity,
    modality,
    qualifiers.condition,
    qualifiers.restriction,
    qualifiers.attribution,
    qualifiers.hedge,
    relations.order,
    relations.cause,
    relations.comparison,
    relations.consequence,
    scope,
    roles,
    swaps,
    lists,
    other_thing,
    tense,
    deletion.dropped_fact,
    deletion.dropped_scope,
    deletion.gutted,
    invention,
)
FORM = (repetition, spelling, typography, syntax, pronouns)
GUARDS = (protected_terms, *MEANING, *FORM, unsupported)


def objections(case: Case) -> Iterator[Reason]:
    return (reason for guard in GUARDS if (reason := guard(case)))
