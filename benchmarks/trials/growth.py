"""Processor time in `fast`, with no Spark, as a sentence, its rewrites and their number grow to their limits.

Time grows as a power of the size, which is 1 for linear growth. No text is used twice, as parses are remembered.
"""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.corpora import Item, asset
from plainfuse.pipeline.flow import simplify_text
from plainfuse.settings import Settings
from plainfuse.text.sentences import sentences

FAST = Settings(profile="fast")
LIMITS = FAST.limits
STEPS = (8, 4, 2, 1)  # each size is its limit divided by one of these
Case = tuple[str, list[str]]  # a source and its rewrites


def single_sentences(data: Path) -> Iterator[Item]:
    """Each with ten people's rewrites, as its references."""
    items = [each for each in asset(data, "valid") if len(sentences(each.source)) == 1 and each.source.endswith(".")]
    return iter(random.Random(0).sample(items, len(items)))


def filling(items: Iterator[Item], characters: int) -> list[Item]:
    """As many as fit, with five characters for each joint."""
    found: list[Item] = []
    for each in items:
        if len(each.source) + 5 <= characters:
            found.append(each)
            characters -= len(each.source) + 5
        elif found:
            return found
    raise ValueError("the sentences have run out")


def long_sentence(items: Iterator[Item], characters: int) -> Case:
    clauses = (each.source.removesuffix(".") for each in filling(items, characters))
    return ", and ".join(clauses) + ".", []


def rewritten(items: Iterator[Item], characters: int, count: int) -> Case:
    """A paragraph. Each rewrite has one person's wording for each of its sentences."""
    paragraph, chance = filling(items, characters), random.Random(0)
    rewrites = [" ".join(chance.choice(each.references) for each in paragraph) for _ in range(count)]
    return " ".join(each.source for each in paragraph), rewrites


def nearly_equal(items: Iterator[Item], characters: int) -> Case:
    """A paragraph. Each rewrite changes just one of its sentences."""
    paragraph = filling(items, characters)
    sources, rewrites = [each.source for each in paragraph], []
    for number in range(LIMITS.rewrites):
        writer, at = divmod(number, len(paragraph))
        rewrites.append(" ".join([*sources[:at], paragraph[at].references[writer % 10], *sources[at + 1 :]]))
    return " ".join(sources), rewrites


def seconds_each(cases: Sequence[Case]) -> float:
    started = time.process_time()
    for source, rewrites in cases:
        simplify_text(source, rewrites, FAST)
    return (time.process_time() - started) / len(cases)


def report(what: str, cases_at: Callable[[int], list[Case]], size_of: Callable[[Case], int]) -> None:
    points = []
    for cases in map(cases_at, STEPS):
        points.append((sum(map(size_of, cases)) / len(cases), seconds_each(cases)))
    (small, quick), (large, slow) = points[0], points[-1]
    figures = "; ".join(f"{size:,.0f}: {seconds:.2f} s" for size, seconds in points)
    print(f"{what}. {figures}. The power is {math.log(slow / quick, large / small):.2f}.", flush=True)


def main(data: Path, scratch: Path) -> None:
    items, longest, most = single_sentences(data), LIMITS.fused_characters, LIMITS.rewrites
    seconds_each([long_sentence(items, 2_000), rewritten(items, 3_000, 4)])  # loads the models and word tables

    def characters(case: Case) -> int:
        return len(case[0])

    report(
        "A sentence with no rewrites, by its characters",
        lambda step: [long_sentence(items, LIMITS.sentence_characters // step) for _ in range(4 * step)],
        characters,
    )
    report(
        "A text with 4 rewrites, by its characters",
        lambda step: [rewritten(items, longest // step, 4) for _ in range(step)],
        characters,
    )
    report(
        f"A text with {most} nearly equal rewrites, by its characters",
        lambda step: [nearly_equal(items, longest // step)],
        characters,
    )
    report(
        "A text of up to 1,000 characters, by its rewrites",
        lambda step: [rewritten(items, 1_000, most // step) for _ in range(4)],
        lambda case: len(case[1]),
    )
    print(f"At both limits, with {most} unlike rewrites: {seconds_each([rewritten(items, longest, most)]):.2f} s.")
