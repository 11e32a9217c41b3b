"""Which rankers a run uses, and the cheap features that they need."""

from dataclasses import replace

from plainfuse.pipeline.parents import voting
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.proposers.house_style import breaches
from plainfuse.ranking.features.cheap import FEATURES, Describer
from plainfuse.ranking.ranker import Ranker, Voters, load_ranker
from plainfuse.settings import Settings
from plainfuse.text.ngram_model import load_ngrams

GLOSSARY_FEATURE = "discouraged_terms"


def final_ranker_name(settings: Settings) -> str:
    return settings.models.ranker or ("ranker-thesis" if settings.profile == "thesis" else "ranker-plain")


def final_ranker(settings: Settings) -> Ranker:
    return load_ranker(final_ranker_name(settings))


def cheap_ranker_name(settings: Settings) -> str:
    """The ranker that draws up the shortlist. In `fast`, or with no shortlist, it is the final one."""
    if settings.profile == "fast" or not settings.shortlist.enabled:
        return final_ranker_name(settings)
    return settings.models.shortlist_ranker


def cheap_ranker(settings: Settings) -> Ranker:
    return load_ranker(cheap_ranker_name(settings))


def weights_at(ranker: Ranker, dial: float, voters: Voters, settings: Settings) -> dict[str, float]:
    """The ranker's weights, and the glossary's, which fades to nothing as the dial nears 0."""
    weights = ranker.at(dial, voters)
    if settings.glossary.replace:
        weights[GLOSSARY_FEATURE] = -settings.glossary.weight * min(1, 4 * dial)
    return weights


def discouraged_terms(text: str, settings: Settings) -> float:
    return float(len(breaches(text, settings.glossary)))


class Describing:
    """Gives a passage's candidates their cheap features, beside those that their proposers gave."""

    def __init__(self, passage: Passage, settings: Settings) -> None:
        self.settings = settings
        self.describe = Describer(passage.source, voting(passage), load_ngrams(settings.models.ngrams))
        wanted = cheap_ranker(settings).weights | final_ranker(settings).weights
        self.names = [name for name in FEATURES if name in wanted]

    def __call__(self, candidate: Candidate) -> Candidate:
        features = candidate.features | self.describe(candidate.text, candidate.origin, self.names, candidate.features)
        if self.settings.glossary.replace:
            features[GLOSSARY_FEATURE] = discouraged_terms(candidate.text, self.settings)
        return replace(candidate, features=features)
