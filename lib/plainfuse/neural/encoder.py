"""Runs a BERT or RoBERTa model on texts or on pairs of them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from plainfuse.neural.checkpoint import load_checkpoint
from plainfuse.neural.transformer import Bert

_PACK = 192  # tokens run together; attention costs the square of this
States = NDArray[np.float32]


class Encoder:
    def __init__(self, name: str) -> None:
        checkpoint = load_checkpoint(name, "bert", "roberta")
        self.config = checkpoint.config
        self.head = {key: value for key, value in checkpoint.weights.items() if key.startswith("classifier.")}
        self._first_position = self.config["pad_token_id"] + 1 if self.config["model_type"] == "roberta" else 0
        self.tokenizer = checkpoint.tokenizer
        self.tokenizer.enable_truncation(self.config["max_position_embeddings"] - self._first_position)
        body = {key: value for key, value in checkpoint.weights.items() if key.startswith(("embeddings.", "encoder."))}
        self._network = Bert(self.config, body)

    def states(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> list[States]:
        """For each text, the last layer's state at each of its tokens."""
        packs: list[list[Encoding]] = []
        for encoding in self.tokenizer.encode_batch(list(texts)):
            if not packs or sum(map(len, packs[-1])) + len(encoding) > _PACK:
                packs.append([])
            packs[-1].append(encoding)
        return [states for pack in packs for states in self._run(pack)]

    def _run(self, pack: list[Encoding]) -> list[States]:
        lengths = [len(encoding) for encoding in pack]
        owner = np.repeat(np.arange(len(pack)), lengths)
        tokens = np.concatenate([encoding.ids for encoding in pack], dtype=np.int32)
        positions = np.concatenate([np.arange(length) + self._first_position for length in lengths], dtype=np.int32)
        segments = np.concatenate([encoding.type_ids for encoding in pack], dtype=np.int32)
        segments = np.minimum(segments, self.config["type_vocab_size"] - 1)
        visible = (owner[:, None] == owner).astype(np.float32)
        return np.split(self._network.predict_on_batch((tokens, positions, segments, visible)), np.cumsum(lengths)[:-1])


encoder = cache(Encoder)
