"""How much a rewrite changes. The rewriter learns this of each training pair, and is told it when it writes."""

from bisect import bisect
from typing import NamedTuple

from plainfuse.text.lexicon import is_content
from plainfuse.text.sentences import sentence_spans
from plainfuse.text.tokens import terms

# Stored adapters were trained on these bands, so other bands need a new adapter format.
_NEW_WORDS = (0.001, 0.13, 0.27)  # the share of the rewrite's content words that the source lacks
_LENGTH = (0.7, 0.9, 1.05)  # its words for each one in the source
CODES = len(_NEW_WORDS) + len(_LENGTH) + 4


class Control(NamedTuple):
    wording: int  # from 0, no new word, to 3
    length: int  # from 0, much shorter, to 3, longer
    splits: bool

    @property
    def codes(self) -> tuple[int, int, int]:
        """Its three rows of the adapter's table of control vectors."""
        return self.wording, len(_NEW_WORDS) + 1 + self.length, CODES - 2 + self.splits


# What the rewriter is asked for, the most useful first.
CONTROLS = (
    Control(2, 1, True),
    Control(3, 2, True),
    Control(3, 1, False),
    Control(1, 2, True),
    Control(1, 0, False),
    Control(2, 3, True),
    Control(2, 1, False),
    Control(2, 2, False),
)


def control_of(source: str, rewrite: str) -> Control:
    before, after = terms(source), terms(rewrite)
    content = list(filter(is_content, after))
    return Control(
        bisect(_NEW_WORDS, sum(word not in before for word in content) / max(1, len(content))),
        bisect(_LENGTH, len(after) / max(1, len(before))),
        len(sentence_spans(rewrite)) > len(sentence_spans(source)),
    )
