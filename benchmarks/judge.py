"""How well `risk` tells faulty texts from sound ones: python -m benchmarks.judge DATA [PART...] [--split valid]

`twins` sets bold sound rewrites against others with one planted fault. `picks` gives the pipeline two sound ones and
the faulty one. `people` is large models' outputs that people labelled (Wu and Arase 2025).
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import detokenised, lines
from benchmarks.release import FIRST_RELEASE
from benchmarks.release import simplified as by_release
from benchmarks.taught import Rewrite, rewrites
from benchmarks.workers import simplified
from plainfuse.checks.risk import passes
from plainfuse.models.checker_file import Labelled
from plainfuse.pipeline.flow import with_rewrites
from plainfuse.pipeline.needs import for_checking
from plainfuse.pipeline.records import Result, Text
from plainfuse.settings import Settings
from plainfuse.text.tokens import ngrams, terms

LIMITS = (0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.75)


def checked(labelled: Sequence[Labelled], profile: str) -> list[Result]:
    texts = [Text(each.source, checked=each.text) for each in labelled]
    return [done.results[0] for done in simplified(texts, for_checking(Settings(profile=profile)))]


def calibration_error(risks: np.ndarray, faulty: np.ndarray) -> float:
    """The mean gap between risk and the share that is faulty, over ten bands of risk."""
    bands = np.minimum(9, (10 * risks).astype(int))
    return sum(abs((risks - faulty)[bands == band].sum()) for band in range(10)) / len(risks)


def twins(data: Path, split: str) -> None:
    labelled = [each.twin(each.edits) for each in rewrites(data, f"held-out/{split}.jsonl")]
    faulty = np.array([each.fault != "ok" for each in labelled])
    for profile in ("best", "fast"):
        results = checked(labelled, profile)
        risks = np.array([result.risk for result in results])
        caught = [(each, r) for each, r in zip(labelled, results, strict=True) if each.marks and r.status == "failed"]
        print(
            f"{profile}, {len(labelled):,} texts: AUC {roc_auc_score(faulty, risks):.3f}; calibration error "
            f"{calibration_error(risks, faulty):.3f}; {fmean(_is_placed(*pair) for pair in caught):.0%} placed"
        )
        for limit in LIMITS:
            passed = risks <= limit
            print(f"| {limit} | {passed[~faulty].mean():.0%} passed | {1 - passed[faulty].mean():.0%} caught |")


def _is_placed(labelled: Labelled, result: Result) -> bool:
    """Whether a finding of at most 80 characters overlaps the marked words."""
    short = [each for each in result.findings if each.end - each.start <= 80]
    return any(f.side == m.side and f.start < m.end and m.start < f.end for f in short for m in labelled.marks)


def picks(data: Path, split: str) -> None:
    trios = defaultdict(list)
    for each in rewrites(data, f"held-out/{split}.jsonl"):
        trios[each.source].append(each)
    trios = dict(list(trios.items())[:200])
    given = [[each.twin(each.edits).text for each in trio] for trio in trios.values()]
    ours = simplified(list(map(with_rewrites, trios, given)), Settings())
    systems = {"ours": [done.results[0].simplification for done in ours]}
    systems[FIRST_RELEASE] = by_release(FIRST_RELEASE, list(trios), given).outputs
    for name, outputs in systems.items():
        faults = sum(_holds_the_fault(trio, text) for trio, text in zip(trios.values(), outputs, strict=True))
        changed = sum(source != text for source, text in zip(trios, outputs, strict=True))
        print(f"{name}: of {len(trios)} picks, {changed} are changed and {faults} hold the planted fault")


def _holds_the_fault(trio: Sequence[Rewrite], text: str) -> bool:
    """Whether it has most of the runs of three words that only the planted fault gave."""
    (planted,) = (each for each in trio if each.edits)
    faulty = planted.twin(planted.edits).text
    sound = {gram for each in (planted.source, *(each.text for each in trio)) for gram in ngrams(terms(each), 3)}
    telling = ngrams(terms(faulty), 3).keys() - sound
    return text == faulty or len(telling & ngrams(terms(text), 3).keys()) > len(telling) / 2


def people(data: Path, split: str) -> None:
    rows = [json.loads(line) for file in sorted((data / "faults-wu-arase").glob("*.jsonl*")) for line in lines(file)]
    rows = [row for row in rows if row["faulty"] is not None]
    pairs = [Labelled(row["source"], detokenised(row["text"]), "") for row in rows]
    risks = np.array([result.risk for result in checked(pairs, "best")])
    faulty, systems = np.array([row["faulty"] for row in rows]), np.array([row["system"] for row in rows])
    passed = np.array([passes(risk, Settings()) for risk in risks])
    for name, some in (*((name, systems == name) for name in sorted(set(systems))), ("all", systems != "")):
        print(
            f"| {name} | {some.sum():,} | AUC {roc_auc_score(faulty[some], risks[some]):.3f} | "
            f"{passed[some & ~faulty].mean():.0%} passed | {1 - passed[some & faulty].mean():.0%} caught | "
            f"calibration error {calibration_error(risks[some], faulty[some]):.3f} |"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (twins, picks, people)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts), help=", ".join(parts))
    parser.add_argument("--split", choices=("valid", "test"), default="test")
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args.data, args.split)
