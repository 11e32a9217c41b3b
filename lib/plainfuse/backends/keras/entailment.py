"""Whether one text follows from another, by a RoBERTa cross-encoder trained on natural language inference."""

from collections.abc import Sequence

import numpy as np

from plainfuse.backends.keras.encoder import encoder
from plainfuse.errors import InputError


def entailment(name: str, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """The probability that each premise entails its hypothesis."""
    model = encoder(name)
    labels = {label.lower(): number for label, number in model.config.get("label2id", {}).items()}
    if "entailment" not in labels or "classifier.out_proj.weight" not in model.head:
        raise InputError(f"models.entailment must be a RoBERTa classifier with an entailment label; {name} is not")
    x = np.array([states[0] for states in model.states(pairs)])
    x = np.tanh(x @ model.head["classifier.dense.weight"].T + model.head["classifier.dense.bias"])
    odds = np.exp(x @ model.head["classifier.out_proj.weight"].T + model.head["classifier.out_proj.bias"])
    return (odds[:, labels["entailment"]] / odds.sum(axis=1)).tolist()
