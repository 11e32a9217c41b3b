"""Which rankers a run uses."""

from plainfuse.ranking.ranker import Ranker, load_ranker
from plainfuse.settings import Settings


def final_ranker_name(settings: Settings) -> str:
    return settings.models.ranker or f"ranker-{settings.profile}"


def final_ranker(settings: Settings) -> Ranker:
    return load_ranker(final_ranker_name(settings))


def cheap_ranker_name(settings: Settings) -> str:
    """The ranker that draws up the shortlist. In `fast` it is the final one."""
    return final_ranker_name(settings) if settings.profile == "fast" else settings.models.shortlist_ranker


def cheap_ranker(settings: Settings) -> Ranker:
    return load_ranker(cheap_ranker_name(settings))
