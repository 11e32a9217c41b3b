"""Trains the built-in writer's adapter on pairs of a sentence and its rewrite."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from plainfuse.backends.keras.batching import padded
from plainfuse.backends.keras.checkpoint import load_checkpoint
from plainfuse.backends.keras.runtime import Tensor, ops
from plainfuse.backends.keras.t5 import PAD, T5, shifted
from plainfuse.backends.keras.training import Progress, shuffled_batches, train
from plainfuse.backends.keras.transformer import fresh_adapter
from plainfuse.errors import InputError
from plainfuse.models.adapter import OPEN, Adapter, Codes
from plainfuse.models.resolver import pretrained_hash

_ADAPTED = (".q.weight", ".v.weight", ".o.weight", ".wi.weight", ".wi_0.weight", ".wi_1.weight", ".wo.weight")
_RANK = 8
_LEARNING_RATE = 1.5e-3  # at its peak
_LONGEST = 128  # tokens; a longer pair costs much and teaches no more
_BATCH = 16
_COMMON = 2_000  # T5 numbers its tokens by frequency, and these are always in the vocabulary
_LEFT_OPEN = 0.4  # how often a control is hidden, so that the writer can also choose for itself


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    codes: Codes


def train_adapter(
    pairs: Sequence[tuple[str, str, Codes]], base: str, epochs: int, start: Adapter | None, progress: Progress
) -> Adapter:
    checkpoint = load_checkpoint(base, "t5")
    if not (examples := list(_examples(pairs, checkpoint.tokenizer))):
        raise InputError(f"no pair has at most {_LONGEST} tokens a side, all of them known to {base}")
    new = Counter(token for each in examples for token in set(each.target) - set(each.source))
    known = {*range(_COMMON), *(start.vocabulary.tolist() if start else ())}
    vocabulary = np.array(sorted(known | {token for token, count in new.items() if count > 1}), dtype=np.int32)
    batches = shuffled_batches(examples, lambda each: len(each.source) + len(each.target), _BATCH, epochs)

    weights = (
        start.weights
        if start
        else {
            "controls": np.zeros((OPEN + 1, checkpoint.config["d_model"]), dtype=np.float32),
            **fresh_adapter(checkpoint.weights, [key for key in checkpoint.weights if key.endswith(_ADAPTED)], _RANK),
        }
    )
    network = T5(checkpoint.config, checkpoint.weights, weights, learning=True)
    train(network, _loss, _LEARNING_RATE, len(batches), lambda at: _arrays(batches[at], vocabulary, at), progress)
    learnt = {key: ops.convert_to_numpy(value) for key, value in network.adapter.items()}
    return Adapter(base, pretrained_hash(base), vocabulary, learnt)


def _examples(pairs: Sequence[tuple[str, str, Codes]], tokenizer: Tokenizer) -> Iterator[Example]:
    unknown = tokenizer.token_to_id("<unk>")
    for *texts, codes in pairs:
        source, target = (tokenizer.encode(text).ids for text in texts)
        if max(len(source), len(target)) <= _LONGEST and unknown not in source + target:
            yield Example(source, target, codes)


def _arrays(batch: Sequence[Example], vocabulary: np.ndarray, seed: int) -> tuple[np.ndarray, ...]:
    """Each target token's place in the batch's vocabulary, where padding is 0, and then the network's input."""
    chance = random.Random(seed)
    sources, targets = padded([each.source for each in batch]), padded([each.target for each in batch])
    codes = padded([[OPEN if chance.random() < _LEFT_OPEN else code for code in each.codes] for each in batch])
    tokens = np.unique(np.concatenate([[PAD], vocabulary, sources.ravel(), targets.ravel()])).astype(np.int32)
    wanted = np.searchsorted(tokens, targets).astype(np.int32)
    return wanted, sources, codes[:, : len(batch[0].codes)], shifted(targets), tokens


def _loss(wanted: Tensor, logits: Tensor) -> Tensor:
    counts = ops.cast(wanted > 0, "float32")
    return ops.sum(counts * ops.sparse_categorical_crossentropy(wanted, logits, from_logits=True)) / ops.sum(counts)
