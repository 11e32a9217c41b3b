"""People's ratings of a passage's candidates, which overrule the ranker."""

from collections.abc import Sequence

from plainfuse.pipeline.records import Candidate, Rated
from plainfuse.ranking.pairs import Rating, utility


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
