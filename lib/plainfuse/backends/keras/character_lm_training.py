"""Trains the character language model on sentences."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from plainfuse.backends.keras.character_lm import UNKNOWN, CharacterNetwork, Line, spelt
from plainfuse.backends.keras.runtime import keras
from plainfuse.backends.keras.training import Progress, train, weights_of
from plainfuse.models.arrays import StoredNetwork
from plainfuse.text.ngram_model import FINISH

# `filters` has a count for each width, from 1. The paper's are Kim's large model with Schwarzer's depths.
SIZES: dict[str, dict] = {
    "small": {"words": 10_000, "filters": [25, 50, 75, 100, 125], "highways": 1, "lstms": 1, "units": 256},
    "paper": {"words": 60_000, "filters": [50, 100, 150, 200, 200, 200, 200], "highways": 3, "lstms": 3, "units": 650},
}
_BATCH_WORDS = 800
_RIVALS = 3_000  # words drawn for each batch, to stand for the whole vocabulary in its softmax


def train_character_model(lines: Sequence[Line], size: str, epochs: int, progress: Progress) -> StoredNetwork:
    counts = Counter(word for line in lines for word in (*line, FINISH))
    vocabulary = [UNKNOWN, *sorted(counts, key=lambda word: (-counts[word], word))[: SIZES[size]["words"]]]
    index = {word: at for at, word in enumerate(vocabulary)}
    shares = np.ones(len(vocabulary))
    np.add.at(shares, [index.get(word, 0) for word in counts], list(counts.values()))
    shares /= shares.sum()
    chance, batches = random.Random(0), []
    for _ in range(epochs):
        alike = _batched(sorted(lines, key=lambda line: len(line) + 2 * chance.random()), _BATCH_WORDS)
        batches += chance.sample(alike, len(alike))

    def batch(number: int) -> tuple[np.ndarray, ...]:
        """A sampled softmax (Jean et al. 2015): a word's logit is lowered by the log of its chance of being there."""
        some = batches[number]
        spellings, rows = spelt(some)
        places = np.flatnonzero(np.arange(rows.shape[1]) <= np.array([[len(line)] for line in some]))
        wanted = [index.get(word, 0) for line in some for word in (*line, FINISH)]
        among = np.union1d(wanted, np.random.default_rng(number).choice(len(shares), _RIVALS, p=shares))
        shift = -np.log(1 - (1 - shares[among]) ** (len(wanted) + _RIVALS))
        return np.searchsorted(among, wanted), spellings, rows, places, among, shift.astype(np.float32)

    keras.utils.set_random_seed(0)
    config = {**SIZES[size], "dropout": 0.15, "vocabulary": vocabulary}
    network = CharacterNetwork(config)
    network.biases.embeddings.assign(np.log(shares)[:, None])
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    train(network, loss, 1 / config["units"], len(batches), batch, progress)
    return StoredNetwork("train-lm", config, weights_of(network))


def _batched(lines: Sequence[Line], words: int) -> list[list[Line]]:
    """In order, as many at a time as fit in that many words with their padding."""
    batches: list[list[Line]] = []
    longest = 0
    for line in lines:
        longest = max(longest, len(line) + 1)
        if not batches or longest * (len(batches[-1]) + 1) > words:
            batches.append([])
            longest = len(line) + 1
        batches[-1].append(line)
    return batches
