"""The winner, the runners-up and what the guards stopped, for a terminal."""

from collections.abc import Iterator, Mapping
from itertools import cycle

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from plainfuse.pipeline.rankers import final_ranker, weights_at
from plainfuse.pipeline.records import Candidate, Passage, Simplified
from plainfuse.ranking.ranker import contributions
from plainfuse.settings import Settings

_COLOURS = ("cyan", "green", "magenta", "yellow", "blue", "red")


def account(work: Simplified, settings: Settings, top: int) -> Iterator[RenderableType]:
    for result in work.results:
        figures = (
            f"{result.status}, risk {result.risk or 0:.2f}, grade {result.grade_before:.1f} -> {result.grade_after:.1f}"
        )
        yield Text.assemble((f"Simplicity {result.simplicity}", "bold"), f" ({figures})\n", result.simplification, "\n")
        for passage in work.passages:
            yield from _passage(passage, result.simplicity, settings, top)


def _passage(passage: Passage, level: str, settings: Settings, top: int) -> Iterator[RenderableType]:
    parents = sorted({span.parent for each in passage.candidates for span in each.spans} - {"source"})
    colours = {"source": "default", **dict(zip(parents, cycle(_COLOURS)))}
    pieces = Table("from", "the winner's words", box=None)
    for span in passage.winner(level).spans:
        pieces.add_row(Text(span.parent), Text(span.text.strip() or "(cut)"), style=colours[span.parent])
    yield pieces
    yield from (Text(f" doubt: {finding.reason}") for finding in passage.winner(level).findings)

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

    if stopped := [
        (each, each.stopped) for each in sorted(passage.candidates, key=lambda e: -(e.risk or 0)) if each.stopped
    ]:
        table = Table("stopped by", "candidate", "why", box=None, padding=(1, 1, 0, 1))
        for each, reason in stopped:
            table.add_row(reason.kind, _coloured(each, colours), Text(reason.reason))
        yield table
    yield ""


def _coloured(candidate: Candidate, colours: Mapping[str, str]) -> Text:
    """By parent, with the doubtful words underlined."""
    text = Text.assemble(*((span.text, colours[span.parent]) for span in candidate.spans))
    for finding in (each for each in candidate.findings if each.side == "text"):
        text.stylize("underline bold", finding.start, finding.end)
    return text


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
