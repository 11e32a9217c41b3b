"""Fit `risk`, and ship it with the vouchers and a trained checker: python -m benchmarks.rebuild_risk DATA CHECKER_FILE

It is fitted on the sources that the checker and the vouchers did not learn from, and on the validation split.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from benchmarks.rebuild_checker import twins
from benchmarks.rebuild_ngrams import SHIPPED
from benchmarks.taught import bold_rewrites, readings, rewrites
from benchmarks.workers import pool
from plainfuse.checks.adapting import is_held_out
from plainfuse.checks.finding import CERTAIN, UNCERTAIN, Verdict
from plainfuse.checks.protocol import verdicts
from plainfuse.checks.risk import FLOORS, fitted
from plainfuse.checks.vouching import Vouchers, load_vouchers, plainer_words
from plainfuse.models.checker_file import Labelled, load_checker
from plainfuse.pipeline.flow import batches
from plainfuse.settings import Settings
from plainfuse.text.parser import parse

_PLANTED = {"twins": 0.5}
# In `fast` no model can overrule a finding or speak for a new word. These least weights make it err on the safe side:
# at the default, a finding fails a text, and so do two changes of a word that nothing vouches for.
_FAST_FLOORS = dict.fromkeys(UNCERTAIN, 1.5) | {"always": -2, "lost_words": 0.65, "new_words": 0.65, "net_loss": 0.3}
_OWN = ("doubt", "has_doubt", "surprise", "has_surprise")  # what a proposer says of its text
Judged = list[tuple[Labelled, Verdict]]
WORDS = ("changed_words", "lost_words", "new_words", "spliced_words", "net_loss", "moves", "splits")


def found(labelled: Sequence[Labelled], settings: Settings) -> list[Verdict]:
    pairs = batches(((each.source, each.text) for each in labelled), 64)
    return [verdict for some in pool().map(verdicts, pairs, repeat(settings)) for verdict in some]


def plainer(data: Path) -> dict[str, str]:
    pairs = ((each.source, each.text) for each in bold_rewrites(data) if not is_held_out(each.source))
    parses = (parse([text for pair in some for text in pair]) for some in batches(pairs, 200))
    return plainer_words(pair for some in parses for pair in zip(some[::2], some[1::2], strict=True))


def unseen(data: Path, checker: str) -> dict[str, Judged]:
    """Each set's texts, with what the checks say of them."""
    varied = [each for name in ("free", "general", "explained") for each in rewrites(data, f"rewrites/{name}-*.jsonl")]
    sets = {
        "validation": [each.twin(each.edits) for each in rewrites(data, "held-out/valid.jsonl")[::2]],
        "twins": list(twins([each for each in varied if is_held_out(each.source)][::6], 3)),
        "people": [e.labelled for e in readings(data, "readings/people.jsonl") if is_held_out(e.labelled.source)],
    }
    settings = Settings(models={"checker": checker})
    judged = {name: list(zip(some, found(some, settings), strict=True)) for name, some in sets.items()}
    return judged | {name: own(data, name, checker) for name in ("pipeline-*", "writer")}


def own(data: Path, name: str, checker: str) -> Judged:
    """The pipeline's own candidates, with what their proposers said too."""
    read = readings(data, f"held-out/{name}.jsonl")
    said = found([each.labelled for each in read], Settings(models={"checker": checker}))
    return [(each.labelled, verdict + Verdict(evidence=each.told)) for each, verdict in zip(read, said, strict=True)]


def weights(sets: dict[str, Judged], with_checker: bool) -> dict[str, float]:
    """Planted faults are half of their sets. Each counts for less, so that about a third of all is faulty."""
    rows = [(name, each, v) for name, some in sets.items() for each, v in some if CERTAIN.isdisjoint(v.evidence)]
    rows = [row for row in rows if with_checker or not any(map(row[2].evidence.get, _OWN))]
    counts = [_PLANTED.get(name, 1) if each.fault != "ok" else 1 for name, each, _ in rows]
    prior = {"always": 0.0} | dict.fromkeys(UNCERTAIN, 0.5) | dict.fromkeys(WORDS, 0.0)
    prior |= {"checker": 1.0} | dict.fromkeys(_OWN, 0.0) if with_checker else {}
    evidence, faulty = [verdict.evidence for *_, verdict in rows], [each.fault != "ok" for _, each, _ in rows]
    return fitted(evidence, faulty, prior, counts, FLOORS if with_checker else _FAST_FLOORS)


def ship(checker: str, words: dict[str, str], sets: dict[str, Judged]) -> None:
    stored, risk = load_checker(checker), weights(sets, True)
    (SHIPPED / "checker.npz").write_bytes(replace(stored, config=stored.config | {"risk": risk}).to_bytes())
    (SHIPPED / "vouchers.json.gz").write_bytes(Vouchers(words, weights(sets, False)).to_bytes())


if __name__ == "__main__":
    folder, file = Path(sys.argv[1]), sys.argv[2]
    vouched = plainer(folder)
    (SHIPPED / "vouchers.json.gz").write_bytes(Vouchers(vouched, load_vouchers().weights).to_bytes())
    load_vouchers.cache_clear()
    ship(file, vouched, unseen(folder, file))
