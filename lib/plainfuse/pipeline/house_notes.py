"""What the glossary adds once a wording is chosen: a finding for each term left in, and a gloss for each hard one."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.checks.finding import Finding
from plainfuse.pipeline.records import Passage, Result
from plainfuse.proposers.house_style import breaches, glosses
from plainfuse.settings import Glossary, Settings
from plainfuse.text.readability import count
from plainfuse.text.surface import Edit, edited, joined

_OPEN = ("simplified", "source_best", "all_stopped", "no_candidates")  # the statuses of rows that may gain a gloss


def with_breaches(passage: Passage, settings: Settings) -> Passage:
    """These findings are for an editor. They come after the ranking, so they are no evidence for `risk`."""
    if not settings.glossary.replace or passage.skipped not in (None, "checked"):
        return passage

    ranked = (each for each in passage.candidates if each.ranks)
    return passage.with_changed(
        replace(each, findings=(*each.findings, *breaches_in(each.text, settings.glossary))) for each in ranked
    )


def breaches_in(text: str, glossary: Glossary) -> list[Finding]:
    return [
        Finding("house_style", "text", start, end, f'the glossary prefers "{preferred}" to "{text[start:end]}"')
        for start, end, preferred in breaches(text, glossary)
    ]


def with_glosses(result: Result, settings: Settings) -> Result:
    """For a whole row, as only that shows which use of a term is the first."""
    if not settings.glossary.explain or result.status not in _OPEN or float(result.simplicity) == 0:
        return result
    edits = glosses(result.simplification, settings.glossary.explain)
    if not edits:
        return result

    text = joined(edited(result.simplification, "source", edits))
    counts = count(text)
    return replace(
        result,
        simplification=text,
        origin=result.origin if result.changed else "grammar",
        changed=True,
        status="simplified",
        words_after=counts.words,
        grade_after=round(counts.grade, 2),
        author=with_the_glossary(result.author, "; "),
        findings=after_insertions(result.findings, edits),
    )


def with_the_glossary(authors: str | None, separator: str) -> str:
    names = authors.split(separator) if authors else []
    return separator.join(sorted({"glossary", *names}))


def after_insertions(findings: Sequence[Finding], edits: Sequence[Edit]) -> tuple[Finding, ...]:
    """Each still on its words."""

    def shifted(finding: Finding) -> Finding:
        start = finding.start + sum(len(edit.text) for edit in edits if edit.start <= finding.start)
        end = finding.end + sum(len(edit.text) for edit in edits if edit.start < finding.end)
        return replace(finding, start=start, end=max(start, end)) if finding.side == "text" else finding

    return tuple(map(shifted, findings))
