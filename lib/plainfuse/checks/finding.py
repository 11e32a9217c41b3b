"""What a check answers."""

from dataclasses import dataclass
from typing import Literal, Protocol

Side = Literal["source", "text"]


@dataclass(frozen=True)
class Finding:
    kind: str
    side: Side
    start: int  # offsets into that side
    end: int
    reason: str  # in an editor's words

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}"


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
