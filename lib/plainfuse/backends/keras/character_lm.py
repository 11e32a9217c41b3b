"""The language model of Kim et al. (2016): a convolution over each word's characters, highway layers, and LSTMs."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from plainfuse.backends.keras.batching import in_batches, padded, padded_size
from plainfuse.backends.keras.runtime import Tensor, compiled, keras, ops
from plainfuse.backends.keras.training import assign_weights
from plainfuse.models.arrays import load_network
from plainfuse.text.ngram_model import BEGIN, FINISH

UNKNOWN = "<unk>"  # the vocabulary's first word
_LETTERS = 16  # bytes of a word that are read, with a mark at each end
_OPEN, _CLOSE = 256, 257
Line = Sequence[str]


class CharacterNetwork(keras.Model):
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        layers, width, words = keras.layers, sum(config["filters"]), len(config["vocabulary"])
        self.letters = layers.Embedding(_CLOSE + 1, 15, embeddings_initializer="random_normal", name="letters")
        self.filters = [layers.Conv1D(n, at, name=f"filter{at}") for at, n in enumerate(config["filters"], start=1)]
        self.highways = [layers.Dense(2 * width, name=f"highway{at}") for at in range(config["highways"])]
        self.lstms = [
            layers.LSTM(config["units"], return_sequences=True, name=f"lstm{at}") for at in range(config["lstms"])
        ]
        self.dropout = layers.Dropout(config["dropout"], seed=0)
        self.words = layers.Embedding(words, config["units"], name="words")
        self.biases = layers.Embedding(words, 1, embeddings_initializer="zeros", name="biases")
        self((*spelt([["a"]]), *np.zeros((2, 1), np.int32), np.zeros(1, np.float32)))

    def call(self, inputs: tuple[Tensor, ...], training: bool = False) -> Tensor:
        """At these `places` of the flattened lines, the logit of each word `among` the vocabulary, plus its `shift`."""
        spellings, lines, places, among, shift = inputs
        letters = 10 * self.letters(spellings)  # Keras starts them too small to tell words apart
        x = ops.tanh(ops.concatenate([ops.max(each(letters), axis=1) for each in self.filters], axis=-1))
        for highway in self.highways:
            changed, gate = ops.split(highway(x), 2, axis=-1)
            x += ops.sigmoid(gate - 2) * (ops.relu(changed) - x)
        x = ops.take(x, lines, axis=0)
        for lstm in self.lstms:
            x = self.dropout(lstm(x), training=training)
        x = ops.take(ops.reshape(x, (-1, x.shape[-1])), places, axis=0)
        return ops.matmul(x, ops.transpose(self.words(among))) + (self.biases(among)[:, 0] + shift)


def spelt(lines: Sequence[Line]) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct word's bytes, and the lines, after BEGIN, as padded rows of indices into those."""
    index = {word: at for at, word in enumerate(dict.fromkeys([BEGIN, *(word for line in lines for word in line)]))}
    spellings = np.zeros((padded_size(len(index)), _LETTERS), dtype=np.int32)
    for word, at in index.items():
        letters = [_OPEN, *word.encode(errors="replace")[: _LETTERS - 2], _CLOSE]
        spellings[at, : len(letters)] = letters
    return spellings, padded([[0, *(index[word] for word in line)] for line in lines])


class CharacterModel:
    def __init__(self, name: str) -> None:
        stored = load_network(name, "train-lm")
        self.index = {word: at for at, word in enumerate(stored.config["vocabulary"])}
        self._network = CharacterNetwork(stored.config)
        assign_weights(self._network, stored.weights)
        self._score = compiled(self._scored, self._network)

    def losses(self, lines: Sequence[Line]) -> list[list[float]]:
        """The negative log probability of each word of a sentence, and of its end."""
        distinct = sorted(set(map(tuple, lines)))
        found = dict(zip(distinct, in_batches(distinct, lambda line: len(line) + 1, self._losses), strict=True))
        return [found[tuple(line)] for line in lines]

    def _losses(self, lines: Sequence[Line]) -> list[list[float]]:
        """The softmax is most of the cost, so it is taken once for a beginning that lines share."""
        spellings, rows = spelt(lines)
        beginnings: dict[tuple[int, str], int] = {}  # by the one before it and its last word
        places: list[int] = []
        after, wanted = [], []
        for number, line in enumerate(lines):
            beginning = -1
            for at, (last, word) in enumerate(zip((BEGIN, *line), (*line, FINISH), strict=True)):
                beginning = beginnings.setdefault((beginning, last), len(beginnings))
                if beginning == len(places):
                    places.append(number * rows.shape[1] + at)
                after.append(beginning)
                wanted.append(self.index.get(word, 0))
        columns = (padded([column])[0] for column in (places, after, wanted))
        losses = ops.convert_to_numpy(self._score(spellings, rows, *columns))[: len(wanted)]
        return [part.tolist() for part in np.split(losses, np.cumsum([len(line) + 1 for line in lines])[:-1])]

    def _scored(self, spellings: Tensor, rows: Tensor, places: Tensor, after: Tensor, wanted: Tensor) -> Tensor:
        size = len(self.index)
        logits = self._network((spellings, rows, places, ops.arange(size), ops.zeros((size,))))
        totals = ops.logsumexp(logits, axis=-1)
        return ops.take(totals, after) - ops.take(ops.reshape(logits, (-1,)), after * size + wanted)


character_model = cache(CharacterModel)
