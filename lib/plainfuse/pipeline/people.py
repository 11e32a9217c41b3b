"""What people said of a text's candidates: ratings, which overrule the ranker, and an approval, which is final."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.checks.finding import Finding
from plainfuse.checks.protocol import findings
from plainfuse.pipeline.cut import too_long
from plainfuse.pipeline.records import Candidate, Passage, Rated
from plainfuse.ranking.pairs import Rating, utility
from plainfuse.settings import Settings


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


def with_warnings(passage: Passage, settings: Settings) -> Passage:
    """An approved text wins whatever the checks find in it, but the editor should know."""
    if passage.skipped != "approved" or len(passage.candidates) == 1:
        return passage
    source, approved = passage.candidates
    return replace(
        passage, candidates=(source, replace(approved, findings=warnings(source.text, approved.text, settings)))
    )


def warnings(source: str, text: str, settings: Settings) -> tuple[Finding, ...]:
    if text == source or not settings.guards.enabled:
        return ()
    unread = too_long(source, text, settings)
    return (unread,) if unread else tuple(findings([(source, text)], settings)[0])
