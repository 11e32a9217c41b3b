from collections import defaultdict

import pytest

from plainfuse.reports.audit import AuditReport, audit_summary
from plainfuse.reports.plurals import count_of
from plainfuse.spark.jobs.summary import summary
from plainfuse.spark.tables.kinds import KINDS


@pytest.mark.parametrize(("count", "said"), [(0, "0 rows"), (1, "1 row"), (1.0, "1 row"), (1200.0, "1,200 rows")])
def test_a_noun_agrees_with_its_count(count, said):
    assert count_of(count, "row") == said


def test_an_audit_of_one_page_is_in_the_singular():
    totals = defaultdict(float, findings=1.0, pages=1.0, jargon=1.0, grade=3.0)
    report = AuditReport([{"audit_totals": totals}], [{"id": "a.md", "count": 1, "words": 1}], [], [], 0)
    assert list(audit_summary(report)) == [
        "1 finding in 1 page; grade 3.0; 0% of sentences are hard",
        "By kind: jargon 1",
        "  fix first: a.md (1 in 1 word)",
    ]


def test_a_dry_run_of_one_row_is_in_the_singular():
    ones = dict.fromkeys(["rows_left", "rows_new", "ids_removed", "estimated_requests"], 1)
    run = defaultdict(int, ones, status="dry_run", estimated_tokens=1200)
    assert list(summary(None, "out", run, KINDS["simplifications"]))[:3] == [
        "1 row: 1 new, 0 stale, 0 already current, 0 rejected",
        "1 id would be removed",
        "About 1 request would be made, for 1,200 tokens",
    ]
