"""Rewrites of a sentence by a T5 model and its adapter: one for each control, decoded greedily in one batch."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from plainfuse.neural.checkpoint import load_checkpoint
from plainfuse.neural.runtime import compiled, ops
from plainfuse.neural.t5 import END, LONGEST, PAD, T5, Example, batch_arrays
from plainfuse.neural.transformer import Tensor
from plainfuse.rewriting.adapter import load_adapter
from plainfuse.rewriting.controls import Control, control_of
from plainfuse.rewriting.stand_ins import StandIns

_LONGEST_SOURCE = 160  # tokens
_NOWHERE = 10_000  # a place after every other, so that no token sees it


class Rewriter:
    def __init__(self, base: str, adapter_name: str) -> None:
        checkpoint, adapter = load_checkpoint(base, "t5"), load_adapter(adapter_name)
        self.tokenizer = checkpoint.tokenizer
        self._vocabulary = np.setdiff1d(adapter.vocabulary, [PAD, self.tokenizer.token_to_id("<unk>")])
        self.network = T5(checkpoint.config, checkpoint.weights, adapter.weights)
        self._start, self._step = compiled(self._started), compiled(self._stepped)
        self._score = compiled(self._scored)

    def rewrites(self, source: str, controls: Sequence[Control]) -> list[str]:
        """One for each control. It is empty if it did not come to an end, or if the sentence is very long."""
        stand_ins = StandIns(source, self._can_spell)
        tokens = self.tokenizer.encode(stand_ins.text).ids
        if len(tokens) > _LONGEST_SOURCE:
            return [""] * len(controls)
        ended = (row[:-1] if END in row else [] for row in self.greedy(tokens, controls))
        return [stand_ins.restored(self.tokenizer.decode(row)) for row in ended]

    def losses(self, source: str, texts: Sequence[str]) -> list[list[float]]:
        """Each token's negative log probability, for each text as a rewrite of the source under its own control."""
        tokens = tuple(self.tokenizer.encode(source).ids)
        if len(tokens) > LONGEST:
            return [[] for _ in texts]
        batch = [
            Example(tokens, tuple(self.tokenizer.encode(text).ids[:LONGEST]), control_of(source, text).codes)
            for text in texts
        ]
        wanted, *inputs = batch_arrays(batch, self._vocabulary)
        losses = ops.convert_to_numpy(self._score(wanted, *inputs))
        return [row[real].tolist() for row, real in zip(losses, wanted > 0, strict=True)]

    def _scored(self, wanted: Tensor, *inputs: Tensor) -> Tensor:
        return ops.sparse_categorical_crossentropy(wanted, self.network(inputs), from_logits=True)

    def greedy(self, source: Sequence[int], controls: Sequence[Control], guesses: int = 4) -> list[list[int]]:
        """The likeliest token at each place, up to END.

        A rewrite mostly copies. So each step also feeds a guess of the next few tokens from the source, and keeps
        those that the network would have written. The result is the same in a third of the steps.
        """
        vocabulary = np.union1d(self._vocabulary, source).astype(np.int32)
        codes = np.array([control.codes for control in controls], dtype=np.int32)
        head, *fixed = self._start(np.array([source], dtype=np.int32), np.zeros(len(codes), np.int32), vocabulary)
        past, longest = [each[:, :, :0] for each in fixed[1:]], min(LONGEST, 3 * len(source) // 2 + 10)
        rows = [[PAD] for _ in controls]
        places = np.zeros((len(rows), 0), dtype=np.int32)  # of the cached tokens; a wrong guess's is _NOWHERE
        while unfinished := [at for at, row in enumerate(rows) if END not in row and len(row) < longest]:
            fed = np.array([[row[-1], *_continuation(source, row, guesses)] for row in rows], dtype=np.int32)
            new = np.array([len(row) - 1 + np.arange(guesses + 1) for row in rows], dtype=np.int32)
            distances = new[:, :, None] - np.hstack([places, new])[:, None, :]
            best, *past = self._step(fed, distances, codes, head, *fixed, *past)
            written = vocabulary[ops.convert_to_numpy(best)]
            for at in unfinished:
                kept = 1 + int(np.cumprod(written[at, :-1] == fed[at, 1:]).sum())
                rows[at] += written[at, :kept].tolist()
                new[at, kept:] = _NOWHERE
            places = np.hstack([places, new])
        return [row[1 : row.index(END) + 1] if END in row[:longest] else row[1:longest] for row in rows]

    def _started(self, sources: Tensor, owners: Tensor, vocabulary: Tensor) -> list[Tensor]:
        memory, hidden = self.network.encoded(sources, owners)
        return [self.network.head(vocabulary), hidden, *(part for layer in memory for part in layer)]

    def _stepped(self, fed: Tensor, distances: Tensor, codes: Tensor, head: Tensor, *fixed: Tensor) -> list[Tensor]:
        """The likeliest token after each. `fixed` has the source's padding, its keys and values, and the row's own."""
        hidden, *cached = fixed
        layers = list(zip(cached[::2], cached[1::2], strict=True))
        memory, past = layers[: len(layers) // 2], layers[len(layers) // 2 :]
        x, present = self.network.decoded(fed, codes, memory, hidden, past, distances)
        return [ops.argmax(ops.matmul(x, head), axis=-1), *(part for layer in present for part in layer)]

    def _can_spell(self, word: str) -> bool:
        return self.tokenizer.decode(self.tokenizer.encode(word).ids) == word


def _continuation(source: Sequence[int], written: Sequence[int], count: int) -> list[int]:
    """What follows in the source where it best matches the last three written tokens."""
    before = [PAD] * 3 + list(source)
    ours = ([PAD] * 3 + list(written))[:-4:-1]

    def match(at: int) -> tuple[list[bool], bool]:
        return [a == b for a, b in zip(ours, before[at : at + 3][::-1], strict=True)], source[at] not in written

    start = max(range(len(source)), key=match)
    return [*source[start:], *[END] * count][:count]


rewriter = cache(Rewriter)
