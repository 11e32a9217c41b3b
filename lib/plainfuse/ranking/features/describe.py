"""Any set of features, cheap or neural, for texts that did not come through the pipeline, such as rated ones."""

from collections.abc import Sequence

from plainfuse.models.resolver import model_hash, nltk_folder, pretrained_hash
from plainfuse.ranking.features.cheap import FEATURES, Describer
from plainfuse.ranking.features.neural import NEURAL_FEATURES, PRETRAINED, Features, neural_features, roles_behind
from plainfuse.ranking.pairs import Rating
from plainfuse.settings import Models
from plainfuse.text.ngram_model import load_ngrams

PROFILE_FEATURES = {
    "fast": [*FEATURES],
    "best": [*FEATURES],
    "thesis": [
        "character_lm_loss",
        "siamese",
        "trigram_loss",
        "tfidf_distance",
        "compression",
        "is_source",
        "is_fusion",
    ],
}
RANKING_FEATURES = [*FEATURES, *(name for name in NEURAL_FEATURES if name != "entailment")]


def describe(
    source: str, rewrites: Sequence[str], rated: Sequence[Rating], names: Sequence[str], models: Models
) -> list[Features]:
    cheap = Describer(source, rewrites, load_ngrams(models.ngrams))
    neural = neural_features([(source, each.text) for each in rated], names, models)
    return [
        cheap(each.text, each.origin, [name for name in names if name in FEATURES], each.given) | more
        for each, more in zip(rated, neural, strict=True)
    ]


def models_behind(names: Sequence[str], models: Models) -> dict[str, dict[str, str]]:
    """The name and hash of each model that these features rely on. Missing ones are fetched."""
    if "character_lm_loss" in names:
        nltk_folder()
    named = {role: getattr(models, role) for role in ("ngrams", *roles_behind(names))}
    return {
        role: {"name": name, "sha256": (pretrained_hash if role in PRETRAINED else model_hash)(name)}
        for role, name in named.items()
    }
