"""Trains the rewriter's adapter on pairs of a sentence and its rewrite."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from tokenizers import Tokenizer

from plainfuse.errors import InputError
from plainfuse.models.resolver import pretrained_hash
from plainfuse.neural.checkpoint import Checkpoint, load_checkpoint
from plainfuse.neural.runtime import ops
from plainfuse.neural.t5 import T5, Example, Weights, batch_arrays
from plainfuse.neural.training import Progress, train
from plainfuse.neural.transformer import Tensor
from plainfuse.rewriting.adapter import Adapter
from plainfuse.rewriting.controls import CODES, control_of

_ADAPTED = (".q.weight", ".v.weight", ".o.weight", ".wi.weight", ".wi_0.weight", ".wi_1.weight", ".wo.weight")
_RANK = 8
_LEARNING_RATE = 1.5e-3  # at its peak
_LONGEST = 96  # tokens; a longer pair costs much and teaches no more
_BATCH = 16  # targets
_TOGETHER = 4  # targets that share one pass over their source
_COMMON = 2_000  # T5 numbers its tokens by frequency, and these are always in the vocabulary


def train_adapter(
    pairs: Sequence[tuple[str, str]], base: str, epochs: int, start: Adapter | None, progress: Progress
) -> Adapter:
    checkpoint = load_checkpoint(base, "t5")
    if not (examples := list(_examples(pairs, checkpoint.tokenizer))):
        raise InputError(f"no pair has at most {_LONGEST} tokens a side, all of them known to {base}")
    new = Counter(token for each in examples for token in set(each.target) - set(each.source))
    known = {*range(_COMMON), *(start.vocabulary.tolist() if start else ())}
    vocabulary = np.array(sorted(known | {token for token, count in new.items() if count > 1}), dtype=np.int32)
    chance = random.Random(0)
    batches = [batch for _ in range(epochs) for batch in _batches(examples, chance)]

    network = T5(checkpoint.config, checkpoint.weights, start.weights if start else _fresh(checkpoint), learning=True)
    train(network, _loss, _LEARNING_RATE, len(batches), lambda at: batch_arrays(batches[at], vocabulary), progress)
    weights = {key: ops.convert_to_numpy(value) for key, value in network.adapter.items()}
    return Adapter(base, pretrained_hash(base), vocabulary, weights)


def _examples(pairs: Sequence[tuple[str, str]], tokenizer: Tokenizer) -> Iterator[Example]:
    unknown = tokenizer.token_to_id("<unk>")
    for pair in pairs:
        source, target = (tuple(tokenizer.encode(text).ids) for text in pair)
        if max(len(source), len(target)) <= _LONGEST and unknown not in source + target:
            yield Example(source, target, control_of(*pair).codes)


def _fresh(checkpoint: Checkpoint) -> Weights:
    """An adapter that changes nothing yet."""
    chance = np.random.default_rng(0)
    weights = {"controls": np.zeros((CODES, checkpoint.config["d_model"]), dtype=np.float32)}
    for key in sorted(key for key in checkpoint.weights if key.endswith(_ADAPTED)):
        name, (outputs, inputs) = key.removesuffix(".weight"), checkpoint.weights[key].shape
        weights[f"{name}.down"] = chance.normal(0, 2 / inputs**0.5, (inputs, _RANK)).astype(np.float32)
        weights[f"{name}.up"] = np.zeros((_RANK, outputs), dtype=np.float32)
    return weights


def _batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """One pass in random order, each batch of like lengths so that little is padding."""
    by_source = defaultdict(list)
    for example in sorted(examples, key=lambda each: len(each.target) + 6 * chance.random()):
        by_source[example.source].append(example)
    groups = [same[at : at + _TOGETHER] for same in by_source.values() for at in range(0, len(same), _TOGETHER)]
    groups.sort(key=lambda group: len(group[0].source) + len(group[-1].target) + 4 * chance.random())
    ordered = [example for group in groups for example in group]
    batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    return chance.sample(batches, len(batches))


def _loss(wanted: Tensor, logits: Tensor) -> Tensor:
    counts = ops.cast(wanted > 0, "float32")
    return ops.sum(counts * ops.sparse_categorical_crossentropy(wanted, logits, from_logits=True)) / ops.sum(counts)
