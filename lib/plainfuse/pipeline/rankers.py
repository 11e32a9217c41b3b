"""Which rankers a run uses."""

from plainfuse.ranking.ranker import Ranker, Voters, load_ranker
from plainfuse.settings import Settings

GLOSSARY_FEATURE = "discouraged_terms"
SURPRISE = "surprise"


def final_ranker_name(settings: Settings) -> str:
    return settings.models.ranker or f"ranker-{settings.profile}"


def final_ranker(settings: Settings) -> Ranker:
    return load_ranker(final_ranker_name(settings))


def cheap_ranker_name(settings: Settings) -> str:
    """The ranker that draws up the shortlist. In `fast`, or with no shortlist, it is the final one."""
    return (
        final_ranker_name(settings)
        if settings.profile == "fast" or not settings.shortlist.enabled
        else settings.models.shortlist_ranker
    )


def cheap_ranker(settings: Settings) -> Ranker:
    return load_ranker(cheap_ranker_name(settings))


def weights_at(ranker: Ranker, dial: float, voters: Voters, settings: Settings) -> dict[str, float]:
    """The ranker's weights, and the glossary's, which fades to nothing as the dial nears 0."""
    weights = ranker.at(dial, voters)
    if settings.glossary.replace:
        weights[GLOSSARY_FEATURE] = -settings.glossary.weight * min(1, 4 * dial)
    return weights


def final_weights(dial: float, voters: Voters, settings: Settings) -> dict[str, float]:
    """The judge's. Surprise is no feature of a ranker, so that any ranker goes with any adapter."""
    weights = weights_at(final_ranker(settings), dial, voters, settings)
    return weights | {SURPRISE: -settings.guards.caution} if settings.is_cautious else weights
