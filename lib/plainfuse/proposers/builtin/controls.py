"""How much a rewrite changes. The rewriter learns this of each training pair, and is told it when it writes."""

from bisect import bisect
from typing import NamedTuple

from plainfuse.models.adapter import OPEN, Codes
from plainfuse.text.lexicon import is_content
from plainfuse.text.sentences import sentence_spans
from plainfuse.text.tokens import terms

# Stored adapters were trained on these bands, so other bands need a new adapter format.
_NEW_WORDS = (0.001, 0.13, 0.27)  # the share of the rewrite's content words that the source lacks
_LENGTH = (0.7, 0.9, 1.05)  # its words for each one in the source
_FIRST_ROWS = (0, 4, 8)  # of each control in the adapter's table


class Control(NamedTuple):
    """None leaves it to the writer."""

    wording: int | None  # from 0, no new word, to 3
    length: int | None  # from 0, much shorter, to 3, longer
    splits: bool | None

    @property
    def codes(self) -> Codes:
        """Its three rows of the adapter's table of control vectors."""
        wording, length, splits = (OPEN if v is None else first + v for v, first in zip(self, _FIRST_ROWS, strict=True))
        return wording, length, splits


# What the writer is asked for, the most useful first.
CONTROLS = (
    Control(1, None, False),
    Control(3, None, True),
    Control(0, None, True),
    Control(3, None, False),
    Control(2, None, True),
    Control(None, None, None),
    Control(1, None, True),
    Control(2, 3, True),
)
# An adapter of format 1 needs every control given.
FULL_CONTROLS = (
    Control(2, 1, True),
    Control(3, 2, True),
    Control(3, 1, False),
    Control(1, 2, True),
    Control(1, 0, False),
    Control(2, 3, True),
    Control(2, 1, False),
    Control(2, 2, False),
)
SHORTER = Control(2, 0, False)  # asked for too where the user allows deletion


def control_of(source: str, rewrite: str) -> Control:
    before, after = terms(source), terms(rewrite)
    content = list(filter(is_content, after))
    return Control(
        bisect(_NEW_WORDS, sum(word not in before for word in content) / max(1, len(content))),
        bisect(_LENGTH, len(after) / max(1, len(before))),
        len(sentence_spans(rewrite)) > len(sentence_spans(source)),
    )
