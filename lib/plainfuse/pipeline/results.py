"""What is said of a text or a passage once its wording is chosen."""

import math
from collections.abc import Iterable, Sequence

from plainfuse.pipeline.records import Candidate, Passage


def origin_of(origins: set[str]) -> str:
    changed = origins - {"source"}
    return "mixed" if len(changed) > 1 else next(iter(changed), "source")


def authors_of(winners: Iterable[Candidate]) -> str | None:
    return "; ".join(sorted({each.author for each in winners if each.author})) or None


def status_of(passages: Sequence[Passage], is_changed: bool) -> str:
    if all(passage.skipped for passage in passages):
        return str(passages[0].skipped)
    if is_changed:
        return "simplified"
    others = [candidate for passage in passages for candidate in passage.candidates[1:]]
    if not others:
        return "no_candidates"
    return "all_stopped" if all(candidate.stopped for candidate in others) else "source_best"


def risk_of(winners: Iterable[Candidate]) -> float | None:
    """The chance that any of them is faulty; None if the guards were off."""
    risks = [each.risk for each in winners if each.origin != "source"]
    return None if None in risks else round(1 - math.prod(1 - (risk or 0) for risk in risks), 4)
