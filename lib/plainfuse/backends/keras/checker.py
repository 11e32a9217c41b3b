"""Runs the checker: a cross-encoder that says whether a text is false, has lost something or is broken, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from plainfuse.backends.keras.batching import in_batches, padded
from plainfuse.backends.keras.checkpoint import Checkpoint, Weights, load_checkpoint
from plainfuse.backends.keras.deberta import LONGEST, Deberta
from plainfuse.backends.keras.runtime import compiled, ops
from plainfuse.models.checker_file import load_checker

SIDES = ("text", "source")  # in the order in which they are read: an NLI model then asks if the text implies the source


@dataclass(frozen=True)
class Pair:
    """As the network takes it."""

    tokens: list[int]
    hints: list[int]
    places: list[tuple[str, int, int] | None]  # each token's side and offsets; None for a separator


@dataclass(frozen=True)
class Reading:
    places: list[tuple[str, int, int]]
    logits: NDArray[np.float32]  # for each of those tokens and each kind of fault


def encoded(tokenizer: Tokenizer, source: str, text: str) -> Pair:
    found = tokenizer.encode(text, source)
    sides = found.sequence_ids
    words = [found.tokens[at].lower() for at in range(len(sides))]
    own = [[word for word, its in zip(words, sides, strict=True) if its == side] for side in (0, 1)]
    alone, together = [set(each) for each in own], [set(pairwise(each)) for each in own]
    hints: list[int] = []
    for at, side in enumerate(sides):
        if side is None:
            hints.append(1)
        else:
            in_place = {(words[at - 1], words[at]), (words[at], words[at + 1])} <= together[1 - side]
            hints.append(2 + 3 * side + (words[at] in alone[1 - side]) + in_place)
    places = [None if side is None else (SIDES[side], *span) for side, span in zip(sides, found.offsets, strict=True)]
    return Pair(found.ids, hints, places)


class Checker:
    def __init__(self, checkpoint: Checkpoint, adapter: Weights) -> None:
        self._tokenizer = checkpoint.tokenizer
        network = Deberta(checkpoint.config, checkpoint.weights, adapter)
        self._logits = compiled(lambda tokens, hints: network.call((tokens, hints)), network)

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading | None]:
        """For each source and its text; None if they are too long to read together."""
        asked = {pair: encoded(self._tokenizer, *pair) for pair in pairs}
        asked = {pair: each for pair, each in asked.items() if len(each.tokens) <= LONGEST}
        found = in_batches(list(asked.values()), lambda each: len(each.tokens), self._run)
        return list(map(dict(zip(asked, found, strict=True)).get, pairs))

    def _run(self, batch: list[Pair]) -> list[Reading]:
        logits = self._logits(padded([each.tokens for each in batch]), padded([each.hints for each in batch]))
        return [
            Reading(list(filter(None, each.places)), row[[at for at, place in enumerate(each.places) if place]])
            for each, row in zip(batch, ops.convert_to_numpy(logits), strict=False)
        ]


@cache
def checker(base: str, name: str) -> Checker:
    return Checker(load_checkpoint(base, "deberta-v2"), load_checker(name).weights)
