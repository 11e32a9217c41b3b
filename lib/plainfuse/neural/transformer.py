"""GPT-2 and BERT in `keras.ops`, on packed input.

Packed input is one flat run of tokens, each with its position, and a matrix that says which tokens each may see.
So there is no padding, and texts that begin alike can share their beginning.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainfuse.neural.runtime import keras, ops

Tensor = Any


class Transformer(keras.Model):
    """Weights under their Hugging Face names, and the operations that all the architectures use."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[np.float32]]) -> None:
        super().__init__()
        self.config = dict(config)
        self.w = {
            key: keras.Variable(value, dtype="float32", trainable=False, name=key.replace(".", "_"))
            for key, value in weights.items()
        }
        self.built = True
        self.jit_compile = False  # every call has another length, and XLA would compile each

    def dense(self, x: Tensor, name: str) -> Tensor:
        return ops.matmul(x, self.w[f"{name}.weight"]) + self.w[f"{name}.bias"]

    def norm(self, x: Tensor, name: str, epsilon: float) -> Tensor:
        centred = x - ops.mean(x, axis=-1, keepdims=True)
        scale = ops.rsqrt(ops.mean(ops.square(centred), axis=-1, keepdims=True) + epsilon)
        return centred * scale * self.w[f"{name}.weight"] + self.w[f"{name}.bias"]

    def embed(self, indices: Tensor, name: str) -> Tensor:
        return ops.take(self.w[f"{name}.weight"], indices, axis=0)


def attend(query: Tensor, key: Tensor, value: Tensor, visible: Tensor, heads: int) -> Tensor:
    width = query.shape[-1]
    query, key, value = (
        ops.transpose(ops.reshape(part, (-1, heads, width // heads)), (1, 0, 2)) for part in (query, key, value)
    )
    scores = ops.matmul(query, ops.transpose(key, (0, 2, 1))) / math.sqrt(width // heads)
    mixed = ops.matmul(ops.softmax(scores + (visible - 1) * 1e9), value)
    return ops.reshape(ops.transpose(mixed, (1, 0, 2)), (-1, width))


class Gpt2(Transformer):
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[np.float32]]) -> None:
        used = {key: value for key, value in weights.items() if not key.endswith((".attn.bias", "masked_bias"))}
        super().__init__(config, {**used, "vocabulary": np.ascontiguousarray(weights["wte.weight"].T)})

    def call(self, inputs: tuple[Tensor, ...]) -> Tensor:
        """The loss of each `wanted` token as the one that follows the token at index `after`."""
        tokens, positions, visible, after, wanted = inputs
        epsilon = self.config["layer_norm_epsilon"]
        x = self.embed(tokens, "wte") + self.embed(positions, "wpe")
        for layer in (f"h.{number}" for number in range(self.config["n_layer"])):
            mixed = self.dense(self.norm(x, f"{layer}.ln_1", epsilon), f"{layer}.attn.c_attn")
            query, key, value = ops.split(mixed, 3, axis=-1)
            x += self.dense(attend(query, key, value, visible, self.config["n_head"]), f"{layer}.attn.c_proj")
            wide = self.dense(self.norm(x, f"{layer}.ln_2", epsilon), f"{layer}.mlp.c_fc")
            x += self.dense(ops.gelu(wide, approximate=True), f"{layer}.mlp.c_proj")
        x = self.norm(x, "ln_f", epsilon)
        totals = ops.logsumexp(ops.matmul(x, self.w["vocabulary"]), axis=-1)
        return ops.take(totals, after) - ops.sum(ops.take(x, after, axis=0) * self.embed(wanted, "wte"), axis=-1)


class Bert(Transformer):
    """BERT and RoBERTa."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[np.float32]]) -> None:
        # PyTorch stores a dense layer's matrix as outputs by inputs.
        super().__init__(config, {k: v if k.startswith("embeddings.") else v.T for k, v in weights.items()})

    def call(self, inputs: tuple[Tensor, ...]) -> Tensor:
        """The last layer's state at each token."""
        tokens, positions, segments, visible = inputs
        epsilon = self.config["layer_norm_eps"]
        x = self.embed(tokens, "embeddings.word_embeddings") + self.embed(positions, "embeddings.position_embeddings")
        x = self.norm(x + self.embed(segments, "embeddings.token_type_embeddings"), "embeddings.LayerNorm", epsilon)
        for layer in (f"encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])):
            query, key, value = (self.dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
            mixed = attend(query, key, value, visible, self.config["num_attention_heads"])
            x += self.dense(mixed, f"{layer}.attention.output.dense")
            x = self.norm(x, f"{layer}.attention.output.LayerNorm", epsilon)
            wide = ops.gelu(self.dense(x, f"{layer}.intermediate.dense"), approximate=False)
            x = self.norm(x + self.dense(wide, f"{layer}.output.dense"), f"{layer}.output.LayerNorm", epsilon)
        return x
