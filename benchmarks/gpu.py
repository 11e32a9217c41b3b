"""Times each network under JAX, with seeded weights: KERAS_BACKEND=jax PYTHONPATH=lib python -m benchmarks.gpu

It needs jax, keras, tokenizers, safetensors and pydantic, and downloads nothing. The share of the peak counts the
dense layers' multiplications alone.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import product
from types import SimpleNamespace

import jax
import numpy as np

from plainfuse.backends.keras import siamese
from plainfuse.backends.keras.batching import token_budget
from plainfuse.backends.keras.bert import Bert
from plainfuse.backends.keras.character_lm import CharacterNetwork, spelt
from plainfuse.backends.keras.character_lm_training import SIZES
from plainfuse.backends.keras.checkpoint import Checkpoint
from plainfuse.backends.keras.deberta import HINTS, Deberta
from plainfuse.backends.keras.gpt2 import Gpt2
from plainfuse.backends.keras.runtime import compiled, precision
from plainfuse.backends.keras.writer import Writer
from plainfuse.models.adapter import OPEN, Adapter

PEAKS = {"H100": 989, "H200": 989, "A100": 312, "L4": 121, "A10": 125}  # dense bfloat16 teraflops, by the maker
LENGTH, WORDS, CONTROLS = 64, 32_000, 4
chance = np.random.default_rng(0)
Timed = tuple[str, Callable[[], object], int, float]  # a name, one pass, its tokens, and its weights used for each


def seeded(*shape: int) -> np.ndarray:
    return chance.standard_normal(shape, dtype=np.float32) * 0.02


def layers(shapes: dict[str, tuple[int, ...]], pattern: str, count: int, biases: bool = True) -> dict:
    weights = {}
    for number, (part, shape) in product(range(count), shapes.items()):
        name = pattern.format(number) + part
        weights[f"{name}.weight"] = seeded(*shape) + (len(shape) == 1)  # a norm's scale is near 1
        if biases:
            weights[f"{name}.bias"] = seeded(shape[0])
    return weights


def dense_weights(weights: dict, *within: str) -> int:
    return sum(value.size for key, value in weights.items() if value.ndim == 2 and key.startswith(within))


def encoder_weights(width: int, depth: int, suffix: str) -> dict:
    shapes = {f"attention.self.{part}{suffix}": (width, width) for part in ("query", "key", "value")}
    shapes |= {"attention.output.dense": (width, width), "attention.output.LayerNorm": (width,)}
    shapes |= {
        "intermediate.dense": (4 * width, width),
        "output.dense": (width, 4 * width),
        "output.LayerNorm": (width,),
    }
    tables = {f"embeddings.{name}_embeddings": (WORDS, width) for name in ("word", "position", "token_type")}
    return (
        layers(shapes, "encoder.layer.{}.", depth)
        | layers(tables, "", 1, False)
        | layers({"embeddings.LayerNorm": (width,)}, "", 1)
    )


def encoders(tokens: np.ndarray) -> Iterator[Timed]:
    common = {"num_attention_heads": 12, "layer_norm_eps": 1e-7, "hidden_act": "gelu"}
    ones, weights = np.ones_like(tokens), encoder_weights(384, 6, "")
    bert = Bert(
        common | {"model_type": "bert", "hidden_size": 384, "num_hidden_layers": 6, "type_vocab_size": 2}, weights
    )
    states = compiled(bert.states, bert)
    yield "MiniLM-L6", lambda: states(tokens, ones, ones), tokens.size, dense_weights(weights, "encoder.layer")

    weights = encoder_weights(768, 12, "_proj") | layers(
        {"encoder.LayerNorm": (768,), "pooler.dense": (768, 768)}, "", 1
    )
    weights["encoder.rel_embeddings.weight"] = seeded(512, 768)
    adapter = {
        "hints": seeded(HINTS, 768),
        "tokens": seeded(768, 3),
        "tokens.bias": seeded(3),
        "verdict": seeded(768, 1),
    }
    adapter |= {"encoder.layer.4.output.dense.down": seeded(3072, 1), "encoder.layer.4.output.dense.up": seeded(1, 768)}
    sizes = {"hidden_size": 768, "num_hidden_layers": 12, "position_buckets": 256, "max_relative_positions": 512}
    deberta = Deberta(common | sizes, weights, adapter)
    read = compiled(lambda *inputs: deberta.call(inputs), deberta)
    yield "DeBERTa-v3-base", lambda: read(tokens, 2 * ones), tokens.size, dense_weights(weights, "encoder.layer")


def gpt2(tokens: np.ndarray) -> Iterator[Timed]:
    shapes = {"attn.c_attn": (768, 2304), "attn.c_proj": (768, 768), "mlp.c_fc": (768, 3072), "mlp.c_proj": (3072, 768)}
    weights = layers(shapes, "h.{}.", 6, False) | layers({"ln_1": (768,), "ln_2": (768,)}, "h.{}.", 6)
    weights |= layers({"ln_f": (768,)}, "", 1) | {"wte.weight": seeded(50_257, 768), "wpe.weight": seeded(1024, 768)}
    config = {"n_embd": 768, "n_head": 12, "n_layer": 6, "layer_norm_epsilon": 1e-5, "activation_function": "gelu_new"}
    network, places = Gpt2(config, weights), np.tile(np.arange(LENGTH, dtype=np.int32), (len(tokens), 1))
    losses, ends = compiled(network.losses, network), np.full_like(tokens, LENGTH)
    yield (
        "distilgpt2",
        lambda: losses(tokens, places, ends, places, tokens),
        tokens.size,
        dense_weights(weights, "h.", "wte"),
    )


def t5(tokens: np.ndarray) -> Iterator[Timed]:
    def block(side: str, *attentions: str) -> dict:
        shapes = {f"{name}.{part}": (768, 768) for name in attentions for part in "qkvo"}
        shapes |= {f"{at}.layer_norm": (768,) for at in range(len(attentions) + 1)}
        sizes = {"wi_0": (2048, 768), "wi_1": (2048, 768), "wo": (768, 2048)}
        shapes |= {f"{len(attentions)}.DenseReluDense.{name}": size for name, size in sizes.items()}
        once = {"final_layer_norm": (768,), "block.0.layer.0.SelfAttention.relative_attention_bias": (32, 12)}
        return layers(shapes, side + ".block.{}.layer.", 12, False) | layers(once, f"{side}.", 1, False)

    weights = block("encoder", "0.SelfAttention") | block("decoder", "0.SelfAttention", "1.EncDecAttention")
    config = {"d_model": 768, "d_kv": 64, "num_heads": 12, "num_layers": 12, "layer_norm_epsilon": 1e-6}
    config |= {"feed_forward_proj": "gated-gelu", "relative_attention_num_buckets": 32}
    tokenizer = SimpleNamespace(token_to_id=lambda token: 2)
    vocabulary = np.arange(3, 6_000)  # without END, so no row ends early
    adapter = Adapter("", "", vocabulary, {"controls": seeded(OPEN + 1, 768)})
    writer = Writer(Checkpoint(config, weights | {"shared.weight": seeded(WORDS, 768)}, tokenizer), adapter)
    sources = tokens[:, :32].tolist()

    def write() -> list:
        return writer.greedy(sources, [(OPEN,) * 3] * CONTROLS)

    written = sum(len(draft.tokens) - 1 for drafts in write() for draft in drafts)
    yield "flan-t5-base, writing", write, written, dense_weights(weights, "decoder.block")


def papers(tokens: np.ndarray) -> Iterator[Timed]:
    lstm = siamese.SiameseNetwork({"words": WORDS, "dimensions": 192, "units": 128, "dropout": 0.1, "scale": 0.03})
    encode, inputs = compiled(lstm.encoded, lstm), siamese.with_ends(tokens.tolist())
    yield "Siamese LSTM", lambda: encode(*inputs), tokens.size, 4 * 128 * (192 + 128)

    network = CharacterNetwork(SIZES["small"] | {"dropout": 0.1, "vocabulary": list(range(10_000))})
    lines = spelt([list(map(str, row[1:])) for row in tokens])
    rest = np.arange(tokens.size), np.arange(10_000), np.zeros(10_000, np.float32)
    logits = compiled(lambda *inputs: network(inputs).max(axis=-1), network)
    yield "character LM", lambda: logits(*lines, *rest), tokens.size, 256 * 10_000 + 4 * 256 * (375 + 256)


def main(peak: float | None, seconds: float) -> None:
    device = jax.devices()[0].device_kind
    peak = peak or next((value for name, value in PEAKS.items() if name in device), None)
    tokens = chance.integers(3, 6_000, (token_budget() // LENGTH, LENGTH), dtype=np.int32)
    print(f"{device}, {precision()}, batches of {tokens.size:,} tokens")
    print("| network | tokens a second | teraflops | of the peak |")
    for name, run, count, weights in (each for family in (encoders, gpt2, t5, papers) for each in family(tokens)):
        jax.block_until_ready(run())
        started, passes = time.perf_counter(), 0
        while time.perf_counter() - started < seconds:
            jax.block_until_ready(run())
            passes += 1
        rate = passes * count / (time.perf_counter() - started)
        teraflops = 2 * weights * rate / 1e12
        share = f"{teraflops / peak:.1%}" if peak else "give --peak"
        print(f"| {name} | {rate:,.0f} | {teraflops:.3f} | {share} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peak", type=float, help="the device's teraflops, if it is not a known card")
    parser.add_argument("--seconds", type=float, default=3, help="for each network")
    main(**vars(parser.parse_args()))
