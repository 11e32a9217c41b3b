"""What a check is, and the function that runs them on any pairs. It needs no ranker and chooses nothing."""

from collections.abc import Sequence
from typing import Protocol

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Verdict
from plainfuse.checks.reading import checker_verdicts
from plainfuse.checks.rules import rule_findings
from plainfuse.checks.rules.junk import junk
from plainfuse.checks.vouching import vouching
from plainfuse.settings import Settings
from plainfuse.text.parser import parse


class Check(Protocol):
    def __call__(self, cases: Sequence[Case]) -> list[Verdict]:
        """For each case, all that it finds."""


def by_rules(cases: Sequence[Case]) -> list[Verdict]:
    verdicts = []
    for case in cases:
        refusal = junk(case.source, case.candidate, case.parents)
        found = (refusal,) if refusal else tuple(rule_findings(case))
        verdicts.append(Verdict(found, {each.kind: 1.0 for each in found} | vouching(case)))
    return verdicts


def by_checker(cases: Sequence[Case]) -> list[Verdict]:
    pairs = [(case.source.text, case.candidate.text) for case in cases]
    return checker_verdicts(pairs, cases[0].settings.models) if cases else []


def verdicts(pairs: Sequence[tuple[str, str]], settings: Settings) -> list[Verdict]:
    """For each source and its text, by the checks that need no server."""
    parses = parse([text for pair in pairs for text in pair])
    cases = [
        Case(source, text, settings, (source, text)) for source, text in zip(parses[::2], parses[1::2], strict=True)
    ]
    checks: list[Check] = [by_rules, by_checker] if settings.uses_checker else [by_rules]
    return [sum(of_one, Verdict()) for of_one in zip(*(check(cases) for check in checks), strict=True)]
