"""Rebuild the shipped rankers: python -m benchmarks.rebuild_rankers DATA

Neural features are remembered in the cache folder, so only the first run is slow.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.corpora import fold
from benchmarks.own_candidates import own_groups
from benchmarks.ratings import Group, public_groups
from benchmarks.rebuild_ngrams import SHIPPED
from benchmarks.workers import each
from plainfuse.features.describe import PROFILE_FEATURES, describe, models_behind
from plainfuse.ranking.fit import Matrix, fit
from plainfuse.ranking.pairs import Rating, pairs, with_source
from plainfuse.ranking.ranker import DIALS, Ranker
from plainfuse.settings import Models

PAIRS_PER_SOURCE = 200
NAMES = PROFILE_FEATURES["best"]


@dataclass(frozen=True)
class Example:
    group: Group
    ratings: list[Rating]  # the source first
    features: Matrix  # ratings by NAMES


def example(group: Group) -> Example:
    ratings = with_source(group.source, group.ratings)
    found = describe(group.source, group.rewrites, ratings, NAMES, Models())
    return Example(group, ratings, np.array([[features[name] for name in NAMES] for features in found]))


@cache
def examples(data: Path) -> list[Example]:
    return each(example, [*public_groups(data), *own_groups(data)])


def train(examples: Sequence[Example], profile: str, without_fold: int | None = None) -> Ranker:
    """With `without_fold`, no rating of a source in that fold is seen, in any set."""
    differences, preferences = [], []
    for one in examples:
        if one.group.set == "own" or fold(one.group.source) != without_fold:
            for pair in pairs(one.ratings, PAIRS_PER_SOURCE):
                differences.append(one.features[pair.first] - one.features[pair.second])
                preferences.append(pair.preference)
    names = PROFILE_FEATURES[profile]
    columns = [NAMES.index(name) for name in names]
    ranker = fit(names, np.array(differences)[:, columns], np.array(preferences).reshape(-1, len(DIALS)))
    return ranker.model_copy(update={"models": models_behind(names, Models()), "training": {"pairs": len(differences)}})


if __name__ == "__main__":
    for profile in PROFILE_FEATURES:
        ranker = train(examples(Path(sys.argv[1])), profile)
        (SHIPPED / f"ranker-{profile}.json").write_text(ranker.model_dump_json(indent=1), encoding="utf-8")
        print(f"ranker-{profile}: {ranker.training['pairs']:,} pairs")
