"""The features that need no parser and no neural model. A function marked `@feature` is one.

A stored ranker refers to features by name, so a feature's meaning never changes: a new meaning takes a new name.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from plainfuse.ranking.features.wording import Wording
from plainfuse.text import plainness
from plainfuse.text.agreement import Ballot, Edits
from plainfuse.text.ngram_model import NgramModel
from plainfuse.text.tokens import terms

_PASSIVE = re.compile(r"\b(?:is|are|was|were|be|been|being) (?:not |\w+ly )?\w{2,}(?:ed|en)\b")


@dataclass(frozen=True)
class Change:
    """A candidate beside its source."""

    before: Wording
    after: Wording
    origin: str
    ballot: Ballot
    given: Mapping[str, float]  # what its proposer says of it

    @cached_property
    def edits(self) -> list[Edits]:
        return self.ballot.edits(self.after.terms)

    @cached_property
    def size(self) -> int:
        """What counts are divided by. The constant keeps one word of a very short source from weighing too much."""
        return len(self.before.terms) + 5

    @cached_property
    def lost(self) -> list[str]:
        return [word for word in self.before.content if word not in self.after.content]

    @cached_property
    def new(self) -> list[str]:
        return [word for word in self.after.content if word not in self.before.content]


class Describer:
    """Gives features to the candidates of one source."""

    def __init__(self, source: str, rewrites: Sequence[str], model: NgramModel) -> None:
        self._source = Wording(source, model)
        self._ballot = Ballot(self._source.terms, [terms(rewrite) for rewrite in rewrites])

    def consensus(self, words: Sequence[str]) -> float:
        return self._ballot.consensus(self._ballot.edits(words))

    def __call__(
        self, text: str, origin: str, names: Iterable[str], given: Mapping[str, float] | None = None
    ) -> dict[str, float]:
        change = Change(self._source, Wording(text, self._source.model), origin, self._ballot, given or {})
        return {name: round(float(FEATURES[name](change)), 6) for name in names}


FEATURES: dict[str, Callable[[Change], float]] = {}


def feature(function: Callable[[Change], float]) -> Callable[[Change], float]:
    FEATURES[function.__name__] = function
    return function


# The paper's (Schwarzer 2018, section 3.5).


@feature
def trigram_loss(change: Change) -> float:
    return sum(change.after.losses) / len(change.after.losses)


@feature
def tfidf_distance(change: Change) -> float:
    return 1 - sum(weight * change.before.tfidf.get(word, 0.0) for word, weight in change.after.tfidf.items())


@feature
def compression(change: Change) -> float:
    return len(change.after.terms) / max(1, len(change.before.terms))


@feature
def is_source(change: Change) -> float:
    return change.origin == "source"


@feature
def is_fusion(change: Change) -> float:
    return change.origin == "fusion"


@feature
def is_grammar(change: Change) -> float:
    return change.origin == "grammar"


# Agreement with the rewrites: all 0 where there are none.


@feature
def consensus(change: Change) -> float:
    return change.ballot.consensus(change.edits)


@feature
def kept_word_votes(change: Change) -> float:
    return change.edits[0].kept_votes / change.size


@feature
def kept_phrase_votes(change: Change) -> float:
    return sum(edits.kept_votes for edits in change.edits[1:]) / change.size


@feature
def kept_against_votes(change: Change) -> float:
    """Source wording that is kept although rewrites dropped it."""
    return bool(change.ballot.voters) * sum(edits.kept - edits.kept_votes for edits in change.edits) / change.size


@feature
def added_word_votes(change: Change) -> float:
    return change.edits[0].added_votes / change.size


@feature
def added_phrase_votes(change: Change) -> float:
    return sum(edits.added_votes for edits in change.edits[1:]) / change.size


@feature
def added_seconded(change: Change) -> float:
    return sum(edits.seconded for edits in change.edits) / change.size


@feature
def added_by_one(change: Change) -> float:
    return sum(edits.attested - edits.seconded for edits in change.edits) / change.size


@feature
def lone_content(change: Change) -> float:
    """New content words that no second writer chose."""
    return sum(change.ballot.votes(word) == 1 for word in change.new) / change.size


# What was kept, lost and added.


@feature
def kept_phrases(change: Change) -> float:
    return sum(edits.kept for edits in change.edits[1:]) / change.size


@feature
def added_phrases(change: Change) -> float:
    return sum(edits.added for edits in change.edits[1:]) / change.size


@feature
def lost_content(change: Change) -> float:
    return len(change.lost) / max(1, len(change.before.content))


@feature
def net_loss_squared(change: Change) -> float:
    """Content lost and not replaced. Squared, as losing a little is simplifying and losing a lot is not."""
    return (max(0, len(change.lost) - len(change.new)) / max(1, len(change.before.content))) ** 2


@feature
def lost_names_and_numbers(change: Change) -> float:
    return len(change.before.names_and_numbers.intersection(change.lost)) / change.size


@feature
def new_content(change: Change) -> float:
    return len(change.new) / change.size


@feature
def repeated_content(change: Change) -> float:
    extra_uses = (uses - max(1, change.before.content[word]) for word, uses in change.after.content.items())
    return sum(max(0, extra) for extra in extra_uses) / change.size


@feature
def near_copy(change: Change) -> float:
    """Close to 1 where hardly anything changed."""
    changed = change.edits[1].added + len(change.before.terms) - 1 - change.edits[1].kept
    return math.exp(-max(0, changed) / 4)


# How hard it is to read.


@feature
def lost_rarity(change: Change) -> float:
    names = change.before.names_and_numbers
    return sum(change.before.rarity.get(word, 0.0) for word in change.lost if word not in names) / change.size


@feature
def new_rarity(change: Change) -> float:
    return sum(change.after.rarity.get(word, 0.0) for word in change.new) / change.size


@feature
def syllables_per_word(change: Change) -> float:
    return change.after.counts.syllables / max(1, change.after.counts.words)


@feature
def sentence_length(change: Change) -> float:
    return math.log1p(len(change.after.terms) / len(change.after.sentences))


@feature
def longest_sentence(change: Change) -> float:
    return min(60, max(map(len, change.after.sentences)))


@feature
def splits(change: Change) -> float:
    return min(2, len(change.after.sentences) - len(change.before.sentences))


@feature
def clause_marks(change: Change) -> float:
    return sum(term in ",;:(" for term in change.after.terms) / change.size


@feature
def hard_words(change: Change) -> float:
    return len(plainness.hard_words(change.after.text)) / change.size


@feature
def passives(change: Change) -> float:
    return len(_PASSIVE.findall(change.after.text)) / change.size


@feature
def long_sentence_words(change: Change) -> float:
    """The words and marks past the fifteenth of each sentence."""
    return sum(max(0, len(sentence) - 15) for sentence in change.after.sentences) / change.size


@feature
def grade(change: Change) -> float:
    return max(4.0, min(20.0, change.after.counts.grade))


# Whether it reads as English.


@feature
def fragments(change: Change) -> float:
    return sum(len(sentence) < 5 for sentence in change.after.sentences)


@feature
def odd_joins(change: Change) -> float:
    return sum(max(0.0, surprise - 1) for surprise in change.after.surprises) / change.size


@feature
def unseen_joins(change: Change) -> float:
    """Pairs of words that stand side by side in neither the source nor the trigram model's corpus."""
    new = set(pairwise(change.after.terms)) - set(pairwise(change.before.terms))
    return math.log1p(sum(" ".join(pair) not in change.after.model.discounted for pair in new))


@feature
def oddest_join(change: Change) -> float:
    return max(change.after.surprises)


@feature
def familiar_joins(change: Change) -> float:
    return -sum(change.after.surprises) / len(change.after.surprises)


# How many rules of each kind the grammar used, and the sum of their probabilities: 0 for any other proposer.


def _given(name: str) -> Callable[[Change], float]:
    return lambda change: change.given.get(name, 0.0)


FEATURES |= {
    name: _given(name) for kind in ("delete", "split", "substitute") for name in (f"{kind}_rules", f"{kind}_confidence")
}
