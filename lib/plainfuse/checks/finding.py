"""What a check answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

Side = Literal["source", "text"]
# These stop a candidate at any `max_risk`. Every other kind is evidence.
CERTAIN = frozenset({"junk", "number", "verbatim", "glossary", "context", "too_long", "unsupported", "entailment"})
# The other kinds that rules find. Each needs a weight in `risk`, even if the readings never showed it.
UNCERTAIN = (
    *("agreement", "amount", "attribution", "cause", "comparison", "condition", "dropped_fact", "dropped_scope"),
    *("exception", "fragment", "gutted", "hedge", "invention", "list", "modality", "name", "order", "other_thing"),
    *("polarity", "pronoun", "quotation", "repetition", "restriction", "roles", "scope", "spelling", "syntax"),
    *("tense", "typography"),
)


@dataclass(frozen=True)
class Finding:
    kind: str
    side: Side
    start: int  # offsets into that side
    end: int
    reason: str  # in an editor's words

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}"

    def shifted(self, by_side: Mapping[str, int]) -> "Finding":
        return replace(self, start=self.start + by_side[self.side], end=self.end + by_side[self.side])


@dataclass(frozen=True)
class Verdict:
    """What one or more checks say of a pair."""

    findings: tuple[Finding, ...] = ()
    evidence: dict[str, float] = field(default_factory=dict)  # what `risk` weighs

    def __add__(self, other: "Verdict") -> "Verdict":
        return Verdict((*other.findings, *self.findings), self.evidence | other.evidence)


class Placed(Protocol):
    """A token, a cue or an amount."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def in_source(kind: str, reason: str, *words: Placed) -> Finding:
    return Finding(kind, "source", min(word.start for word in words), max(word.end for word in words), reason)


def in_text(kind: str, reason: str, *words: Placed) -> Finding:
    return Finding(kind, "text", min(word.start for word in words), max(word.end for word in words), reason)


def of_whole(kind: str, reason: str, text: str) -> Finding:
    return Finding(kind, "text", 0, len(text), reason)
