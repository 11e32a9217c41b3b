"""The fusion paper's study on public data: python -m benchmarks.thesis DATA [PART...]"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd

from benchmarks.corpora import asset, fold
from benchmarks.quality import scored
from benchmarks.rebuild_rankers import Example, fitted, rated, shipped_own_weights, thesis_ranker
from benchmarks.rebuild_thesis import split_corpus
from benchmarks.workers import simplified
from plainfuse.commands.cli import main as command
from plainfuse.evaluation.bootstrap import estimate, resampled
from plainfuse.evaluation.by_ratings import CHOICES, SCALES, rated_counts, rated_means
from plainfuse.pipeline.flow import with_rewrites
from plainfuse.ranking.features.describe import PROFILE_FEATURES
from plainfuse.ranking.pairs import pairs, utility
from plainfuse.ranking.ranker import DIALS, Ranker, load_ranker
from plainfuse.ranking.sampling import best_of_each_decile
from plainfuse.ranking.study import Pairs, correlations, unseen_accuracy
from plainfuse.settings import Models, Settings
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.tokens import terms

NAMES = PROFILE_FEATURES["thesis"]
FOLDS = range(5)
STRUCTURAL = "ratings-structural"  # the one set on the paper's scales


def models(data: Path, scratch: Path) -> None:
    from plainfuse.backends.keras.character_lm import character_model
    from plainfuse.backends.keras.encoder import encoder
    from plainfuse.backends.keras.siamese import siamese

    test = pd.read_csv(data / "sick/SICK_test_annotated.txt", sep="\t")
    firsts, seconds = list(test["sentence_A"]), list(test["sentence_B"])
    texts = sorted({*firsts, *seconds})
    means = (states.mean(axis=0) for states in encoder(Models().similarity).states(texts))
    unit = {text: mean / np.linalg.norm(mean) for text, mean in zip(texts, means, strict=True)}
    for name, found in (
        ("Siamese LSTM", siamese("siamese").similarities(firsts, seconds)),
        ("MiniLM", [unit[a] @ unit[b] for a, b in zip(firsts, seconds, strict=True)]),
    ):
        print(f"Pearson's r on SICK test, {name}: {np.corrcoef(found, test['relatedness_score'])[0, 1]:.3f}")

    network, (seen, held_out) = character_model("character-lm"), split_corpus(data)

    def in_vocabulary(text: str) -> list[str]:
        return [word if word in network.index else "unknownword" for word in terms(text)]

    (scratch / "seen.txt").write_text("\n".join(" ".join(in_vocabulary(text)) for text in seen), encoding="utf-8")
    unpruned = ["--min-count", "1", "--max-ngrams", "10000000"]
    command(["train-ngrams", "--input", f"{scratch}/seen.txt", "--output", f"{scratch}/trigram", *unpruned])
    for name, losses in (
        ("character model", network.losses(list(map(terms, held_out)))),
        ("unpruned trigram", map(load_ngrams(f"{scratch}/trigram").losses, map(in_vocabulary, held_out))),
    ):
        perplexity = np.exp(np.concatenate(list(losses)).mean())
        print(f"Perplexity on {len(held_out):,} held-out sentences, {name}: {perplexity:.1f}")


def profile(data: Path, scratch: Path) -> None:
    """Most public ratings are of ASSET's test sentences, so each is ranked by a ranker that saw no rating of it."""
    rankers = [thesis_ranker(data, shipped_own_weights(), number) for number in FOLDS]
    for name in ("simpeval_past", STRUCTURAL):
        right = [is_right for one in _of_set(data, name) for is_right in _ordered(one, rankers[fold(one.group.source)])]
        print(f"Pairwise accuracy on {name}: {fmean(right):.3f}")
    items = sorted(asset(data, "test", given=4), key=lambda item: fold(item.source))
    for merge in ("paper", "alignment"):
        found = []
        for number, ranker in enumerate(rankers):
            (file := scratch / f"{number}.json").write_text(ranker.model_dump_json())
            settings = Settings(
                profile="thesis", simplicity=DIALS, fusion={"merge": merge}, models={"ranker": str(file)}
            )
            texts = [with_rewrites(item.source, item.rewrites) for item in items if fold(item.source) == number]
            found += [done.results for done in simplified(texts, settings)]
        for level in zip(*found, strict=True):
            origins = Counter(result.origin for result in level)
            shares = (f"{origin} {origins[origin] / len(level):.0%}" for origin in ("source", "rewrite", "fusion"))
            sari = scored(items, [result.simplification for result in level]).sari
            print(f"fusion.merge={merge} at {level[0].simplicity}:", *shares, f"SARI {sari:.2f}")


def _ordered(one: Example, ranker: Ranker) -> list[bool]:
    """For each pair of its texts whose ratings differ, whether the ranker agrees, at simplicity 0.5."""
    weights = ranker.at(0.5)
    scores = one.matrix(list(weights)) @ np.array(list(weights.values()))
    ours = {rating.text: score for rating, score in zip(one.ratings, scores, strict=True)}
    theirs = {r.text: utility(r, 0.5) if r.overall is None else r.overall for r in one.group.ratings}
    return [
        (theirs[a] - theirs[b]) * (ours[a] - ours[b]) > 0 for a, b in combinations(theirs, 2) if theirs[a] != theirs[b]
    ]


