"""What a check is, and the function that runs them on any pairs. It needs no ranker and chooses nothing."""

from collections.abc import Sequence
from typing import Protocol

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding
from plainfuse.checks.rules import rule_findings
from plainfuse.checks.rules.junk import junk
from plainfuse.settings import Settings
from plainfuse.text.parser import parse


class Check(Protocol):
    def __call__(self, cases: Sequence[Case]) -> list[list[Finding]]:
        """For each case, all that it finds."""


def _junk(cases: Sequence[Case]) -> list[list[Finding]]:
    return [list(filter(None, [junk(case.source, case.candidate)])) for case in cases]


def _rules(cases: Sequence[Case]) -> list[list[Finding]]:
    return list(map(rule_findings, cases))


CHECKS: tuple[Check, ...] = (_junk, _rules)


def findings(pairs: Sequence[tuple[str, str]], settings: Settings) -> list[list[Finding]]:
    """For each source and its text."""
    parses = parse([text for pair in pairs for text in pair])
    cases = [
        Case(source, text, settings, (source, text)) for source, text in zip(parses[::2], parses[1::2], strict=True)
    ]
    found = [check(cases) for check in CHECKS]
    return [[finding for some in of_one for finding in some] for of_one in zip(*found, strict=True)]
