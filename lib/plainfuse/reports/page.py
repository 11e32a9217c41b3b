"""A run's figures as one HTML page that needs no other file. Every value is escaped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from plainfuse.reports.plurals import count_of
from plainfuse.text.marks import doubts, marked_changes

GRADES = range(21)  # the first and last also hold what lies beyond them
Rows = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Report:
    run: Mapping[str, Any]  # its row of `runs`
    levels: Rows  # for each dial level: totals, `origins`, and counts by grade `before` and `after`
    unchanged: Mapping[str, int]  # by status
    rejects: Rows  # for each reason: a count and an example
    samples: Rows  # the riskiest first
    pages: Rows  # documents, each with the `count` of its passages, of which `sentences` may hold only the first
    checked: Mapping[str, int]  # for a run of `check`, how many passed and failed


def page(report: Report) -> str:
    return rendered("report.html", **vars(report), marked_changes=marked_changes, doubts=doubts, grades=GRADES)


def rendered(template: str, filters: Mapping[str, Callable] | None = None, **values: Any) -> str:
    loader = PackageLoader("plainfuse.reports", "data")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"n": "{:,.0f}".format, "share": "{:.0%}".format, "tenths": tenths, "count_of": count_of}
    environment.filters |= filters or {}
    return environment.get_template(template).render(values)


def tenths(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"
