"""The public data sets, as laid out in docs/results.md."""

import gzip
import hashlib
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from plainfuse.text.tokens import terms

# Of ASSET's 2,000 validation sentences: those that models learn from, and those that settings are tuned on.
TRAINING, TUNING = slice(0, 1400), slice(1400, 1800)
ALIGNING = slice(0, 1000)  # the part of TRAINING that the aligner learns from


@dataclass(frozen=True)
class Item:
    source: str
    rewrites: tuple[str, ...]  # what goes in
    references: tuple[str, ...]  # what it is scored against


def lines(path: Path) -> list[str]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.strip() for line in content.decode("utf-8-sig").removesuffix("\n").split("\n")]


def asset(data: Path, split: str, given: int = 0, draw: int = 0) -> list[Item]:
    """ASSET with `given` random rewrites of each source. With any given, six of the others are the references."""
    sources = lines(data / "asset" / f"asset.{split}.orig")
    columns = [lines(data / "asset" / f"asset.{split}.simp.{number}") for number in range(10)]
    chance = random.Random(draw)
    items = []
    for source, *rewrites in zip(sources, *columns, strict=True):
        chance.shuffle(rewrites)
        items.append(Item(source, tuple(rewrites[:given]), tuple(rewrites[4:] if given else rewrites)))
    return items


def turkcorpus(data: Path, given: int) -> list[Item]:
    """Its tuning sentences, which are ASSET's validation ones, with `given` rewrites. The others are the references."""
    (original,) = data.glob("turkcorpus/tune.*.orig")
    columns = [lines(file) for file in sorted(data.glob("turkcorpus/tune.*.simp.*"))]
    items = []
    for source, *texts in zip(lines(original), *columns, strict=True):
        shuffled = random.Random(source).sample(texts, len(texts))
        items.append(Item(source, tuple(shuffled[:given]), tuple(shuffled[given:])))
    return items


def letters(text: str) -> str:
    """What is left of a sentence when case, spacing and punctuation, which differ between sets, are gone."""
    return re.sub(r"[^a-z0-9]", "", re.sub(r"-?\b[lr]rb\b-?", "", text.lower()))


def fold(source: str, folds: int = 5) -> int:
    """The same for a source in every set. Only its opening counts, as rating files garble accents further on."""
    return hashlib.sha256(letters(source)[:20].encode()).digest()[0] % folds


def _runs(text: str) -> set[tuple[str, ...]]:
    words = [word for word in terms(text) if word.isalnum() and word not in ("lrb", "rrb")]
    return {tuple(words[at : at + 7]) for at in range(max(1, len(words) - 6))}


@cache
def _evaluation_runs(data: Path) -> set[tuple[str, ...]]:
    files = ["asset/asset.test.orig", "asset/asset.valid.orig", "pwkp/pwkp.test.orig", "pwkp/pwkp.test.simp"]
    return {run for file in files for line in lines(data / file) for run in _runs(line)}


def overlaps_evaluation(data: Path, text: str) -> bool:
    """Whether a text shares seven words in a row with a sentence of ASSET or of PWKP's test set."""
    return not _runs(text).isdisjoint(_evaluation_runs(data))


def detokenised(text: str) -> str:
    """Text of the tokenised sets, as it would be typed."""
    text = re.sub(r"-LRB-|\blrb\b", "(", re.sub(r"-RRB-|\brrb\b", ")", text, flags=re.I), flags=re.I)
    text = re.sub(r"``|''", '"', text).replace("` ", "'").replace("-(-", "(").replace("-)-", ")")
    text = re.sub(r'" ?([^"]*?) ?"', r'"\1"', text)
    text = re.sub(r"([(\[$£]) ", r"\1", text)
    return re.sub(r" ([.,;:!?%)\]]|n't\b|'(?:s|re|ve|ll|d|m)\b)", r"\1", text).strip()
