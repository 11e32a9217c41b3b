"""A text put together again from its judged passages."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from plainfuse.checks.finding import Finding
from plainfuse.pipeline.documents.joining import join_document
from plainfuse.pipeline.records import Passage, Result, Simplified, Text
from plainfuse.pipeline.results import author_of, origin_of, status_of
from plainfuse.settings import Settings
from plainfuse.text import readability


def join(text: Text, passages: Sequence[Passage], settings: Settings) -> Simplified:
    if text.is_document:
        return join_document(text, passages, settings)
    return Simplified(tuple(passages), tuple(_result(text.source, passages, level) for level in settings.levels))


def _result(source: str, passages: Sequence[Passage], level: str) -> Result:
    """What lies between passages stays as it was."""
    winners = [passage.winner(level) for passage in passages]
    text, done = "", 0
    findings: list[Finding] = []
    for passage, winner in zip(passages, winners, strict=True):
        start = source.index(passage.source, done)
        text += source[done:start]
        shifts = {"source": start, "text": len(text)}
        findings += (replace(f, start=f.start + shifts[f.side], end=f.end + shifts[f.side]) for f in winner.findings)
        text += winner.text
        done = start + len(passage.source)
    text += source[done:]
    before, after, status = readability.count(source), readability.count(text), status_of(passages, text != source)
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
        warning="; ".join(map(str, findings)) or None if status == "approved" else None,
        author=author_of(winners),
        findings=tuple(findings),
    )
