"""The checks that are rules. Each yields all that it finds; docs/checks.md says what each one catches."""

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding
from plainfuse.checks.rules import deletion, qualifiers, relations
from plainfuse.checks.rules.context import context
from plainfuse.checks.rules.fragments import fragments
from plainfuse.checks.rules.invention import invention
from plainfuse.checks.rules.lists import lists
from plainfuse.checks.rules.modality import modality
from plainfuse.checks.rules.names import names
from plainfuse.checks.rules.numbers import numbers
from plainfuse.checks.rules.opposites import other_thing
from plainfuse.checks.rules.polarity import polarity
from plainfuse.checks.rules.pronouns import pronouns
from plainfuse.checks.rules.repetition import repetition
from plainfuse.checks.rules.roles import roles
from plainfuse.checks.rules.scope import scope
from plainfuse.checks.rules.spelling import spelling
from plainfuse.checks.rules.support import unsupported
from plainfuse.checks.rules.swaps import swaps
from plainfuse.checks.rules.syntax import syntax
from plainfuse.checks.rules.tense import tense
from plainfuse.checks.rules.typography import typography
from plainfuse.checks.rules.verbatim import protected_terms, verbatim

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
FORM = (repetition, spelling, typography, fragments, syntax, pronouns)
RULES = (protected_terms, context, *MEANING, *FORM, unsupported)


def rule_findings(case: Case) -> list[Finding]:
    """Of findings of one kind that begin at one place, the first is kept."""
    if case.candidate.text == case.source.text:
        return []
    found: dict[tuple[str, str, int], Finding] = {}
    for rule in RULES:
        for finding in rule(case):
            found.setdefault((finding.kind, finding.side, finding.start), finding)
    return list(found.values())
