"""Runs a BERT or RoBERTa model on texts or on pairs of them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from plainfuse.backends.keras.batching import in_batches, mask, padded
from plainfuse.backends.keras.bert import Bert
from plainfuse.backends.keras.checkpoint import load_checkpoint
from plainfuse.backends.keras.runtime import compiled, ops

States = NDArray[np.float32]


class Encoder:
    def __init__(self, name: str) -> None:
        checkpoint = load_checkpoint(name, "bert", "roberta")
        self.config, self.tokenizer = checkpoint.config, checkpoint.tokenizer
        self.head = {key: checkpoint.weights[key] for key in checkpoint.weights if key.startswith("classifier.")}
        network = Bert(self.config, checkpoint.weights)
        self.tokenizer.enable_truncation(self.config["max_position_embeddings"] - network.first_position)
        self._states = compiled(network.states, network)

    def states(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> list[States]:
        """For each text, the last layer's state at each of its tokens."""
        return in_batches(self.tokenizer.encode_batch(list(texts)), len, self._run)

    def _run(self, batch: list[Encoding]) -> list[States]:
        tokens = [each.ids for each in batch]
        found = self._states(padded(tokens), padded([each.type_ids for each in batch]), mask(tokens))
        return [states[: len(row)] for row, states in zip(tokens, ops.convert_to_numpy(found), strict=False)]


encoder = cache(Encoder)
