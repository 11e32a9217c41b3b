"""Stand-in ratings for the pipeline's own candidates where there are several rewrites, which no public set rates.

A candidate's overall score is what it adds to corpus SARI against the rewrites that did not go in. Its adequacy and
simplicity, which teach the ends of the dial, are that score tilted by how much it drops and how far its grade falls.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import numpy as np

from benchmarks.corpora import TRAINING, Item, asset, turkcorpus
from benchmarks.ratings import Group
from benchmarks.workers import each
from plainfuse.evaluation.sari import Counts, sari_counts
from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.flow import simplify_text, with_rewrites
from plainfuse.pipeline.parents import voting, with_parents
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.rankers import Describing
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.pipeline.shortlist import new_fusions
from plainfuse.ranking.features.cheap import Describer
from plainfuse.ranking.pairs import Rating
from plainfuse.ranking.sampling import best_of_each_decile
from plainfuse.settings import Settings
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.readability import count


def candidates(item: Item, settings: Settings) -> tuple[Passage, list[Candidate]]:
    """The source, the parents, the eight fusions that agree most and four others."""
    passage = with_parents(propose(cut(with_rewrites(item.source, item.rewrites), settings), settings)[0], settings)
    fused = new_fusions(passage, Describing(passage, settings), settings) if voting(passage) else []
    others = random.Random(item.source).sample(fused[8:], min(4, len(fused[8:])))
    return passage, [*(one for one in passage.candidates if not one.stopped), *fused[:8], *others]


def thesis_candidates(item: Item, settings: Settings) -> tuple[Passage, list[Candidate]]:
    """The source, the rewrites, and the fusions that the paper's first round would have had rated."""
    passage = simplify_text(item.source, item.rewrites, settings).passages[0]
    fused = (one for one in passage.candidates if one.ranks and one.origin == "fusion")
    ranked = sorted(fused, key=lambda one: one.ranks["0.50"])
    return passage, [*(one for one in passage.candidates if one.origin != "fusion"), *best_of_each_decile(ranked)]


def sari_slope(items: Sequence[Item]) -> Counts:
    """What one more of each count adds to the corpus SARI of typical outputs, scaled to one sentence."""
    total = np.mean([sari_counts(item.source, item.rewrites[0], item.references) for item in items], axis=0)
    correct, done, should = np.moveaxis(total, -1, 0)
    against = -2 * correct / (done + should) ** 2
    return 100 / correct.size * np.stack([2 / (done + should), against, np.zeros_like(against)], axis=-1)


def judged(item: Item, slope: Counts, settings: Settings) -> Group:
    passage, found = (thesis_candidates if settings.profile == "thesis" else candidates)(item, settings)
    gains = np.array([(slope * sari_counts(item.source, one.text, item.references)).sum() for one in found])
    describe, ratings = Describer(item.source, [], load_ngrams(settings.models.ngrams)), []
    for one, score in zip(found, np.clip(50 + gains - gains.mean(), 0, 100).tolist(), strict=True):
        adequacy = 4.3 - 3 * describe(one.text, one.origin, ["lost_content"])["lost_content"]
        simplicity = (score - 50) / 50 + 0.2 * (count(item.source).grade - count(one.text).grade)
        ratings.append(Rating(one.text, one.origin, adequacy, max(-2, min(2, simplicity)), score))
    return Group("own", passage.source, tuple(ratings), tuple(voting(passage)))


def turkcorpus_groups(data: Path) -> list[Group]:
    items = turkcorpus(data, given=4)[TRAINING][:900]
    fewer = [replace(item, rewrites=item.rewrites[: 1 + number % 2]) for number, item in enumerate(items[:150])]
    settings = Settings(profile="fast", candidates="rewrites,fusion")
    return each(judged, [*fewer, *items[150:]], repeat(sari_slope(items)), repeat(settings))


def thesis_groups(data: Path) -> list[Group]:
    items = asset(data, "valid", given=4)[TRAINING][:300]
    first_round = Settings(profile="thesis", models={"ranker": "ranker-lm"})
    return each(judged, items, repeat(sari_slope(items)), repeat(first_round))
