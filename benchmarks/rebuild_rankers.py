"""Rebuild a shipped ranker: python -m benchmarks.rebuild_rankers DATA plain|thesis

`ranker-plain` learns gain from the readings and rewrites in training/. `ranker-thesis` learns from people's ratings.
For sentences that come with rewrites, each adds weights that learn from the pipeline's own candidates.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np

from benchmarks.corpora import fold
from benchmarks.own_candidates import thesis_groups, turkcorpus_groups
from benchmarks.ratings import Group, public_groups
from benchmarks.rebuild_ngrams import SHIPPED
from benchmarks.taught import readings, rewrites
from benchmarks.workers import each
from plainfuse.ranking.features.describe import PROFILE_FEATURES, describe, models_behind
from plainfuse.ranking.fit import Matrix, fit
from plainfuse.ranking.pairs import Rating, pairs, with_source
from plainfuse.ranking.ranker import DIALS, Ranker, Weights, load_ranker
from plainfuse.settings import Models

PAIRS_PER_SOURCE = 200
SHARE_OF_RATINGS = 0.1  # of the thesis ranker's general weights, where there are rewrites
SHARE_OF_GAIN = 0.5
# Each gain as ratings of adequacy and simplicity. A bold change costs more adequacy, so that the low end of the dial
# prefers mild edits.
RATINGS = {0: (4.7, 0), 1: (4.9, 0.6), 2: (4.3, 2)}
# What makes a text easy, or lose content, and which way it may count. Nothing here says where a text came from.
GAIN_FEATURES = {
    **dict.fromkeys(("is_source", "near_copy"), 0),
    **dict.fromkeys(("lost_rarity", "new_content", "splits"), 1),
    **dict.fromkeys(("net_loss_squared", "lost_names_and_numbers", "repeated_content", "fragments", "odd_joins"), -1),
    **dict.fromkeys(("new_rarity", "syllables_per_word", "hard_words", "passives", "clause_marks", "grade"), -1),
    **dict.fromkeys(("sentence_length", "longest_sentence", "long_sentence_words"), -1),
}


@dataclass(frozen=True)
class Example:
    group: Group
    ratings: list[Rating]  # the source first
    features: list[dict[str, float]]  # of each

    def matrix(self, names: Sequence[str]) -> Matrix:
        return np.array([[features[name] for name in names] for features in self.features])


def example(group: Group, profile: str) -> Example:
    ratings = with_source(group.source, group.ratings)
    return Example(group, ratings, describe(group.source, group.rewrites, ratings, PROFILE_FEATURES[profile], Models()))


def fitted(examples: Sequence[Example], names: Sequence[str], signs: dict[str, int] | None = None) -> Ranker:
    """A set counts by the square root of its pairs, so that the largest does not drown the others."""
    differences, preferences, sets = [], [], []
    for one in examples:
        features = one.matrix(names)
        for pair in pairs(one.ratings, PAIRS_PER_SOURCE):
            differences.append(features[pair.first] - features[pair.second])
            preferences.append(pair.preference)
            sets.append(one.group.set)
    sizes = Counter(sets)
    shares = np.array([[sizes[name] ** -0.5] for name in sets])
    ranker = fit(names, np.array(differences), np.array(preferences).reshape(-1, len(DIALS)) * shares, signs)
    return ranker.model_copy(update={"training": {"pairs": len(differences)}})


def gain_groups(data: Path) -> list[Group]:
    """Sound texts by the gain that was read in them; and rewrites beside a twin that lost something."""
    groups = []
    for name in ("people", "small-writer", "pipeline-*"):
        read = defaultdict(dict)
        for one in (one for one in readings(data, f"readings/{name}.jsonl") if one.labelled.fault == "ok"):
            read[one.labelled.source][one.labelled.text] = Rating(one.labelled.text, "rewrite", *RATINGS[one.gain])
        groups += (Group(name, source, tuple(ratings.values())) for source, ratings in read.items())
    for one in rewrites(data, "rewrites/free-1.jsonl"):
        gain, losses = 1 if one.style == "light" else 2, [edit for edit in one.edits if edit["fault"] == "lost"]
        sound = Rating(one.text, "rewrite", *RATINGS[gain])
        shorter = (replace(sound, text=one.twin([edit]).text, adequacy=RATINGS[gain][0] - 0.6) for edit in losses[:1])
        groups.append(Group("written", one.source, (sound, *shorter)))
    return groups


def plain_ranker(gain: Ranker, own: Ranker, share: float = SHARE_OF_GAIN) -> Ranker:
    """At 0 it knows only the source, which therefore always wins."""

    def table(weights: Weights) -> Weights:
        return {name: (float(name == "is_source"), *row[1:]) for name, row in weights.items()}

    general = {name: gain.weights.get(name, (0.0,) * len(DIALS)) for name in own.weights}
    by_voters = {"rewrites": table(_plus(own.weights, general, share))}
    return Ranker(
        weights=table(general),
        by_crowd=by_voters,
        models=models_behind(list(general), Models()),
        training=gain.training,
    )


def plain_parts(data: Path) -> tuple[Ranker, Ranker]:
    gain = fitted(each(example, gain_groups(data), repeat("fast")), list(GAIN_FEATURES), GAIN_FEATURES)
    names = [name for name in PROFILE_FEATURES["fast"] if not name.endswith(("_rules", "_confidence", "is_grammar"))]
    return gain, fitted(each(example, turkcorpus_groups(data), repeat("fast")), names)


@cache
def rated(data: Path, profile: str = "thesis") -> list[Example]:
    return each(example, public_groups(data), repeat(profile))


def shipped_own_weights() -> Weights:
    """What the thesis ranker learnt from its own candidates. It does not depend on any rating."""
    ranker = load_ranker("ranker-thesis")
    return _plus(ranker.by_voters["rewrites"], ranker.weights, -SHARE_OF_RATINGS)


def thesis_ranker(data: Path, own: Weights, without_fold: int | None = None) -> Ranker:
    """With `without_fold`, no rating of a source in that fold is seen, in any set."""
    general = fitted([one for one in rated(data) if fold(one.group.source) != without_fold], PROFILE_FEATURES["thesis"])
    by_voters = {"rewrites": _plus(own, general.weights, SHARE_OF_RATINGS)}
    return general.model_copy(update={"by_voters": by_voters, "models": models_behind(list(general.weights), Models())})


def _plus(own: Weights, general: Weights, share: float) -> Weights:
    return {name: tuple((np.array(own.get(name, 0)) + share * np.array(row)).round(6)) for name, row in general.items()}


if __name__ == "__main__":
    folder, name = Path(sys.argv[1]), sys.argv[2]
    if name == "thesis":
        own = fitted(each(example, thesis_groups(folder), repeat("thesis")), PROFILE_FEATURES["thesis"])
        ranker = thesis_ranker(folder, own.weights)
    elif name == "plain":
        ranker = plain_ranker(*plain_parts(folder))
    else:
        sys.exit(__doc__)
    (SHIPPED / f"ranker-{name}.json").write_text(ranker.model_dump_json(indent=1), encoding="utf-8")
