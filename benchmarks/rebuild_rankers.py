"""Rebuild the shipped rankers: python -m benchmarks.rebuild_rankers DATA [PROFILE...]

A ranker's general weights learn from people's ratings. Its weights for each crowd are a share of those, plus
weights of the cheap features that learn from the pipeline's own candidates. The neural models' answers are
remembered in the cache folder, so only the first run is slow.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.corpora import fold
from benchmarks.own_candidates import own_groups, thesis_groups
from benchmarks.ratings import Group, public_groups
from benchmarks.rebuild_ngrams import SHIPPED
from benchmarks.workers import each
from plainfuse.ranking.features.describe import PROFILE_FEATURES, describe, models_behind
from plainfuse.ranking.fit import Matrix, fit
from plainfuse.ranking.pairs import Rating, pairs, with_source
from plainfuse.ranking.ranker import DIALS, Crowd, Ranker, Weights, load_ranker
from plainfuse.settings import Models

PAIRS_PER_SOURCE = 200
SHARE_OF_RATINGS: dict[Crowd, float] = {"rewrites": 0.1, "model": 0.2, "grammar": 0.2}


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


@cache
def rated(data: Path, profile: str) -> list[Example]:
    if profile == "fast":
        return rated(data, "best")  # which has its features
    groups = public_groups(data)
    return each(example, groups, [profile] * len(groups))


def fitted(examples: Sequence[Example], profile: str) -> Ranker:
    """A set counts by the square root of its pairs, so that the largest does not drown the others."""
    names, differences, preferences, sets = PROFILE_FEATURES[profile], [], [], []
    for one in examples:
        features = one.matrix(names)
        for pair in pairs(one.ratings, PAIRS_PER_SOURCE):
            differences.append(features[pair.first] - features[pair.second])
            preferences.append(pair.preference)
            sets.append(one.group.set)
    sizes = Counter(sets)
    shares = np.array([[sizes[name] ** -0.5] for name in sets])
    ranker = fit(names, np.array(differences), np.array(preferences).reshape(-1, len(DIALS)) * shares)
    return ranker.model_copy(update={"training": {"pairs": len(differences)}})


@cache
def own_weights(data: Path, profile: str) -> dict[Crowd, Weights]:
    if profile == "best":
        return own_weights(data, "fast")
    if profile == "thesis":
        groups = thesis_groups(data)
        return {"rewrites": fitted(each(example, groups, [profile] * len(groups)), profile).weights}
    found = {}
    for crowd in SHARE_OF_RATINGS:
        groups = own_groups(data, crowd)
        found[crowd] = fitted(each(example, groups, ["fast"] * len(groups)), "fast").weights
    return found


def shipped_own_weights(profile: str) -> dict[Crowd, Weights]:
    """What `own_weights` gave when the rankers were built. It does not depend on any rating."""
    ranker = load_ranker("ranker-thesis" if profile == "thesis" else "ranker-fast")
    return {crowd: _plus(table, ranker.weights, -SHARE_OF_RATINGS[crowd]) for crowd, table in ranker.by_crowd.items()}


def train(data: Path, own: dict[Crowd, Weights], profile: str, without_fold: int | None = None) -> Ranker:
    """With `without_fold`, no rating of a source in that fold is seen, in any set."""
    general = fitted([one for one in rated(data, profile) if fold(one.group.source) != without_fold], profile)
    by_crowd = {crowd: _plus(table, general.weights, SHARE_OF_RATINGS[crowd]) for crowd, table in own.items()}
    return general.model_copy(update={"by_crowd": by_crowd, "models": models_behind(list(general.weights), Models())})


def _plus(own: Weights, general: Weights, share: float) -> Weights:
    return {name: tuple((np.array(own.get(name, 0)) + share * np.array(row)).round(6)) for name, row in general.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name in sys.argv[2:] or PROFILE_FEATURES:
        text = train(folder, own_weights(folder, name), name).model_dump_json(indent=1)
        (SHIPPED / f"ranker-{name}.json").write_text(text, encoding="utf-8")
