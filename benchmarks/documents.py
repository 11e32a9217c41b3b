"""Whole articles of OneStopEnglish, in `fast`: python -m benchmarks.documents DATA [--split tuning]

The budget is half of each advanced article's words. Coverage is the share of the elementary version's distinct
content words that an output has.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from plainfuse.pipeline.document import simplify_document

from benchmarks.baselines import extracted, lead, substituted, substitution_list
from benchmarks.workers import each
from plainfuse.pipeline.records import Work
from plainfuse.settings import Settings
from plainfuse.text.lexicon import is_content
from plainfuse.text.readability import count
from plainfuse.text.tokens import terms

# In these, one level is a different story.
MISMATCHED = ("Royal Baby", "WNL Arctic Ramadan", "WNL The millenials", "WNL Tributes", "WNL Use of e-cig")


def articles(data: Path, split: str) -> list[tuple[str, str]]:
    """Every tenth article is for tuning, and every third of the others is the test."""
    found = []
    for file in sorted((data / "onestopenglish/Adv-Txt").glob("*-adv.txt")):
        if (name := file.name.removesuffix("-adv.txt")) not in MISMATCHED:
            elementary = data / f"onestopenglish/Ele-Txt/{name}-ele.txt"
            found.append((file.read_text("utf-8-sig"), elementary.read_text("utf-8-sig")))
    return found[::10] if split == "tuning" else [pair for at, pair in enumerate(found) if at % 10][::3]


def simplified(text: str, documents: dict[str, int]) -> str:
    return simplify_document(Work(text), Settings(profile="fast", documents=documents)).results[0].simplification


def main(data: Path, split: str) -> None:
    advanced, elementary = zip(*articles(data, split), strict=True)
    budgets, table = [count(text).words // 2 for text in advanced], substitution_list(data)

    def row(label: str, outputs: Sequence[str]) -> None:
        counts = list(map(count, outputs))
        wanted = [set(filter(is_content, terms(text))) for text in elementary]
        coverage = fmean(
            len(words & set(terms(text))) / len(words) for words, text in zip(wanted, outputs, strict=True)
        )
        within = sum(own.words <= budget for own, budget in zip(counts, budgets, strict=True))
        figures = f"{fmean(c.grade for c in counts):.1f} | {fmean(c.words for c in counts):.0f} | {coverage:.0%}"
        print(f"| {label} | {figures} | {within} of {len(outputs)} |", flush=True)

    print("| text | grade | words | coverage | within the budget |")
    row("advanced", advanced)
    row("elementary", elementary)
    row("substitution list", [substituted(text, table) for text in advanced])
    row("lead section", list(map(lead, advanced, budgets)))
    row(
        "extraction, then substitution",
        [extracted(text, budget, table) for text, budget in zip(advanced, budgets, strict=True)],
    )
    row("`--grade 7`", each(simplified, advanced, [{"grade": 7}] * len(advanced)))
    row("`--grade 7 --max-words`", each(simplified, advanced, [{"grade": 7, "max_words": most} for most in budgets]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    args = parser.parse_args()
    main(args.data, args.split)
