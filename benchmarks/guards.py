"""What each guard catches, and its false alarms: python -m benchmarks.guards DATA [--split tuning] [--show]"""

import argparse
import json
from collections import Counter
from pathlib import Path

from plainfuse.checks.rules.case import Case, Reason

from benchmarks.corpora import fold, letters, lines
from benchmarks.ratings import mean_ratings, rating_tables
from benchmarks.workers import each
from plainfuse.checks.rules import objections
from plainfuse.checks.rules.junk import junk
from plainfuse.ranking.features.neural import neural_features
from plainfuse.settings import Settings
from plainfuse.text.parser import parse

Pair = tuple[str, str]
FAITHFUL = 0.9  # mean adequacy and fluency, each from 0 to 1


def verdict(pair: Pair) -> list[Reason]:
    """Every guard's objection, not just the first."""
    settings, (source, text) = Settings(), parse(pair)
    reasons = [*filter(None, [junk(source, text)]), *objections(Case(source, text, settings))]
    chance = neural_features(source.text, [text.text], ["entailment"], settings.models)[0]["entailment"]
    return reasons + ([Reason("entailment", f"{chance:.2f}")] if chance < settings.guards.entailment else [])


def rated_faithful(data: Path, split: str) -> list[Pair]:
    """Rewrites that people rated faithful and fluent. One fold of the sources is for tuning, and four for the test."""
    found = {}
    for _, table in rating_tables(data):
        if "fluency" in table:
            for row in mean_ratings(table).query(f"adequacy >= {FAITHFUL} and fluency >= {FAITHFUL}").itertuples():
                if row.text != row.source and (fold(row.source) == 0) == (split == "tuning"):
                    found[letters(row.source), letters(row.text)] = (row.source, row.text)
    return list(found.values())


def main(data: Path, split: str, show: bool) -> None:
    written = [json.loads(line) for line in lines(Path(__file__).parent / "data" / f"corruptions-{split}.jsonl")]
    sets = {
        "corruptions": [(row["source"], row["corrupt"]) for row in written],
        "their faithful twins": [(row["source"], row["faithful"]) for row in written],
        "rated faithful": rated_faithful(data, split),
    }
    verdicts = {name: each(verdict, pairs) for name, pairs in sets.items()}
    codes = {name: [{reason.code for reason in reasons} for reasons in found] for name, found in verdicts.items()}
    tallies = [Counter(code for one in found for code in one) for found in codes.values()]
    print("| guard |", " | ".join(f"{name} ({len(pairs)})" for name, pairs in sets.items()), "|")
    for code in sorted(set().union(*tallies)):
        print(f"| `{code}` |", " | ".join(str(tally[code]) for tally in tallies), "|")
    for profile, ignored in (("fast", {"entailment"}), ("best", set())):
        shares = (sum(bool(one - ignored) for one in found) / len(found) for found in codes.values())
        print(f"| any, in `{profile}` |", " | ".join(f"{share:.1%}" for share in shares), "|")
    for domain in sorted({row["domain"] for row in written}):
        caught = [bool(one) for row, one in zip(written, codes["corruptions"], strict=True) if row["domain"] == domain]
        print(f"{domain}: {sum(caught)} of {len(caught)} caught in best")
    for name, pairs in sets.items() if show else ():
        for (source, text), reasons in zip(pairs, verdicts[name], strict=True):
            by_rule = [reason for reason in reasons if reason.code != "entailment"]
            if not by_rule if name == "corruptions" else reasons:
                print(f"{name}: {source}\n  > {text}", *(f"[{reason.code}: {reason.detail}]" for reason in reasons))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["test", "tuning"], default="test")
    parser.add_argument("--show", action="store_true", help="print the misses and the false alarms")
    args = parser.parse_args()
    main(args.data, args.split, args.show)
