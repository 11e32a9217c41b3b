"""A run's figures as one HTML page that needs no other file. Every value is escaped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from plainfuse.text.differences import differences

GRADES = range(21)  # the first and last also hold what lies beyond them
Rows = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Report:
    run: Mapping[str, Any]  # its row of `runs`
    levels: Rows  # for each dial level: totals, `origins`, and counts by grade `before` and `after`
    unchanged: Mapping[str, int]  # by status
    rejects: Rows  # for each reason: a count and an example
    samples: Rows


def page(report: Report) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"n": "{:,.0f}".format, "share": "{:.0%}".format, "tenths": "{:.1f}".format}
    template = (files("plainfuse.reports") / "data" / "report.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(**vars(report), differences=differences, grades=GRADES)
