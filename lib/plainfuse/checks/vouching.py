"""What can be said for a text's edits with no neural model: which changed words were seen changed so, and soundly."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise

from plainfuse.checks.case import Case
from plainfuse.models.gzipped import packed, unpacked
from plainfuse.text.cues import cues
from plainfuse.text.thesaurus import are_synonyms, derived
from plainfuse.text.tokens import Parse, Token

_FORMAT = 1
_LONGEST_CHANGE = 3  # words, on either side, that are still taken to stand for each other
_WEIGHTY = ("polarity", "modality", "condition", "exception", "restriction", "hedge", "quantifier", "order", "bound")


@dataclass(frozen=True)
class Vouchers:
    plainer: dict[str, str]  # for a stem, the stems that took its place in sound rewrites, joined by spaces
    weights: dict[str, float]  # of each piece of evidence in `fast`, in log odds

    def to_bytes(self) -> bytes:
        return packed(self, _FORMAT)


@cache
def load_vouchers() -> Vouchers:
    return unpacked("vouchers", Vouchers, _FORMAT, "benchmarks.rebuild_risk")


def plainer_words(sound: Iterable[tuple[Parse, Parse]]) -> dict[str, str]:
    """The changes of a word that were made at least twice, and to one in twelve of its uses."""
    changes, uses = Counter[tuple[str, str]](), Counter[str]()
    for source, text in sound:
        changes.update(set(_changes(source, text)))
        uses.update({token.stem for token in source.tokens})
    found: dict[str, list[str]] = {}
    for (old, new), count in sorted(changes.items()):
        if count >= max(2, uses[old] / 12):
            found.setdefault(old, []).append(new)
    return {old: " ".join(stems) for old, stems in found.items()}


def _changes(source: Parse, text: Parse) -> Iterator[tuple[str, str]]:
    before, after = ([token for token in parse.tokens if token.pos != "PUNCT"] for parse in (source, text))
    matcher = SequenceMatcher(None, [token.stem for token in before], [token.stem for token in after], autojunk=False)
    for change, i, j, k, m in matcher.get_opcodes():
        if change != "replace" or max(j - i, m - k) > _LONGEST_CHANGE:
            continue
        lost = [token for token in before[i:j] if not text.has(token)]
        new = [token for token in after[k:m] if not source.has(token)]
        in_their_place = [token for token in new if token.is_content] or new
        yield from ((old.stem, word.stem) for old in lost for word in in_their_place)


def is_vouched_for(old: Token, new: Sequence[Token]) -> bool:
    """Whether one of the new words is known to stand for the old one."""
    seen = load_vouchers().plainer.get(old.stem, "").split()
    return any(
        word.stem in seen
        or word.lemma in derived(old.lemma)
        or (word.pos == old.pos and are_synonyms(old.lemma, word.lemma))
        for word in new
    )


def vouching(case: Case) -> dict[str, float]:
    """How much of the change nothing speaks for. Two writers who made a change apart speak for it."""
    lost, new = _weighty(case.source, case.lost), _weighty(case.candidate, case.new)
    writers = [parent for parent in case.parents if parent is not case.source]
    unvouched_lost = [old for old in lost if not is_vouched_for(old, case.new)]
    unvouched_new = [word for word in new if not any(is_vouched_for(old, [word]) for old in case.lost)]
    enough_to_drop = max(2, len(writers) / 2)
    lone_lost = [old for old in unvouched_lost if sum(not writer.has(old) for writer in writers) < enough_to_drop]
    lone_new = [word for word in unvouched_new if sum(writer.has(word) for writer in writers) < 2]
    moves = _kept_neighbours(case.candidate, case.source) - _kept_neighbours(case.source, case.candidate)
    counts = {
        "changed_words": len(case.lost) + len(case.new),
        "lost_words": len(lone_lost),
        "new_words": len(lone_new),
        "spliced_words": case.is_spliced * (len(unvouched_lost) + len(unvouched_new)),
        "net_loss": max(0, len(unvouched_lost) - len(unvouched_new)),
        "moves": len(moves),
        "splits": max(0, len(case.candidate.roots) - len(case.source.roots)),
    }
    return {name: round(math.log1p(count), 4) for name, count in counts.items() if count}


def _kept_neighbours(parse: Parse, other: Parse) -> set[tuple[str, str]]:
    """Of the content words that both have, the stems of those that follow each other in the first."""
    return set(pairwise(token.stem for token in parse.tokens if token.is_content and other.has(token)))


def _weighty(parse: Parse, tokens: Sequence[Token]) -> list[Token]:
    """Content words, and the small words that turn a meaning."""
    turning = {cue.first for table in _WEIGHTY for cue in cues(parse, table) if cue.kind not in ("loose", "weak")}
    return [token for token in tokens if token.is_content or token in turning]
