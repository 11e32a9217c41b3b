"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

Piece = tuple[Literal["same", "cut", "new"], str]
_MOST = 1_000  # words that are compared; comparing costs the square of this


def differences(before: str, after: str) -> Iterator[Piece]:
    """The pieces that are not new spell `before`, and those that are not cut spell `after`."""
    old, new = (re.findall(r"\s*(?:\w+(?:['’.,]\w+)*|\S)|\s+", text) for text in (before, after))
    for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=max(len(old), len(new)) > _MOST).get_opcodes():
        if j > i:
            yield "same" if change == "equal" else "cut", "".join(old[i:j])
        if m > k and change != "equal":
            yield "new", "".join(new[k:m])
