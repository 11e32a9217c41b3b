"""The winner, the runners-up and what the guards stopped, for a terminal."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from plainfuse.checks.finding import Finding
from plainfuse.files.documents import doubts_about
from plainfuse.pipeline.rankers import final_ranker, weights_at
from plainfuse.pipeline.records import Candidate, Passage, Result, Simplified
from plainfuse.ranking.ranker import contributions
from plainfuse.settings import Settings
from plainfuse.text.marks import doubts

_COLOURS = ("cyan", "green", "magenta", "yellow", "blue", "red")


def account(work: Simplified, settings: Settings, top: int) -> Iterator[RenderableType]:
    """The riskiest passage first."""
    for result in work.results:
        level = result.simplicity
        yield Text.assemble(_headline(result), "\n", _underlined(result.simplification, "text", result.findings), "\n")
        for passage in sorted(work.passages, key=lambda each: -(each.winner(level).risk or 0)):
            yield from _passage(passage, passage.winner(level), level, settings, top)


def document_account(work: Simplified, settings: Settings, top: int, words: str | None) -> Iterator[RenderableType]:
    """The passages that have these words, in full. With none, those that changed or have a finding, in short."""
    (result,) = work.results
    pairs = list(zip(work.sentences, work.passages, strict=True))
    if words:
        pairs = [(outcome, passage) for outcome, passage in pairs if words in outcome.source]
    else:
        yield Text.assemble(_headline(result), "\n")
        pairs = [(each, passage) for each, passage in pairs if each.simplification != each.source or each.findings]
    for outcome, passage in sorted(pairs, key=lambda pair: -(pair[0].risk or 0)):
        place = f"Line {outcome.line}" + (f', under "{outcome.heading}"' if outcome.heading else "")
        yield Text.assemble((place, "bold"), f" ({outcome.status}, risk {outcome.risk or 0:.2f})")
        yield Text.assemble(" before: ", _underlined(outcome.source, "source", outcome.findings))
        yield Text.assemble(" after:  ", _underlined(outcome.simplification or "", "text", outcome.findings))
        if words:
            chosen = next((each for each in passage.candidates if each.text == outcome.simplification), None)
            yield from _passage(passage, chosen or passage.candidates[0], result.simplicity, settings, top)
        else:
            yield from (Text(f" doubt: {doubt}") for doubt in doubts_about(outcome))
            yield ""
    if work.above_grade and not words:
        yield Text("These passages keep it from the grade:", "bold")
        yield from (Text(f" {text}") for text in work.above_grade)


def _headline(result: Result) -> Text:
    grades = f"grade {result.grade_before:.1f} -> {result.grade_after:.1f}"
    figures = f" ({result.status}, risk {result.risk or 0:.2f}, {grades})"
    return Text.assemble((f"Simplicity {result.simplicity}", "bold"), figures)


def _underlined(text: str | Text, side: str, findings: Iterable[Finding]) -> Text:
    shown = Text.assemble(text)
    for finding in (each for each in findings if each.side == side):
        shown.stylize("underline bold", finding.start, finding.end)
    return shown


def _passage(passage: Passage, winner: Candidate, level: str, settings: Settings, top: int) -> Iterator[RenderableType]:
    parents = sorted({span.parent for each in passage.candidates for span in each.spans} - {"source"})
    colours = {"source": "default", **dict(zip(parents, cycle(_COLOURS)))}
    pieces = Table("from", "the winner's words", box=None)
    for span in winner.spans:
        pieces.add_row(Text(span.parent), Text(span.text.strip() or "(cut)"), style=colours[span.parent])
    yield pieces
    yield from (Text(f" doubt: {doubt}") for doubt in doubts(passage.source, winner.text, map(vars, winner.findings)))

    ranked = sorted((each for each in passage.candidates if level in each.ranks), key=lambda each: each.ranks[level])
    if len(ranked) > 1:
        table = Table("#", "score", "risk", "origin", "candidate", box=None, padding=(1, 1, 0, 1))
        for each in ranked[:top]:
            risk = "unread" if each.risk is None else f"{each.risk:.2f}"
            table.add_row(
                str(each.ranks[level]), f"{each.scores[level]:+.2f}", risk, each.origin, _coloured(each, colours)
            )
        yield table
        yield _contributions(ranked[:top], passage, level, settings)

    by_risk = sorted(passage.candidates, key=lambda each: -(each.risk or 0))
    if stopped := [(each, each.stopped) for each in by_risk if each.stopped]:
        table = Table("stopped by", "candidate", "why", box=None, padding=(1, 1, 0, 1))
        for each, reason in stopped:
            table.add_row(reason.kind, _coloured(each, colours), Text(reason.reason))
        yield table
    yield ""


def _coloured(candidate: Candidate, colours: Mapping[str, str]) -> Text:
    """By parent, with the doubtful words underlined."""
    text = Text.assemble(*((span.text, colours[span.parent]) for span in candidate.spans))
    return _underlined(text, "text", candidate.findings)


def _contributions(ranked: list[Candidate], passage: Passage, level: str, settings: Settings) -> Table:
    """A row for each feature, the weightiest first. A column sums to its candidate's score."""
    weights = weights_at(final_ranker(settings), float(level), passage.voters, settings)
    shares = [contributions(weights, each.features, passage.candidates[0].features) for each in ranked]
    for each, share in zip(ranked, shares, strict=True):
        share["its risk, or being a fusion"] = each.scores[level] - sum(share.values())
    table = Table("\nlead over the source", *(f"\n#{each.ranks[level]}" for each in ranked), box=None)
    for name in sorted(shares[0], key=lambda name: -max(abs(share[name]) for share in shares)):
        if any(abs(share[name]) >= 0.005 for share in shares):
            table.add_row(name, *(f"{share[name]:+.2f}" for share in shares))
    return table
