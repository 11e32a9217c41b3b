"""A text put together again from its passages' winners."""

from collections.abc import Iterator, Sequence

from plainfuse.pipeline.records import Passage, Result
from plainfuse.text import readability


def assemble(source: str, passages: Sequence[Passage], levels: Sequence[str]) -> Iterator[Result]:
    before = readability.count(source)
    for level in levels:
        winners = [passage.winner(level) for passage in passages]
        text = spliced(source, passages, [winner.text for winner in winners])
        origin = origin_of({winner.origin for winner in winners})
        after = readability.count(text)
        yield Result(
            simplicity=level,
            simplification=text,
            origin=origin,
            changed=origin != "source",
            status="simplified" if origin != "source" else why_unchanged(passages),
            score=round(sum(winner.scores[level] for winner in winners) / max(1, len(winners)), 6),
            words_before=before.words,
            words_after=after.words,
            grade_before=round(before.grade, 2),
            grade_after=round(after.grade, 2),
        )


def origin_of(origins: set[str]) -> str:
    changed = origins - {"source"}
    return "mixed" if len(changed) > 1 else next(iter(changed), "source")


def spliced(source: str, passages: Sequence[Passage], texts: Sequence[str]) -> str:
    """The source with each passage replaced. What lies between passages stays as it was."""
    pieces, end = [], 0
    for passage, text in zip(passages, texts, strict=True):
        pieces += [source[end : passage.start], text]
        end = passage.start + len(passage.source)
    return "".join([*pieces, source[end:]])


def why_unchanged(passages: Sequence[Passage]) -> str:
    if passages and all(passage.skipped for passage in passages):
        return str(passages[0].skipped)
    others = [candidate for passage in passages for candidate in passage.candidates[1:]]
    if not others:
        return "no_candidates"
    return "all_stopped" if all(candidate.stopped for candidate in others) else "source_best"
