"""How likely a text is under a GPT-2 model."""

from collections.abc import Sequence
from functools import cache

from plainfuse.backends.keras.batching import in_batches, padded
from plainfuse.backends.keras.checkpoint import load_checkpoint
from plainfuse.backends.keras.gpt2 import Gpt2
from plainfuse.backends.keras.runtime import compiled, ops

WINDOW = 256  # a longer text is scored in pieces of this many tokens
_TRIE = 256  # tokens in a row of a batch; attention costs the square of this
Prefix = tuple[int, ...]


class LanguageModel:
    def __init__(self, name: str) -> None:
        checkpoint = load_checkpoint(name, "gpt2")
        self._tokenizer = checkpoint.tokenizer
        self._begin: int = checkpoint.config["bos_token_id"]
        network = Gpt2(checkpoint.config, checkpoint.weights)
        self._losses = compiled(network.losses, network)

    def losses(self, texts: Sequence[str]) -> list[list[float]]:
        """Each token's negative log probability. A beginning that texts share is computed once."""
        encoded = [self._tokenizer.encode(text).ids for text in texts]
        windows = [[(self._begin, *ids[at : at + WINDOW]) for at in range(0, len(ids), WINDOW)] for ids in encoded]
        tries: list[dict[Prefix, None]] = []
        for window in sorted({window for pieces in windows for window in pieces}):
            prefixes = dict.fromkeys(window[:end] for end in range(2, len(window) + 1))
            if not tries or len(tries[-1].keys() | prefixes.keys()) > _TRIE:
                tries.append({})
            tries[-1] |= prefixes
        found = in_batches([list(trie) for trie in tries], len, self._last_token_losses)
        loss = {prefix: value for each in found for prefix, value in each.items()}
        return [[loss[window[:end]] for window in pieces for end in range(2, len(window) + 1)] for pieces in windows]

    def _last_token_losses(self, tries: list[list[Prefix]]) -> list[dict[Prefix, float]]:
        columns = zip(*map(_columns, tries), strict=True)
        losses = ops.convert_to_numpy(self._losses(*map(padded, columns)))
        return [dict(zip(trie, row.tolist(), strict=False)) for trie, row in zip(tries, losses, strict=False)]


def _columns(prefixes: list[Prefix]) -> tuple[list[int], ...]:
    """A trie as `Gpt2.losses` takes it. Sorted prefixes are in depth-first order."""
    contexts = sorted({prefix[:-1] for prefix in prefixes})
    index = {context: at for at, context in enumerate(contexts)}
    ends = [at + 1 for at in range(len(contexts))]
    for context in reversed(contexts[1:]):
        ends[index[context[:-1]]] = max(ends[index[context[:-1]]], ends[index[context]])
    tokens, positions = [context[-1] for context in contexts], [len(context) - 1 for context in contexts]
    return tokens, positions, ends, [index[prefix[:-1]] for prefix in prefixes], [prefix[-1] for prefix in prefixes]


language_model = cache(LanguageModel)
