"""What a guard is shown, and what it answers."""

from dataclasses import dataclass

from plainfuse.settings import Settings
from plainfuse.text.tokens import Parse


@dataclass(frozen=True)
class Reason:
    code: str
    detail: str = ""


@dataclass(frozen=True)
class Case:
    source: Parse
    candidate: Parse
    parents: tuple[Parse, ...]  # the source and the rewrites
    settings: Settings
