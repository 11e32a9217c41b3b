"""Stand-in ratings for the pipeline's own candidates, which no public set rates.

A candidate's overall score is what it adds to corpus SARI against the rewrites that did not go in. Its adequacy and
simplicity, which teach the ends of the dial, are that score tilted by how much it drops and how far its grade falls.
"""

import random
from collections.abc import Sequence

import numpy as np

from benchmarks.corpora import Item
from plainfuse.evaluation.sari import Counts, sari_counts
from plainfuse.features.cheap import Describer
from plainfuse.features.ngram_model import load_ngrams
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.records import Candidate, Work
from plainfuse.pipeline.shortlist import fusions
from plainfuse.settings import Settings
from plainfuse.text.parser import parse


def candidates(item: Item) -> list[Candidate]:
    """The source, the rewrites, the four fusions that agree most with them, and three others."""
    settings = Settings()
    parents = propose(Work(item.source, item.rewrites), settings).passages[0].candidates
    texts = [parent.text for parent in parents]
    describe = Describer(item.source, texts[1:], load_ngrams(settings.models.ngrams))
    fused = fusions(parents, dict(zip(texts, parse(texts), strict=True)), describe, settings)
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
