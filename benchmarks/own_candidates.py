"""Stand-in ratings for the pipeline's own candidates, which no public set rates.

A candidate's overall score is what it adds to corpus SARI against the rewrites that did not go in. Its adequacy and
simplicity, which teach the ends of the dial, are that score tilted by how much it drops and how far its grade falls.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import numpy as np

from benchmarks.corpora import AFTER_GRAMMAR, GRAMMAR, TRAINING, Item, asset
from benchmarks.ratings import Group
from benchmarks.workers import each
from plainfuse.evaluation.sari import Counts, sari_counts
from plainfuse.pipeline.flow import simplify_text
from plainfuse.pipeline.parents import Family, family
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.records import Candidate, Work
from plainfuse.pipeline.shortlist import fusions
from plainfuse.ranking.features.cheap import Describer
from plainfuse.ranking.pairs import Rating
from plainfuse.ranking.ranker import Crowd
from plainfuse.ranking.sampling import best_of_each_decile
from plainfuse.settings import Settings
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.readability import count
from plainfuse.text.sentences import sentences


def candidates(item: Item, settings: Settings) -> tuple[Family, list[Candidate]]:
    """The source, and what the guards pass of the parents, the eight fusions that agree most and four others."""
    kin = family(propose(Work(item.source, item.rewrites), settings).passages[0].candidates, settings)
    describe = Describer(item.source, kin.voters, load_ngrams(settings.models.ngrams))
    fused = fusions(kin, describe, settings) if kin.voters else []
    found = [*kin.proposed[1:], *fused[:8], *random.Random(item.source).sample(fused[8:], min(4, len(fused[8:])))]
    kin.parse_together(one.text for one in found)
    return kin, [kin.proposed[0], *(one for one in found if not kin.guarded(one, settings).stopped)]


def thesis_candidates(item: Item, settings: Settings) -> tuple[Family, list[Candidate]]:
    """The source, the rewrites, and the fusions that the paper's first round would have had rated."""
    kin = family(propose(Work(item.source, item.rewrites), settings).passages[0].candidates, settings)
    judged = simplify_text(item.source, item.rewrites, settings).passages[0].candidates
    ranked = sorted((one for one in judged if one.ranks and one.origin == "fusion"), key=lambda one: one.ranks["0.50"])
    return kin, [*kin.proposed, *best_of_each_decile(ranked)]


def damaged(text: str, chance: random.Random) -> str:
    """The text with one of the faults that seams and careless writers make."""
    words = text.rstrip(".").split()
    at = chance.randrange(1, max(2, len(words) - 2))
    swapped = [*words[:at], *reversed(words[at : at + 2]), *words[at + 2 :]]
    repeated = [*words[: at + 2], *words[max(1, at - 1) :]]
    moved = [*words[:1], *words[at + 1 :], *words[1 : at + 1]]
    cut_off = words[: max(2, len(words) // 3)]
    return " ".join(chance.choice([swapped, repeated, moved, cut_off])) + "."


def sari_slope(items: Sequence[Item]) -> Counts:
    """What one more of each count adds to the corpus SARI of typical outputs, scaled to one sentence."""
    total = np.mean([sari_counts(item.source, item.rewrites[0], item.references) for item in items], axis=0)
    correct, done, should = np.moveaxis(total, -1, 0)
    against = -2 * correct / (done + should) ** 2
    return 100 / correct.size * np.stack([2 / (done + should), against, np.zeros_like(against)], axis=-1)


def judged(item: Item, slope: Counts, settings: Settings) -> Group:
    kin, proposed = (thesis_candidates if settings.profile == "thesis" else candidates)(item, settings)
    found, given = [(each.text, each.origin) for each in proposed], {each.text: each.features for each in proposed}
    gains = np.array([(slope * sari_counts(item.source, text, item.references)).sum() for text, _ in found])
    overall = np.clip(50 + gains - gains.mean(), 0, 100)
    describe = Describer(item.source, [], load_ngrams(Settings().models.ngrams))
    ratings = []
    for (text, origin), score in zip(found, overall.tolist(), strict=True):
        adequacy = 4.3 - 3 * describe(text, origin, ["lost_content"])["lost_content"]
        simplicity = (score - 50) / 50 + 0.2 * (count(item.source).grade - count(text).grade)
        ratings.append(Rating(text, origin, adequacy, max(-2, min(2, simplicity)), score, given[text]))
    return Group(kin.crowd, item.source, tuple(ratings), tuple(kin.voters))


def with_damage(group: Group) -> Group:
    """One candidate beside a damaged copy. Beside all the others, its faults would be blamed on its good edits."""
    chance = random.Random(group.source)
    whole = chance.choice(group.ratings)
    origin = "rewrite" if whole.origin == "source" else whole.origin
    broken = Rating(damaged(whole.text, chance), origin, 1.5, -1.5, (whole.overall or 0) - 5)
    return replace(group, ratings=(whole, broken))


def own_groups(data: Path, crowd: Crowd) -> list[Group]:
    """The grammar and the rewriter propose only for sentences that they did not learn from."""
    items = asset(data, "valid", given=4)[TRAINING]
    slope, with_grammar = repeat(sari_slope(items)), repeat(Settings(profile="fast"))
    if crowd == "rewrites":
        fewer = [replace(item, rewrites=item.rewrites[: 1 + number % 2]) for number, item in enumerate(items[:300])]
        without = repeat(Settings(profile="fast", candidates="rewrites,fusion"))
        groups = each(judged, [*fewer, *items[GRAMMAR][300:]], slope, without)
        groups += each(judged, items[AFTER_GRAMMAR], slope, with_grammar)
    else:
        bare = [item for item in asset(data, "valid")[AFTER_GRAMMAR] if len(sentences(item.source)) == 1]
        slope = repeat(sari_slope([replace(item, rewrites=item.references) for item in bare]))
        groups = each(judged, bare, slope, repeat(Settings()) if crowd == "model" else with_grammar)
    groups = [group for group in groups if group.set == crowd]
    return [*groups, *(with_damage(group) for group in groups[::8] if group.rewrites)]


def thesis_groups(data: Path) -> list[Group]:
    items = asset(data, "valid", given=4)[TRAINING][:300]
    first_round = Settings(profile="thesis", models={"ranker": "ranker-lm"})
    return each(judged, items, repeat(sari_slope(items)), repeat(first_round))
