"""T5 (Raffel et al. 2020) in `keras.ops`, with a low-rank adapter and control vectors.

A batch has a few sources and several targets for each, so a source is encoded once. A target's control vectors are
added to the decoder's input. Logits are computed only for the tokens in `vocabulary`.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainfuse.neural.runtime import keras, ops
from plainfuse.neural.transformer import Tensor, Transformer

PAD, END = 0, 1  # PAD also starts the decoder
LONGEST = 256  # tokens in a source or a target
_CONTROL_SCALE = 50  # T5's embeddings are this much larger than its matrices, and one learning rate serves both
Weights = Mapping[str, NDArray[np.float32]]
KeysAndValues = tuple[Tensor, Tensor]


class Example(NamedTuple):
    source: tuple[int, ...]
    target: tuple[int, ...]
    codes: tuple[int, int, int]


class T5(Transformer):
    """`call` gives the logits of each token of the targets."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, adapter: Weights, learning: bool = False) -> None:
        """Unless it is `learning`, the adapter is added into the matrices and costs nothing."""
        tables = {"shared.weight", "lm_head.weight"}
        own = {key: value for key, value in weights.items() if key in tables or value.ndim == 1}
        for key, value in weights.items():
            name = key.removesuffix(".weight")
            if key.endswith("relative_attention_bias.weight"):
                if key.startswith("encoder"):
                    own["encoder.bias"] = value[_buckets(config, True)].transpose(2, 0, 1)
                else:
                    own["decoder.bias"] = value[_buckets(config, False)[:, 0]]  # by distance
            elif ".block." in key and value.ndim == 2:
                merged = f"{name}.up" in adapter and not learning
                own[key] = value.T + adapter[f"{name}.down"] @ adapter[f"{name}.up"] if merged else value.T
        super().__init__(config, own)
        self.adapter = {
            key: keras.Variable(value, dtype="float32", trainable=learning, name=key.replace(".", "_"))
            for key, value in adapter.items()
            if learning or key == "controls"
        }

    def call(self, inputs: tuple[Tensor, ...]) -> Tensor:
        sources, owners, controls, written, vocabulary = inputs
        memory, hidden = self.encoded(sources, owners)
        places = ops.arange(ops.shape(written)[1])
        x, _ = self.decoded(written, controls, memory, hidden, [], (places[:, None] - places[None, :])[None])
        return ops.matmul(x, self.head(vocabulary))

    def encoded(self, sources: Tensor, owners: Tensor) -> tuple[list[KeysAndValues], Tensor]:
        """For each target, what each decoder layer sees of its source, and the bias that hides the padding."""
        length = ops.shape(sources)[1]
        hidden = ops.cast(sources == PAD, self.compute_dtype)[:, None, None, :] * -1e9
        bias = hidden + self.w["encoder.bias"][:, :length, :length]
        x = self.embed(sources, "shared")
        for layer in (f"encoder.block.{number}.layer" for number in range(self.config["num_layers"])):
            normed, name = self._scaled(x, f"{layer}.0.layer_norm"), f"{layer}.0.SelfAttention"
            x += self._attended(normed, self._keys_and_values(normed, name), bias, name)
            x += self._fed_forward(x, f"{layer}.1")
        x = self._scaled(x, "encoder.final_layer_norm")
        memory = [self._keys_and_values(x, f"{layer}.1.EncDecAttention") for layer in self._decoder_layers()]
        shared = [(ops.take(keys, owners, axis=0), ops.take(values, owners, axis=0)) for keys, values in memory]
        return shared, ops.take(hidden, owners, axis=0)

    def decoded(
        self, written: Tensor, controls: Tensor, memory: Any, hidden: Tensor, past: Any, distances: Tensor
    ) -> tuple[Tensor, list[KeysAndValues]]:
        """The states after the written tokens, and the keys and values of all tokens so far.

        `distances` says, for each row and written token, how far back each token so far is. Below 0 it is not seen.
        """
        bias = ops.transpose(
            ops.take(self.w["decoder.bias"], ops.clip(distances, 0, LONGEST - 1), axis=0), (0, 3, 1, 2)
        )
        bias += ops.cast(distances < 0, self.compute_dtype)[:, None] * -1e9
        steer = ops.sum(ops.take(self.adapter["controls"], controls, axis=0), axis=1, keepdims=True)
        x = self.embed(written, "shared") + _CONTROL_SCALE * steer
        present = []
        for number, layer in enumerate(self._decoder_layers()):
            normed, name = self._scaled(x, f"{layer}.0.layer_norm"), f"{layer}.0.SelfAttention"
            keys, values = self._keys_and_values(normed, name)
            if past:
                keys, values = (
                    ops.concatenate(pair, axis=2) for pair in zip(past[number], (keys, values), strict=True)
                )
            present.append((keys, values))
            x += self._attended(normed, (keys, values), bias, name)
            normed = self._scaled(x, f"{layer}.1.layer_norm")
            x += self._attended(normed, memory[number], hidden, f"{layer}.1.EncDecAttention")
            x += self._fed_forward(x, f"{layer}.2")
        return self._scaled(x, "decoder.final_layer_norm"), present

    def head(self, vocabulary: Tensor) -> Tensor:
        if self.config.get("tie_word_embeddings", True):
            return ops.transpose(self.embed(vocabulary, "shared")) / math.sqrt(self.config["d_model"])
        return ops.transpose(self.embed(vocabulary, "lm_head"))

    def _decoder_layers(self) -> list[str]:
        depth = self.config.get("num_decoder_layers", self.config["num_layers"])
        return [f"decoder.block.{number}.layer" for number in range(depth)]

    def _projected(self, x: Tensor, name: str) -> Tensor:
        flat = ops.reshape(x, (-1, x.shape[-1]))
        y = ops.matmul(flat, self.w[f"{name}.weight"])
        if f"{name}.up" in self.adapter:
            y += ops.matmul(ops.matmul(flat, self.adapter[f"{name}.down"]), self.adapter[f"{name}.up"])
        return ops.reshape(y, (ops.shape(x)[0], ops.shape(x)[1], y.shape[-1]))

    def _scaled(self, x: Tensor, name: str) -> Tensor:
        scale = ops.rsqrt(ops.mean(ops.square(x), axis=-1, keepdims=True) + self.config["layer_norm_epsilon"])
        return x * scale * self.w[f"{name}.weight"]

    def _by_head(self, x: Tensor) -> Tensor:
        shape = (ops.shape(x)[0], ops.shape(x)[1], self.config["num_heads"], self.config["d_kv"])
        return ops.transpose(ops.reshape(x, shape), (0, 2, 1, 3))

    def _keys_and_values(self, x: Tensor, name: str) -> KeysAndValues:
        return self._by_head(self._projected(x, f"{name}.k")), self._by_head(self._projected(x, f"{name}.v"))

    def _attended(self, x: Tensor, seen: KeysAndValues, bias: Tensor, name: str) -> Tensor:
        scores = ops.einsum("bhqd,bhkd->bhqk", self._by_head(self._projected(x, f"{name}.q")), seen[0])
        mixed = ops.transpose(ops.matmul(ops.softmax(scores + bias), seen[1]), (0, 2, 1, 3))
        width = self.config["num_heads"] * self.config["d_kv"]
        return self._projected(ops.reshape(mixed, (ops.shape(x)[0], ops.shape(x)[1], width)), f"{name}.o")

    def _fed_forward(self, x: Tensor, layer: str) -> Tensor:
        x, name = self._scaled(x, f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
        if f"{name}.wi.weight" in self.w:
            return self._projected(ops.relu(self._projected(x, f"{name}.wi")), f"{name}.wo")
        gate = ops.gelu(self._projected(x, f"{name}.wi_0"), approximate=True)
        return self._projected(gate * self._projected(x, f"{name}.wi_1"), f"{name}.wo")


def _buckets(config: Mapping[str, Any], both_ways: bool) -> NDArray[np.int64]:
    """For each pair of positions, its row of the bias table: one for each short distance, then ever wider bands."""
    offset = np.arange(LONGEST)[None, :] - np.arange(LONGEST)[:, None]
    rows = config["relative_attention_num_buckets"] // (2 if both_ways else 1)
    distance, exact = np.abs(offset) if both_ways else np.maximum(0, -offset), rows // 2
    reach = math.log(config.get("relative_attention_max_distance", 128) / exact)
    band = exact + (np.log(np.maximum(distance, 1) / exact) / reach * (rows - exact) + 1e-9).astype(np.int64)
    return np.where(distance < exact, distance, np.minimum(band, rows - 1)) + (rows * (offset > 0) if both_ways else 0)


def padded(rows: list[Any]) -> NDArray[np.int32]:
    width = max(map(len, rows))
    return np.array([[*row, *[PAD] * (width - len(row))] for row in rows], dtype=np.int32)


def shifted(targets: NDArray[np.int32]) -> NDArray[np.int32]:
    """What the decoder has written before each token of the targets."""
    return np.pad(targets[:, :-1], ((0, 0), (1, 0)), constant_values=PAD)


def batch_arrays(batch: Sequence[Example], vocabulary: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each target token's place in the batch's vocabulary, where padding is 0, and then the network's input."""
    distinct = list(dict.fromkeys(each.source for each in batch))
    sources, targets = padded(distinct), padded([each.target for each in batch])
    owners = np.array([distinct.index(each.source) for each in batch], dtype=np.int32)
    controls = np.array([each.codes for each in batch], dtype=np.int32)
    tokens = np.unique(np.concatenate([[PAD], vocabulary, sources.ravel(), targets.ravel()])).astype(np.int32)
    return np.searchsorted(tokens, targets).astype(np.int32), sources, owners, controls, shifted(targets), tokens
