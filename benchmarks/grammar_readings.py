"""The model-labelled readings of rules' uses in training/grammar/, and the rules that they bear out.

A verdict is on one edit of one sentence, whichever rule made it. So a rule that is narrowed keeps the verdicts on the
uses that it still has, and its other uses move up into the sample that must be read.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import lines
from benchmarks.taught import TRAINING, official, text_id
from plainfuse.proposers.grammar.forest import licensed_uses
from plainfuse.proposers.grammar.rules import Grammar, Rule
from plainfuse.proposers.grammar.uses import Stretch, Use
from plainfuse.settings import Settings
from plainfuse.text.tokens import Parse

FOLDER = TRAINING / "grammar"
FEWEST_READ = 2
MOST_FAULTS = 0.04  # as a share of the uses read


class Change(NamedTuple):
    id: str  # of the sentence
    start: int
    end: int
    put: str  # with … for each stretch of the source


def sentences_to_read(data: Path) -> dict[str, str]:
    """By id: the training split, and model-written sentences with words that are rare in it."""
    samples = {text_id(text): text for text in lines(FOLDER / "samples.txt")}
    return {row["id"]: row["source"] for row in official(data, "train")} | samples


def verdicts() -> dict[Change, str]:
    rows = csv.DictReader(lines(FOLDER / "readings.tsv"), delimiter="\t", quoting=csv.QUOTE_NONE)
    return {Change(row["id"], int(row["start"]), int(row["end"]), row["put"]): row["verdict"] for row in rows}


def uses_by_rule(rules: Iterable[Rule], parses: Mapping[str, Parse]) -> dict[Rule, dict[Change, Use]]:
    """Every use that each rule would have if it were kept, in an order that has nothing to do with its text."""
    as_kept = {replace(rule, read=1): rule for rule in rules}
    grammar, settings = Grammar(as_kept), Settings()
    found: defaultdict[Rule, dict[Change, Use]] = defaultdict(dict)
    for id in sorted(parses, key=text_id):
        for use in licensed_uses(parses[id], grammar, settings):
            found[as_kept[use.rule]][Change(id, use.start, use.end, _put_by(use))] = use
    return found


def _put_by(use: Use) -> str:
    put = ""
    for piece in use.pieces:
        if isinstance(piece, Stretch):
            put += "…"
        elif isinstance(piece, str):
            put += piece
    return put


def sample(changes: Sequence[Change]) -> Sequence[Change]:
    """The uses of a rule that must be read: all of a rare rule's, and more of a common one's."""
    return changes[: min(80, 10 + len(changes) // 5)]


def borne_out(uses: Mapping[Rule, Iterable[Change]], read: Mapping[Change, str]) -> list[Rule]:
    """The rules whose sample was read and found sound, with their counts of readings."""
    kept = []
    for rule, changes in uses.items():
        labels = [read[change] for change in changes if change in read]
        faults = sum(label != "ok" for label in labels)
        is_read = len(labels) >= FEWEST_READ and all(change in read for change in sample(list(changes)))
        if is_read and faults <= MOST_FAULTS * len(labels):
            kept.append(replace(rule, read=len(labels), faults=faults))
    return kept
