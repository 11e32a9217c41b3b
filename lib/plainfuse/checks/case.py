"""What a rule is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from plainfuse.settings import Settings
from plainfuse.text.clauses import surroundings
from plainfuse.text.context import NO_CONTEXT, Context
from plainfuse.text.contrasts import same_side
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Parse, Token


@dataclass(frozen=True)
class Case:
    source: Parse
    candidate: Parse
    settings: Settings
    parents: tuple[Parse, ...] = ()  # the source and every text proposed for it
    is_fusion: bool = False
    context: Context = NO_CONTEXT
    is_spliced: bool = False  # whether it is made of stretches of several texts, so that no writer has read it whole

    @cached_property
    def lost(self) -> list[Token]:
        """The source's words that the candidate has in no form."""
        return [token for token in self.source.tokens if token.pos != "PUNCT" and not self.candidate.has(token)]

    @cached_property
    def new(self) -> list[Token]:
        """The candidate's words that the source has in no form."""
        return [token for token in self.candidate.tokens if token.pos != "PUNCT" and not self.source.has(token)]

    @cached_property
    def stands_for(self) -> dict[str, str]:
        """For the stem of each new word that is like a lost one, the stem of that."""
        lost = [token for token in self.lost if token.is_content]
        return {
            new.stem: old.stem
            for new in self.new
            for old in reversed(lost)
            if new.is_content and (are_related(new.lemma, old.lemma) or same_side(new, old))
        }

    def surroundings_now(self, tokens: Sequence[Token]) -> Mapping[str, float]:
        """Those of some of the candidate's words, in the source's terms."""
        if (key := tuple(tokens)) not in self._surroundings:
            near = surroundings(self.candidate, key)
            self._surroundings[key] = {self.stands_for.get(stem, stem): weight for stem, weight in near.items()}
        return self._surroundings[key]

    @cached_property
    def _surroundings(self) -> dict[tuple[Token, ...], Mapping[str, float]]:
        return {}
