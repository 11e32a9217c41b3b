"""A text put together again from its judged passages."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.checks.finding import Finding
from plainfuse.checks.risk import passes
from plainfuse.pipeline.documents.joining import join_document
from plainfuse.pipeline.house_notes import with_glosses
from plainfuse.pipeline.records import Passage, Result, Simplified, Text
from plainfuse.pipeline.results import authors_of, origin_of, risk_of, status_of
from plainfuse.settings import Settings
from plainfuse.text import readability


def join(text: Text, passages: Sequence[Passage], settings: Settings) -> Simplified:
    if text.is_document:
        return join_document(text, passages, settings)
    results = [with_glosses(_result(text.source, passages, level, settings), settings) for level in settings.levels]
    if text.checked is not None:  # it was checked without the white space at its ends, and offsets count that
        shifts = {"source": 0, "text": _indent(text.checked) - _indent(text.source)}
        results = [replace(each, findings=tuple(f.shifted(shifts) for f in each.findings)) for each in results]
    return Simplified(tuple(passages), tuple(results))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _result(source: str, passages: Sequence[Passage], level: str, settings: Settings) -> Result:
    """What lies between passages stays as it was."""
    winners = [passage.winner(level) for passage in passages]
    text, done = "", 0
    findings: list[Finding] = []
    for passage, winner in zip(passages, winners, strict=True):
        start = source.index(passage.source, done)
        text += source[done:start]
        shifts = {"source": start, "text": len(text)}
        findings += (finding.shifted(shifts) for finding in winner.findings)
        text += winner.text
        done = start + len(passage.source)
    text += source[done:]
    before, after, status = readability.count(source), readability.count(text), status_of(passages, text != source)
    is_doubted = passages[0].is_decided and not passes(winners[0].risk or 0, settings)
    doubts = "; ".join(map(str, findings)) or f"risk {winners[0].risk}"
    if status == "checked":
        status = "failed" if is_doubted else "passed"
    return Result(
        simplicity=level,
        simplification=text,
        origin=origin_of({winner.origin for winner in winners}),
        changed=text != source,
        status=status,
        score=round(fmean(winner.scores[level] for winner in winners), 6),
        words_before=before.words,
        words_after=after.words,
        grade_before=round(before.grade, 2),
        grade_after=round(after.grade, 2),
        warning=doubts if is_doubted else None,
        author=authors_of(winners),
        risk=risk_of(winners),
        findings=tuple(findings),
    )
