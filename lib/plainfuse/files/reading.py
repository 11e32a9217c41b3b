"""What a delimited file and a sheet have in common."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

HAS_NUL = "it holds a NUL character (a zero byte); remove it"


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]
    problem: str | None = None
    faults: Mapping[int, str] = field(default_factory=dict)  # by column: a problem only if that column is read

    @property
    def is_blank(self) -> bool:
        return not self.faults and not any(map(str.strip, self.cells))


class Reading(Protocol):
    """One way to read a file: with one separator, or from one of its sheets."""

    def records(self) -> Iterator[Record]:
        """The rows from the top, among which the header is looked for."""

    def table(self, header: Record) -> tuple[list[str], Iterator[Record]]:
        """The headings and the rows below them, given which of `records` is the header."""
