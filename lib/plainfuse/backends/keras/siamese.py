"""The Siamese LSTM of Mueller and Thyagarajan (2016): two texts are as alike as exp(-L1) of their last states."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from plainfuse.backends.keras.batching import in_batches, mask, padded
from plainfuse.backends.keras.runtime import Tensor, compiled, keras, ops
from plainfuse.backends.keras.training import assign_weights
from plainfuse.models.arrays import load_network

_LONGEST = 256  # tokens of a text that are read


class SiameseNetwork(keras.Model):
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.words = keras.layers.Embedding(config["words"], config["dimensions"], trainable=False, name="words")
        self.dropout = keras.layers.Dropout(config["dropout"], seed=0)
        self.lstm = keras.layers.LSTM(config["units"], return_sequences=True, name="lstm")
        self.config = dict(config)
        self(with_ends([[0], [0]]))

    def encoded(self, tokens: Tensor, last: Tensor, training: bool = False) -> Tensor:
        states = self.lstm(self.dropout(self.words(tokens), training=training))
        return ops.take(ops.reshape(states, (-1, states.shape[-1])), last, axis=0) * self.config["scale"]

    def call(self, inputs: tuple[Tensor, Tensor], training: bool = False) -> Tensor:
        """From 0 to 1, for each row of an even number and the row after it."""
        states = self.encoded(*inputs, training)
        return ops.exp(-ops.sum(ops.abs(states[::2] - states[1::2]), axis=-1))


def tokenised(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    return [tokenizer.encode(text, add_special_tokens=False).ids[:_LONGEST] or [0] for text in texts]


def with_ends(texts: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Rows of tokens, and the place of each row's last one when they are flattened."""
    tokens = padded(texts)
    return tokens, (np.arange(len(tokens)) * tokens.shape[1] + mask(texts).sum(axis=1) - 1).astype(np.int32)


class Siamese:
    def __init__(self, name: str) -> None:
        stored = load_network(name, "train-siamese")
        self._tokenizer, network = Tokenizer.from_str(stored.config["tokenizer"]), SiameseNetwork(stored.config)
        assign_weights(network, stored.weights)
        self._encode = compiled(network.encoded, network)

    def similarities(self, firsts: Sequence[str], seconds: Sequence[str]) -> list[float]:
        """From 0 to 1, for each first text and its second."""
        texts = sorted({*firsts, *seconds})
        states = dict(zip(texts, in_batches(tokenised(self._tokenizer, texts), len, self._states), strict=True))
        return [float(np.exp(-np.abs(states[a] - states[b]).sum())) for a, b in zip(firsts, seconds, strict=True)]

    def _states(self, batch: list[list[int]]) -> list[np.ndarray]:
        return list(ops.convert_to_numpy(self._encode(*with_ends(batch)))[: len(batch)])


siamese = cache(Siamese)
