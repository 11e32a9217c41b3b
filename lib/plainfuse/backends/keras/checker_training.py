"""Trains the checker's adapter on labelled pairs.

Some token of each marked stretch must be found at fault, and no token outside them. A fault with no marks may be
anywhere, so plain labels of faulty or not teach it too.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from plainfuse.backends.keras.batching import padded
from plainfuse.backends.keras.checker import Pair, encoded
from plainfuse.backends.keras.checkpoint import Checkpoint, Weights, load_checkpoint
from plainfuse.backends.keras.deberta import HINTS, Deberta
from plainfuse.backends.keras.runtime import Tensor, ops
from plainfuse.backends.keras.training import Progress, shuffled_batches, train
from plainfuse.backends.keras.transformer import HIDDEN, fresh_adapter, wide
from plainfuse.errors import InputError
from plainfuse.models.checker_file import FAULTS, Labelled

_RANK = 16
_FROZEN = 1 / 3  # of the layers, from the bottom
_LEARNING_RATE = 5e-4  # at its peak
_LONGEST = 256  # tokens of a pair
_SOURCES = 8  # in a batch, each with all its texts: beside its sound twin, a fault is all that there is to learn
_MARKS = 4  # of a pair
# A token's answer: either of these, or for the mark numbered m from 1, 4 m plus its place in FAULTS (3 for any).
_UNKNOWN, _SOUND, _ANY = 0, 1, len(FAULTS)
Example = tuple[Pair, list[int]]


def train_checker(
    labelled: Sequence[Labelled], base: str, epochs: int, start: Weights | None, progress: Progress
) -> dict[str, np.ndarray]:
    checkpoint = load_checkpoint(base, "deberta-v2")
    by_source: defaultdict[str, list[Example]] = defaultdict(list)
    for each in labelled:
        pair = encoded(checkpoint.tokenizer, each.source, each.text)
        if len(pair.tokens) <= _LONGEST:
            by_source[each.source].append((pair, _answers(pair, each)))
    if not by_source:
        raise InputError(f"no pair has at most {_LONGEST} tokens; label sentences, not paragraphs")
    groups = [same[at : at + 3] for same in by_source.values() for at in range(0, len(same), 3)]
    batches = shuffled_batches(groups, lambda group: max(len(pair.tokens) for pair, _ in group), _SOURCES, epochs)

    def batch(number: int) -> tuple[np.ndarray, ...]:
        pairs, answers = zip(*(example for group in batches[number] for example in group), strict=True)
        return padded(answers), padded([each.tokens for each in pairs]), padded([each.hints for each in pairs])

    network = Deberta(checkpoint.config, checkpoint.weights, start or _fresh(checkpoint), learning=True)
    train(network, _loss, _LEARNING_RATE * (0.6 if start else 1), len(batches), batch, progress)
    return {key: ops.convert_to_numpy(value) for key, value in network.adapter.items()}


def _answers(pair: Pair, labelled: Labelled) -> list[int]:
    if labelled.fault == "ok":
        return [_SOUND] * len(pair.tokens)
    answers = [_SOUND] * len(pair.tokens)
    for number, mark in enumerate(labelled.marks[:_MARKS], start=1):
        for at, place in enumerate(pair.places):
            if not place or place[0] != mark.side:
                continue
            if place[1] < mark.end and mark.start < place[2]:
                answers[at] = 4 * number + FAULTS.index(mark.fault)
            elif place[1] < mark.end + 8 and mark.start - 8 < place[2] and answers[at] == _SOUND:
                answers[at] = _UNKNOWN  # the words beside a fault may be blamed too
    if max(answers) > _SOUND:
        return answers
    return [4 + (FAULTS.index(labelled.fault) if labelled.fault in FAULTS else _ANY)] * len(answers)


def _loss(answers: Tensor, logits: Tensor) -> Tensor:
    answers = ops.cast(answers, "int32")[:, :, None]

    def pooled(among: Tensor) -> Tensor:
        return ops.logsumexp(ops.where(among, logits, HIDDEN), axis=(1, 2))

    of_its_kind = ops.logical_or(answers % 4 == ops.arange(len(FAULTS)), answers % 4 == _ANY)
    missed, marks = 0.0, 0.0
    for number in range(1, _MARKS + 1):
        marked = answers // 4 == number
        is_there = wide(ops.any(marked, axis=(1, 2)))
        found = 0.7 * ops.softplus(-pooled(marked)) + 0.3 * ops.softplus(-pooled(ops.logical_and(marked, of_its_kind)))
        missed, marks = missed + is_there * found, marks + is_there
    # Where one fault is marked, the rest of the pair is less surely sound.
    false_alarm = ops.softplus(pooled(answers == _SOUND)) * ops.where(marks > 0, 0.3, 1.0)
    return ops.mean(missed / ops.maximum(1.0, ops.sqrt(marks)) + false_alarm)


def _fresh(checkpoint: Checkpoint) -> Weights:
    """An adapter that gives the NLI model's own verdict."""
    config, weights = checkpoint.config, checkpoint.weights
    first = round(config["num_hidden_layers"] * _FROZEN)
    layers = tuple(f"encoder.layer.{number}." for number in range(first, config["num_hidden_layers"]))
    adapted = [key for key in weights if key.startswith(layers) and key.endswith(("proj.weight", "dense.weight"))]
    labels = {label.lower(): number for label, number in config.get("label2id", {}).items()}
    if "entailment" not in labels:
        raise InputError("models.checker_base must be a DeBERTa-v3 classifier with an entailment label")
    classes = weights["classifier.weight"]
    return fresh_adapter(weights, adapted, _RANK) | {
        "hints": np.zeros((HINTS, config["hidden_size"]), dtype=np.float32),
        "tokens": np.zeros((config["hidden_size"], len(FAULTS)), dtype=np.float32),
        "tokens.bias": np.full(len(FAULTS), -5, dtype=np.float32),
        "verdict": 0.2 * (classes.mean(axis=0) - classes[labels["entailment"]])[:, None],
    }
