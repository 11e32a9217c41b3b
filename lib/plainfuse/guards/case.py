"""What a guard is shown, and what it answers."""

from dataclasses import dataclass
from functools import cached_property

from plainfuse.settings import Settings
from plainfuse.text.tokens import Parse, Token


@dataclass(frozen=True)
class Reason:
    code: str
    detail: str = ""


@dataclass(frozen=True)
class Case:
    source: Parse
    candidate: Parse
    settings: Settings
    parents: tuple[Parse, ...] = ()  # the source and every text proposed for it
    is_fusion: bool = False

    @cached_property
    def lost(self) -> list[Token]:
        """The source's words that the candidate has in no form."""
        return [token for token in self.source.tokens if token.pos != "PUNCT" and not self.candidate.has(token)]

    @cached_property
    def new(self) -> list[Token]:
        """The candidate's words that the source has in no form."""
        return [token for token in self.candidate.tokens if token.pos != "PUNCT" and not self.source.has(token)]
