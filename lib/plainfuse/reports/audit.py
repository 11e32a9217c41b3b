"""An audit as one HTML page that needs no other file. Every value is escaped."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from plainfuse.reports.page import Rows, rendered, tenths
from plainfuse.reports.plurals import count_of
from plainfuse.settings import AuditKind


@dataclass(frozen=True)
class AuditReport:
    runs: Rows  # oldest first, each with `run_id`, `started_at`, `input`, `signature` and `audit_totals`
    pages: Rows  # rows of `audits`, worst first, each with the `count` of its findings, of which it may hold only some
    terms: Rows  # `kind`, `term`, `reason`, `uses` and `pages`, commonest first
    rejects: Rows  # `place` and `detail` of some of the rows that could not be read
    rejected: int  # how many there are


def rate(totals: Mapping[str, float]) -> float:
    """Findings in 100 words."""
    return 100 * totals["findings"] / max(1, totals["words"])


def audit_summary(report: AuditReport) -> Iterator[str]:
    """For a terminal."""
    now = report.runs[-1]["audit_totals"]
    yield (
        f"{count_of(now['findings'], 'finding')} in {count_of(now['pages'], 'page')}; "
        f"grade {tenths(now.get('grade'))}; {now['hard_share']:.0%} of sentences are hard"
    )
    if now["findings"]:
        yield "By kind: " + ", ".join(f"{kind} {now[kind]:,.0f}" for kind in get_args(AuditKind) if now[kind])
    for page in report.pages[:3]:
        yield f"  fix first: {page['id']} ({page['count']:,} in {count_of(page['words'], 'word')})"


def audit_page(report: AuditReport) -> str:
    kinds = {kind: kind.replace("_", " ") for kind in get_args(AuditKind)}
    return rendered("audit.html", {"rate": rate}, **vars(report), kinds=kinds)
