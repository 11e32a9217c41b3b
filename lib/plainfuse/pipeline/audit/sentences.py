"""Sentences that are long, or hard."""

from collections.abc import Iterator

from plainfuse.pipeline.audit.wording import Remark
from plainfuse.settings import Settings
from plainfuse.text.literals import ADDRESS
from plainfuse.text.readability import Counts, count

_TELLING = 14  # words; the grade of a shorter sentence swings with each long word


def counted(text: str) -> Counts:
    """As one sentence, in which a link or a telephone number is one short word."""
    return count(ADDRESS.sub("link", text))._replace(sentences=1)


def heavy(text: str, counts: Counts, settings: Settings) -> Iterator[Remark]:
    words = sum(any(map(str.isalnum, word)) for word in text.split())  # as a word processor counts "long-term"
    if words > settings.audit.long_words:
        yield Remark("long_sentence", 0, len(text), None, f"the sentence has {words:,} words; split it")
    if words >= _TELLING and counts.grade >= settings.audit.hard_grade:
        yield Remark("hard_sentence", 0, len(text), None, f"the sentence reads at grade {counts.grade:.0f}")
