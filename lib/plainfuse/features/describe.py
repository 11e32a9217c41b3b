"""Any set of features, cheap or neural, for texts that did not come through the pipeline, such as rated ones."""

from collections.abc import Sequence

from plainfuse.features.cheap import FEATURES, Describer
from plainfuse.features.neural import NEURAL_FEATURES, Features, neural_features, roles_behind
from plainfuse.features.ngram_model import load_ngrams
from plainfuse.models.resolver import model_hash, pretrained_hash
from plainfuse.ranking.pairs import Rating
from plainfuse.settings import Models

PROFILE_FEATURES = {
    "fast": [*FEATURES],
    "best": [*FEATURES, *(name for name in NEURAL_FEATURES if name != "entailment")],
}


def describe(
    source: str, rewrites: Sequence[str], rated: Sequence[Rating], names: Sequence[str], models: Models
) -> list[Features]:
    cheap = Describer(source, rewrites, load_ngrams(models.ngrams))
    neural = neural_features(source, [each.text for each in rated], names, models)
    return [
        cheap(each.text, each.origin, [name for name in names if name in FEATURES], each.given) | more
        for each, more in zip(rated, neural, strict=True)
    ]


def models_behind(names: Sequence[str], models: Models) -> dict[str, dict[str, str]]:
    """The name and hash of each model that these features rely on. Missing ones are fetched."""
    behind = {"ngrams": {"name": models.ngrams, "sha256": model_hash(models.ngrams)}}
    for role in roles_behind(names):
        behind[role] = {"name": getattr(models, role), "sha256": pretrained_hash(getattr(models, role))}
    return behind
