"""How far a candidate's edits are those that the rewrites made.

Writers who work apart seldom make the same bad edit, so an edit's share of their votes says how good it is.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from plainfuse.text.tokens import ORDERS, ngrams


class Edits(NamedTuple):
    """The n-grams of one order in a candidate."""

    kept: int  # also in the source
    kept_votes: float  # the sum, over those, of the share of rewrites that keep each
    added: int
    added_votes: float  # the same for added n-grams, not counting the first vote for each
    seconded: int  # added by two rewrites or more
    attested: int  # added by any rewrite


class Ballot:
    """The votes of one source's rewrites."""

    def __init__(self, source: Sequence[str], rewrites: Sequence[Sequence[str]]) -> None:
        self.voters = len(rewrites)
        self._source = [set(ngrams(source, order)) for order in ORDERS]
        self._votes = [Counter(gram for words in rewrites for gram in ngrams(words, order)) for order in ORDERS]
        self._wanted = [
            (sum(votes[gram] for gram in had) / max(1, self.voters), len(votes.keys() - had))
            for had, votes in zip(self._source, self._votes, strict=True)
        ]

    def votes(self, word: str) -> int:
        return self._votes[0][(word,)]

    def edits(self, words: Sequence[str]) -> list[Edits]:
        found = []
        for order, had, votes in zip(ORDERS, self._source, self._votes, strict=True):
            grams = set(zip(*(words[shift:] for shift in range(order)), strict=False))
            kept = grams & had
            added = list(map(votes.get, grams - had, repeat(0)))
            attested = len(added) - added.count(0)
            found.append(
                Edits(
                    kept=len(kept),
                    kept_votes=sum(map(votes.get, kept, repeat(0))) / max(1, self.voters),
                    added=len(added),
                    added_votes=(sum(added) - attested) / max(1, self.voters),
                    seconded=attested - added.count(1),
                    attested=attested,
                )
            )
        return found

    def consensus(self, edits: Sequence[Edits]) -> float:
        """SARI against the rewrites, on sets of n-grams, from 0 to 1. With no rewrites it is 0."""
        if not self.voters:
            return 0.0
        total = 0.0
        for made, had, (should_keep, should_add) in zip(edits, self._source, self._wanted, strict=True):
            deleted, should_delete = len(had) - made.kept, len(had) - should_keep
            total += _f1(made.attested, made.added, should_add)
            total += _f1(made.kept_votes, made.kept, should_keep)
            total += _f1(deleted - (should_keep - made.kept_votes), deleted, should_delete)
        return total / (3 * len(ORDERS))


def _f1(correct: float, done: float, wanted: float) -> float:
    return 2 * correct / (done + wanted) if done + wanted > 1e-9 else 0.0
