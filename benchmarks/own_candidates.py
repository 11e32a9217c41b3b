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
from plainfuse.features.cheap import Describer
from plainfuse.features.ngram_model import load_ngrams
from plainfuse.pipeline.parents import family
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.records import Candidate, Work
from plainfuse.pipeline.shortlist import fusions
from plainfuse.ranking.pairs import Rating
from plainfuse.settings import Settings
from plainfuse.text.readability import count


def candidates(item: Item, with_grammar: bool) -> list[Candidate]:
    """The source, the rewrites, the four fusions that agree most with them, and three others; or the grammar's."""
    settings = Settings() if with_grammar else Settings(candidates="rewrites,fusion")
    kin = family(propose(Work(item.source, item.rewrites), settings).passages[0].candidates, settings)
    parents = [each for each in kin.proposed if each.origin != "fusion"]
    if not item.rewrites:
        return [parents[0], *random.Random(item.source).sample(parents[1:], min(8, len(parents[1:])))]
    fused = fusions(kin, Describer(item.source, kin.voters, load_ngrams(settings.models.ngrams)), settings)
    return [*parents, *fused[:4], *random.Random(item.source).sample(fused[4:], min(3, len(fused[4:])))]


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


def judged(item: Item, slope: Counts, with_grammar: bool) -> Group:
    proposed = candidates(item, with_grammar)
    found, given = [(each.text, each.origin) for each in proposed], {each.text: each.features for each in proposed}
    gains = np.array([(slope * sari_counts(item.source, text, item.references)).sum() for text, _ in found])
    overall = np.clip(50 + gains - gains.mean(), 0, 100)
    describe = Describer(item.source, [], load_ngrams(Settings().models.ngrams))
    ratings = []
    for (text, origin), score in zip(found, overall.tolist(), strict=True):
        adequacy = 4.3 - 3 * describe(text, origin, ["lost_content"])["lost_content"]
        simplicity = (score - 50) / 50 + 0.2 * (count(item.source).grade - count(text).grade)
        ratings.append(Rating(text, origin, adequacy, max(-2, min(2, simplicity)), score, given[text]))
    chance = random.Random(item.source)
    text, origin = chance.choice(found[1:] or found)
    if item.rewrites and (broken := damaged(text, chance)) not in dict(found):
        ratings.append(Rating(broken, "rewrite" if origin == "source" else origin, 1.5, -1.5, float(overall.min())))
    return Group("own", item.source, tuple(ratings), tuple(text for text, origin in found if origin == "rewrite"))


def own_groups(data: Path) -> list[Group]:
    """Four rewrites of each training sentence; one or two of some; and none of those that the grammar has not seen."""
    items = asset(data, "valid", given=4)[TRAINING]
    fewer = [replace(item, rewrites=item.rewrites[: 1 + number % 2]) for number, item in enumerate(items[:400])]
    bare = [replace(item, rewrites=()) for item in items[AFTER_GRAMMAR]]
    slope = repeat(sari_slope(items))
    return [
        *each(judged, [*items[GRAMMAR], *fewer], slope, repeat(False)),
        *each(judged, [*items[AFTER_GRAMMAR], *bare], slope, repeat(True)),
    ]
