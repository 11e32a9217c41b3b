"""Trains the Siamese LSTM on pairs of texts whose relatedness people rated."""

from collections.abc import Sequence

import numpy as np
from sklearn.decomposition import PCA

from plainfuse.backends.keras.encoder import encoder
from plainfuse.backends.keras.runtime import keras
from plainfuse.backends.keras.siamese import SiameseNetwork, tokenised, with_ends
from plainfuse.backends.keras.training import Progress, shuffled_batches, train, weights_of
from plainfuse.models.arrays import StoredNetwork

SIZES = {"small": {"dimensions": 192, "units": 128}, "paper": {"dimensions": 300, "units": 50}}
_BATCH = 32  # pairs
_LEARNING_RATE = 6e-3  # at its peak


def train_siamese(
    pairs: Sequence[tuple[str, str, float]], base: str, size: str, epochs: int, progress: Progress
) -> StoredNetwork:
    """Relatedness runs from 0 to 1. The word vectors come from the sentence encoder `base`, and are not trained."""
    tokenizer, vectors = encoder(base).tokenizer, word_vectors(base, SIZES[size]["dimensions"])
    examples = [(tokenised(tokenizer, texts), relatedness) for *texts, relatedness in pairs]
    batches = shuffled_batches(examples, lambda example: max(map(len, example[0])), _BATCH, epochs)

    def batch(number: int) -> tuple[np.ndarray, ...]:
        texts, relatedness = zip(*batches[number], strict=True)
        return np.array(relatedness, dtype=np.float32), *with_ends([text for both in texts for text in both])

    keras.utils.set_random_seed(0)
    config = {**SIZES[size], "words": len(vectors), "dropout": 0.1, "scale": 0.03, "tokenizer": tokenizer.to_str()}
    network = SiameseNetwork(config)
    network.words.embeddings.assign(vectors)
    network.lstm.set_weights(_summing(*SIZES[size].values()))
    train(network, keras.losses.MeanSquaredError(), _LEARNING_RATE, len(batches), batch, progress)
    return StoredNetwork("train-siamese", config, weights_of(network))


def word_vectors(base: str, dimensions: int) -> np.ndarray:
    """What the encoder makes of each of its tokens alone, on the principal axes, with a mean square of 1."""
    tokenizer = encoder(base).tokenizer
    words = [tokenizer.decode([number]).removeprefix("##") for number in range(tokenizer.get_vocab_size())]
    vectors = np.array([states.mean(axis=0) for states in encoder(base).states(words)])
    vectors = PCA(dimensions, svd_solver="covariance_eigh").fit_transform(vectors)
    return vectors / vectors.std()


def _summing(dimensions: int, units: int) -> list[np.ndarray]:
    """An LSTM that adds up its words' vectors. SICK is too small to teach that from nothing.

    Keras's order of gates is input, forget, candidate, output.
    """
    kernel = np.zeros((dimensions, 4, units))
    kernel[:, 2] = 0.1 * np.eye(dimensions, units)
    return [kernel.reshape(dimensions, -1), np.zeros((units, 4 * units)), np.repeat([0, 5, 0, 0], units)]
