"""Whole documents: python -m benchmarks.documents DATA [--split tuning | --pages CHANGED.jsonl [--grade G]]

By default, the articles of OneStopEnglish in `fast`. The budget is half of each advanced article's words. Coverage is
the share of the elementary version's distinct content words that an output has.

With --pages, the public-service pages in `best`, to a grade. The changed passages are written out for a reader.
"""

import argparse
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path
from statistics import fmean

from benchmarks.baselines import extracted, lead, substituted, substitution_list
from benchmarks.workers import each, pool
from plainfuse.commands import options
from plainfuse.files.folders import listed, opened
from plainfuse.files.writing import write_json_lines
from plainfuse.pipeline.documents.grading import PROSE, grade_of
from plainfuse.pipeline.flow import simplify_texts
from plainfuse.pipeline.needs import check_models
from plainfuse.pipeline.records import Simplified, Text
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
    settings = Settings(profile="fast", documents=documents)
    return simplify_texts([Text(text, is_document=True, file_format="text")], settings)[0].results[0].simplification


def on_articles(data: Path, split: str) -> None:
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
    row("extraction, then substitution", list(map(extracted, advanced, budgets, repeat(table))))
    row("`--grade 7`", each(simplified, advanced, [{"grade": 7}] * len(advanced)))
    row("`--grade 7 --max-words`", each(simplified, advanced, [{"grade": 7, "max_words": most} for most in budgets]))


def simplified_page(file: Path, settings: Settings) -> Simplified:
    text, format, _, content = opened(file.name, file.read_bytes())
    return simplify_texts([Text(text, is_document=True, file_format=format, file_bytes=content)], settings)[0]


def on_pages(data: Path, changed: Path, settings: Settings) -> None:
    check_models(settings)
    ids, files = zip(*listed(str(data.resolve() / "public-service-pages")), strict=True)
    print("| page | grade before | after | reached | passages | changed |")
    results, prose, rows = [], [], []
    for id, done in zip(ids, pool().map(simplified_page, files, repeat(settings)), strict=True):
        (result,), own = done.results, [one for one in done.sentences if one.kind in PROSE]
        changes = [one for one in done.sentences if one.simplification != one.source]
        grades = f"{result.grade_before:.1f} | {result.grade_after:.1f} | {done.grade_reached}"
        print(f"| {id} | {grades} | {len(own)} | {len(changes)} |", flush=True)
        results.append(result)
        prose += own
        rows += (
            {"id": f"{id}:{one.line}", "source": one.source, "text": one.simplification, "risk": one.risk}
            for one in changes
        )
    write_json_lines(changed, rows)
    before, after = fmean(one.grade_before for one in results), fmean(one.grade_after for one in results)
    print(f"Mean of the pages' grades: {before:.2f} -> {after:.2f}, a fall of {before - after:.2f}")
    before, after = grade_of(one.source for one in prose), grade_of(one.simplification or "" for one in prose)
    print(f"Grade of all their prose: {before:.2f} -> {after:.2f}, a fall of {before - after:.2f}")
    print(f"{len(rows):,} of {len(prose):,} passages changed; they are in {changed}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    parser.add_argument("--pages", type=Path, metavar="CHANGED.jsonl")
    parser.add_argument("--grade", default="8")
    options.add_settings(parser, "profile", "simplicity", "max_risk")
    args = parser.parse_args()
    if args.pages:
        on_pages(args.data, args.pages, options.settings_from(args))
    else:
        on_articles(args.data, args.split)
