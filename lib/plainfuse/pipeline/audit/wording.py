"""What the audit's rules read, and what they answer."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from plainfuse.text.lexicon import data_file, is_content

HIDDEN = "\ufffc"  # takes the place of each character that is not the writer's own prose
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]+)")


@dataclass(frozen=True)
class Wording:
    """A sentence, heading or label. Its offsets are those of its piece, and its punctuation is made plain."""

    seen: str
    own: str  # with code, addresses, placeholders, references and quotations HIDDEN; empty if none of it is read

    def is_in_a_name(self, start: int, end: int) -> bool:
        """Whether these words have capitals that the start of a sentence does not explain."""
        first, *others = self.own[start:end].split()
        if first.isupper() or not first[0].isupper():
            return False
        following = others[0] if others else self.word_after(end)
        opens = self.seen[max(0, start - 4) : start].rstrip(" (\"'")[-1:] in ("", ":", ".")
        return not opens or (following.istitle() and following != "I")

    def word_after(self, end: int) -> str:
        match = _NEXT_WORD.match(self.own, end)
        return match[1] if match else ""

    def runs_into_a_noun(self, end: int) -> bool:
        """Whether the word that ends here seems to describe the next one, as in "licensed drivers"."""
        word = self.word_after(end).lower()
        if self.own.startswith("-", end):
            return bool(word)
        return is_content(word) and not word.endswith("ly") and word not in listed("no_nouns")


class Remark(NamedTuple):
    """A finding, at offsets into one `Wording`."""

    kind: str
    start: int
    end: int
    term: str | None  # under which it is counted with its like; None for a whole sentence
    reason: str


def table(name: str) -> Any:
    return data_file("plainfuse.pipeline.audit", "patterns")[name]


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(table(name).split())


def any_of(name: str) -> str:
    """A list as part of a regular expression."""
    return "(?:" + "|".join(sorted(listed(name))).replace("_", " ") + ")"


def plainly_punctuated(text: str) -> str:
    """Word processors curl apostrophes, and add hyphens and spaces that do not break."""
    return re.sub(r"(?<=\w)’(?=\w)", "'", re.sub(r"\s", " ", re.sub("[\u2010\u2011]", "-", text)))