def features(data: Path, scratch: Path) -> None:
    """As `train-ranker --ablation --correlations` does, without the pairs with the source, as in the paper."""
    found = _of_set(data, STRUCTURAL)
    chosen = _pairs(found)
    whole = unseen_accuracy(chosen)[2]
    matrix, ratings = np.vstack([one.matrix(NAMES)[1:] for one in found]), [r for one in found for r in one.ratings[1:]]
    table = correlations(NAMES, matrix, ratings)
    print(f"Accuracy at 0.5 with every feature: {whole:.3f}\n| feature | without it | {' | '.join(table.columns)} |")
    for name in NAMES[:5]:
        figures = " | ".join(f"{r:+.2f}" for r in table.loc[name])
        print(f"| `{name}` | {unseen_accuracy(chosen, without=name)[2] - whole:+.3f} | {figures} |")


def trade_off(data: Path, scratch: Path) -> None:
    """As `evaluate --ratings` does. The ranker picks among each source's rated outputs, having seen none of them."""
    found = _of_set(data, STRUCTURAL)
    rankers = [fitted([one for one in found if fold(one.group.source) != number], NAMES) for number in FOLDS]
    print("| simplicity | ranker | oracle | worst | the oracle's lead in adequacy | in simplicity |")
    for dial in DIALS:
        picks = [one.ratings[_ranked(one, rankers[fold(one.group.source)], dial)[0]].text for one in found]
        counts = [
            rated_counts(one.group.source, text, one.ratings, dial) for one, text in zip(found, picks, strict=True)
        ]
        means = rated_means(resampled([one.group.source for one in found], counts))
        cells = ["{:.2f}, {:+.2f}".format(*(means[c][s][0] for s in SCALES)) for c in CHOICES if c != "rewrites_oracle"]
        leads = (estimate(means["oracle"][scale] - means["output"][scale]) for scale in SCALES)
        cells += [f"{lead.value:+.2f} ({lead.low:+.2f} to {lead.high:+.2f})" for lead in leads]
        print(f"| {dial} | {' | '.join(cells)} |")


def rounds(data: Path, scratch: Path) -> None:
    """Each round has ten outputs of each of ten more sources rated. The mean of five folds and ten draws."""
    print("| ratings | sampling | language model alone | round 1 | round 2 | round 3 |")
    for name in ("simpeval_past", STRUCTURAL):
        for sampling in ("deciles", "random"):
            curves = [_curve(_of_set(data, name), number, seed, sampling) for number in FOLDS for seed in range(10)]
            print(f"| {name} | {sampling} |", " | ".join(f"{share:.3f}" for share in np.mean(curves, axis=0)), "|")


def _curve(found: Sequence[Example], held: int, seed: int, sampling: str) -> list[float]:
    chance, unseen = random.Random(seed), _pairs([one for one in found if fold(one.group.source) == held])
    pool = chance.sample([one for one in found if fold(one.group.source) != held], 30)
    rankers, known = [load_ranker("ranker-lm")], []
    for start in (0, 10, 20):
        for one in pool[start : start + 10]:
            order = [at for at in _ranked(one, rankers[-1], 0.5) if at]
            sample = best_of_each_decile(order) if sampling == "deciles" else chance.sample(order, min(10, len(order)))
            asked = [0, *sample]  # the source first
            ratings, described = [one.ratings[at] for at in asked], [one.features[at] for at in asked]
            known.append(replace(one, ratings=ratings, features=described))
        rankers.append(fitted(known, NAMES))
    wanted = unseen.preferences[:, 2]
    scores = (unseen.differences @ [ranker.at(0.5).get(name, 0) for name in NAMES] for ranker in rankers)
    return [fmean((lead * wanted > 0)[wanted != 0]) for lead in scores]


def _of_set(data: Path, name: str) -> list[Example]:
    return [one for one in rated(data, "thesis") if one.group.set == name]


def _ranked(one: Example, ranker: Ranker, dial: float) -> list[int]:
    weights = ranker.at(dial)
    return np.argsort(-one.matrix(list(weights)) @ list(weights.values()), kind="stable").tolist()


def _pairs(found: Sequence[Example]) -> Pairs:
    rows = []
    for one in found:
        matrix = one.matrix(NAMES)
        for pair in pairs(one.ratings, 1_000):
            if pair.first:  # 0 is the source
                rows.append((matrix[pair.first] - matrix[pair.second], pair.preference, fold(one.group.source)))
    return Pairs(NAMES, *map(np.array, zip(*rows, strict=True)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (models, profile, features, trade_off, rounds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts), help=", ".join(parts))
    args = parser.parse_args()
    for part in args.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](args.data, Path(folder))
