"""Any set of features, cheap or neural, for texts that did not come through the pipeline, such as rated ones."""

from collections.abc import Sequence

from plainfuse.features.cheap import FEATURES, Describer
from plainfuse.features.neural import NEURAL_FEATURES, Features, neural_features, roles_behind
from plainfuse.features.ngram_model import load_ngrams
from plainfuse.models.resolver import model_hash, pretrained_hash
from plainfuse.settings import Models

PROFILE_FEATURES = {
    "fast": [*FEATURES],
    "best": [*FEATURES, *(name for name in NEURAL_FEATURES if name != "entailment")],
}


def describe(
    source: str, rewrites: Sequence[str], texts: Sequence[tuple[str, str]], names: Sequence[str], models: Models
) -> list[Features]:
    """The named features of each (text, origin)."""
    cheap = Describer(source, rewrites, load_ngrams(models.ngrams))
    neural = neural_features(source, [text for text, _ in texts], names, models)
    return [
        cheap(text, origin, [name for name in names if name in FEATURES]) | more
        for (text, origin), more in zip(texts, neural, strict=True)
    ]


def models_behind(names: Sequence[str], models: Models) -> dict[str, dict[str, str]]:
    """The name and hash of each model that these features rely on. Missing ones are fetched."""
    behind = {"ngrams": {"name": models.ngrams, "sha256": model_hash(models.ngrams)}}
    for role in roles_behind(names):
        behind[role] = {"name": getattr(models, role), "sha256": pretrained_hash(getattr(models, role))}
    return behind
