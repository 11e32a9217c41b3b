"""The features that need a neural model. Keras is imported only when one of them is asked for."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice

import numpy as np

from plainfuse.settings import Models
from plainfuse.text import nltk_tagger
from plainfuse.text.lexicon import is_content
from plainfuse.text.sentences import sentences
from plainfuse.text.tokens import terms

Features = dict[str, float]
Pairs = Sequence[tuple[str, str]]  # each a source and a text


def _fluency(model: str, pairs: Pairs) -> list[Features]:
    from plainfuse.backends.keras.language_model import language_model

    return [
        {
            # Schwarzer (2018, section 3.5.1) divides by the words that are not stopwords.
            "lm_loss": sum(losses) / max(1, sum(map(is_content, terms(text)))),
            "lm_token_loss": sum(losses) / max(1, len(losses)),
            "lm_total_loss": sum(losses) / (len(terms(source)) + 5),
            "lm_worst_loss": max(losses[1:], default=0.0),
        }
        for (source, text), losses in zip(pairs, language_model(model).losses([text for _, text in pairs]), strict=True)
    ]


def _likeness(model: str, pairs: Pairs) -> list[Features]:
    from plainfuse.backends.keras.encoder import encoder

    distinct = list(dict.fromkeys(text for pair in pairs for text in pair))
    states = dict(zip(distinct, encoder(model).states(distinct), strict=True))
    found = []
    for source, text in pairs:
        # Each token's best match on the other side, as in BERTScore (Zhang et al. 2020).
        matches = _unit(states[source]) @ _unit(states[text]).T
        found.append(
            {
                "similarity": _unit(states[source].mean(axis=0)) @ _unit(states[text].mean(axis=0)),
                "meaning_kept": matches.max(axis=1).mean(),
                "meaning_grounded": matches.max(axis=0).mean(),
            }
        )
    return found


def _entailment(model: str, pairs: Pairs) -> list[Features]:
    from plainfuse.backends.keras.entailment import entailment

    claims = [[(source, sentence) for sentence in sentences(text) or [text]] for source, text in pairs]
    chances = iter(entailment(model, [claim for some in claims for claim in some]))
    return [{"entailment": min(islice(chances, len(some)))} for some in claims]


def _character_fluency(model: str, pairs: Pairs) -> list[Features]:
    from plainfuse.backends.keras.character_lm import character_model

    texts = [text for _, text in pairs]
    split = [[terms(sentence) for sentence in sentences(text)] for text in texts]
    losses = iter(character_model(model).losses([line for lines in split for line in lines]))
    found = []
    for text, lines in zip(texts, split, strict=True):
        total = sum(map(sum, islice(losses, len(lines))))
        content_words = sum(map(nltk_tagger.is_content, terms(text)))
        found.append({"character_lm_loss": total / max(1, content_words)})
    return found


def _relatedness(model: str, pairs: Pairs) -> list[Features]:
    from plainfuse.backends.keras.siamese import siamese

    return [{"siamese": each} for each in siamese(model).similarities(*zip(*pairs, strict=True))]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


SCORERS: dict[str, Callable[[str, Pairs], list[Features]]] = {
    "language_model": _fluency,
    "similarity": _likeness,
    "entailment": _entailment,
    "character_lm": _character_fluency,
    "siamese": _relatedness,
}
PRETRAINED = ("language_model", "similarity", "entailment")  # the others are small files

# Each feature, and the setting under `models` that names the model behind it.
NEURAL_FEATURES = {
    **dict.fromkeys(["lm_loss", "lm_token_loss", "lm_total_loss", "lm_worst_loss"], "language_model"),
    **dict.fromkeys(["similarity", "meaning_kept", "meaning_grounded"], "similarity"),
    "entailment": "entailment",  # for its guard; too costly to rank by
    "character_lm_loss": "character_lm",
    "siamese": "siamese",
}


def roles_behind(names: Collection[str]) -> list[str]:
    return sorted({NEURAL_FEATURES[name] for name in names if name in NEURAL_FEATURES})


def neural_features(pairs: Pairs, names: Collection[str], models: Models) -> list[Features]:
    """Those of `names` that are neural, for each pair."""
    found: list[Features] = [{} for _ in pairs]
    for role in roles_behind(names):
        for features, scored in zip(found, SCORERS[role](getattr(models, role), pairs), strict=True):
            features |= {name: round(float(value), 4) for name, value in scored.items() if name in names}
    return found
