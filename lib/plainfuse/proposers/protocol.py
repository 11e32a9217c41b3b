"""What a proposer is shown, and what it answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from plainfuse.backends.chat.exchange import Answer
from plainfuse.settings import Settings
from plainfuse.text.context import NO_CONTEXT, Context
from plainfuse.text.surface import Span, joined
from plainfuse.text.tokens import Parse

DELETES = "delete_rules"  # the feature that is above 0 for a proposal that leaves something out on purpose


@dataclass(frozen=True)
class Rewrite:
    """One that came with the input, or from the `rewrites` table."""

    text: str
    author: str | None = None


@dataclass(frozen=True)
class Brief:
    source: str
    rewrites: Sequence[Rewrite] = ()
    context: Context = NO_CONTEXT
    answers: Mapping[str, Answer] = field(default_factory=dict)  # a served model's, by request
    # These two are known only once the whole texts are in, so only the grammar and the word graph get them.
    parents: Mapping[str, Parse] = field(default_factory=dict)  # by name, the source first
    merit: Callable[[list[str]], float] | None = None  # of a text's terms: how far the parents agree with it


@dataclass(frozen=True)
class Proposal:
    spans: tuple[Span, ...]
    origin: str
    author: str | None = None
    features: dict[str, float] = field(default_factory=dict)  # how sure its proposer is

    @property
    def text(self) -> str:
        return joined(self.spans)


class Proposer(Protocol):
    def __call__(self, briefs: Sequence[Brief], settings: Settings) -> Sequence[Iterable[Proposal]]:
        """For each brief, its proposals, the likeliest first. The caller may take only the first few."""
