"""The model-written rewrites and model-labelled readings in training/, joined to the sources that they name."""

import hashlib
import json
import re
from ast import literal_eval
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path

import pandas as pd

from benchmarks.corpora import lines
from plainfuse.models.checker_file import Labelled, Mark

TRAINING = Path(__file__).parents[1] / "training"


@cache
def official(data: Path, split: str | None = None) -> list[dict]:
    rows = map(json.loads, lines(data / "official-sentences/sentences.jsonl.gz"))
    return [row for row in rows if split in (None, row["split"])]


def text_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@cache
def sources(data: Path) -> dict[str, str]:
    """By id: the official sentences, and the sentences and rewrites of Wiki-auto and OneStopEnglish."""
    general = [
        text
        for file in sorted((data / "wiki-auto").glob("*sents*"))
        for text in pd.read_csv(file)["complex"].dropna().str.strip()
    ]
    general += lines(data / "onestopenglish/Sentence-Aligned/ADV-ELE.txt")
    for file in sorted((data / "wiki-auto").glob("*sents*")):
        general += [" ".join(literal_eval(simple)).strip() for simple in pd.read_csv(file)["simple"].dropna()]
    return {text_id(text): text for text in general} | {row["id"]: row["source"] for row in official(data)}


@dataclass(frozen=True)
class Rewrite:
    """A sound rewrite, and edits that each give a twin of it: a faulty one, or a harmless variation."""

    id: str
    source: str
    style: str
    text: str
    edits: list[dict]

    def twin(self, edits: Sequence[dict] = ()) -> Labelled:
        """With these edits made, which must not overlap."""
        text, done, marks = "", 0, []
        for edit in sorted(edits, key=lambda edit: edit["at"]):
            start, end = edit["at"]
            text += self.text[done:start]
            if not edit["put"] and self.text[end : end + 1] in " ,.;":
                text = text.removesuffix(" ")
            if edit["fault"] != "ok":
                marks += _marks(edit, self.text[start:end], len(text))
            text, done = text + edit["put"], end + (not text and not edit["put"])
        faults = [edit["fault"] for edit in edits if edit["fault"] != "ok"]
        return Labelled(self.source, text + self.text[done:], faults[0] if faults else "ok", tuple(marks))


def _marks(edit: dict, old: str, offset: int) -> Iterator[Mark]:
    """An edit quotes some words around the change, and those are not at fault."""
    before, after = (re.findall(r"\w+|\W", text) for text in (old, edit["put"]))
    opening = _in_common(before, after)
    closing = _in_common(before[opening:][::-1], after[opening:][::-1])
    start, end = (offset + len("".join(after[:count])) for count in (opening, len(after) - closing))
    if edit["source_at"]:
        yield Mark(edit["fault"], "source", *edit["source_at"])
    if end > start and edit["fault"] != "lost":
        yield Mark(edit["fault"], "text", start, end)
    elif not edit["source_at"]:  # a word is missing, so the fault is at the join
        yield Mark(edit["fault"], "text", max(0, start - 2), start + 2)


def _in_common(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def rewrites(data: Path, pattern: str = "rewrites/*.jsonl") -> list[Rewrite]:
    rows = (json.loads(line) for file in sorted(TRAINING.glob(pattern)) for line in lines(file))
    return [Rewrite(source=sources(data)[row["id"]], **row) for row in rows]


def bold_rewrites(data: Path) -> list[Rewrite]:
    """All those for training but the light ones, which have no twins."""
    return [each for each in rewrites(data) if each.style != "words"]


@dataclass(frozen=True)
class Reading:
    """A text that a system or a person really wrote, and what a model that read it said."""

    id: str
    author: str
    labelled: Labelled
    gain: int
    told: dict[str, float]  # evidence from its proposer and its rivals


def readings(data: Path, pattern: str = "readings/*.jsonl") -> list[Reading]:
    found = []
    for row in (json.loads(line) for file in sorted(TRAINING.glob(pattern)) for line in lines(file)):
        places = (("text", row.get("text_at")), ("source", row.get("source_at")))
        marks = tuple(Mark(row["fault"], side, *place) for side, place in places if place)
        text = row.get("text") or sources(data)[row["text_id"]]
        labelled = Labelled(sources(data)[row["id"]], text, row["fault"], marks)
        found.append(Reading(row["id"], row["author"], labelled, row["gain"], row.get("told", {})))
    return found
