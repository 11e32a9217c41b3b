"""What people said of a text's candidates: ratings, which overrule the ranker, and an approval, which is final."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.guards import objections
from plainfuse.guards.case import Case
from plainfuse.pipeline.propose import whole
from plainfuse.pipeline.records import Candidate, Passage, Rated, Work
from plainfuse.pipeline.results import assemble
from plainfuse.ranking.pairs import Rating, utility
from plainfuse.settings import Settings
from plainfuse.text.parser import parse


def by_ratings(order: Sequence[Candidate], ratings: Sequence[Rated], level: str) -> list[Candidate]:
    """The paper's oracle: the source and the rated candidates come first, by their ratings.

    A ranker's first choice that nobody has rated keeps its place, unless a rated one is better than the source.
    """
    given = {each.text: Rating(each.text, each.origin, each.adequacy, each.simplicity) for each in ratings}
    given |= {each.text: Rating(each.text, "source", 5, 0) for each in order if each.origin == "source"}
    rated = sorted(
        (each for each in order if each.text in given),
        key=lambda each: (-(utility(given[each.text], float(level)) or 0), each.origin != "source"),
    )
    if order[0].text not in given and rated[0].origin == "source":
        return list(order)
    return [*rated, *(each for each in order if each.text not in given)]


def as_approved(work: Work, text: str, settings: Settings) -> Work:
    """The finished work, with this text at every level."""
    source, text = work.source.strip(), text.strip()
    written = [whole(source, "source"), *([whole(text, "rewrite", "approval")] if text != source else [])]
    candidates = (
        replace(each, scores=dict.fromkeys(settings.levels, 0.0), ranks=dict.fromkeys(settings.levels, rank))
        for each, rank in zip(written, range(len(written), 0, -1), strict=True)
    )
    passages = (Passage(work.source.index(source), tuple(candidates)),)
    says = warning(source, text, settings)
    results = (
        replace(each, status="approved", warning=says) for each in assemble(work.source, passages, settings.levels)
    )
    return replace(work, rewrites=(), passages=passages, results=tuple(results))


def warning(source: str, text: str, settings: Settings) -> str | None:
    """What the guards would have stopped it for."""
    if text == source or not settings.guards.enabled:
        return None
    if max(len(source), len(text)) > settings.limits.fused_characters:
        return "too_long: the guards did not read it"
    before, after = parse([source, text])
    found = objections(Case(before, after, settings, (before, after)))
    return "; ".join(f"{reason.code}: {reason.detail}" for reason in found) or None
