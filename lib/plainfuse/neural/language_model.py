"""How likely a text is under a GPT-2 model."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from plainfuse.neural.checkpoint import load_checkpoint
from plainfuse.neural.transformer import Gpt2

WINDOW = 256  # a longer text is scored in pieces of this many tokens
_PACK = 384  # attention costs the square of this
Prefix = tuple[int, ...]


class LanguageModel:
    def __init__(self, name: str) -> None:
        checkpoint = load_checkpoint(name, "gpt2")
        self._tokenizer = checkpoint.tokenizer
        self._begin: int = checkpoint.config["bos_token_id"]
        self._network = Gpt2(checkpoint.config, checkpoint.weights)

    def losses(self, texts: Sequence[str]) -> list[list[float]]:
        """Each token's negative log probability. A beginning that texts share is computed once."""
        encoded = [self._tokenizer.encode(text).ids for text in texts]
        windows = [[(self._begin, *ids[at : at + WINDOW]) for at in range(0, len(ids), WINDOW)] for ids in encoded]
        loss: dict[Prefix, float] = {}
        pack: dict[Prefix, None] = {}
        for window in sorted({window for pieces in windows for window in pieces}):
            prefixes = dict.fromkeys(window[:end] for end in range(2, len(window) + 1))
            if pack and len(pack.keys() | prefixes.keys()) > _PACK:
                loss |= self._last_token_losses(list(pack))
                pack = {}
            pack |= prefixes
        if pack:
            loss |= self._last_token_losses(list(pack))
        return [[loss[window[:end]] for window in pieces for end in range(2, len(window) + 1)] for pieces in windows]

    def _last_token_losses(self, prefixes: list[Prefix]) -> dict[Prefix, float]:
        """Run the prefixes' trie as one sequence, in which a token sees only its ancestors."""
        index = {context: at for at, context in enumerate(dict.fromkeys(prefix[:-1] for prefix in prefixes))}
        visible = np.eye(len(index), dtype=np.float32)
        for context, at in index.items():
            if len(context) > 1:
                visible[at] += visible[index[context[:-1]]]
        tokens, positions, after, wanted = (
            np.array(column, dtype=np.int32)
            for column in (
                [context[-1] for context in index],
                [len(context) - 1 for context in index],
                [index[prefix[:-1]] for prefix in prefixes],
                [prefix[-1] for prefix in prefixes],
            )
        )
        losses = self._network.predict_on_batch((tokens, positions, visible, after, wanted))
        return dict(zip(prefixes, losses.tolist(), strict=True))


language_model = cache(LanguageModel)
