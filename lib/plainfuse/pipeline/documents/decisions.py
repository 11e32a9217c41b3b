"""Which of the editors' decisions holds for each piece of a document."""

from collections import Counter
from collections.abc import Sequence

from plainfuse.formats import Piece, holds
from plainfuse.pipeline.records import Decision


def occurrences(texts: Sequence[str]) -> list[str]:
    """What tells equal passages of one document apart, as in "2 of 3"."""
    total, seen = Counter(texts), Counter[str]()
    found = []
    for text in texts:
        seen[text] += 1
        found.append(f"{seen[text]} of {total[text]}")
    return found


def decided(pieces: Sequence[Piece], decisions: Sequence[Decision]) -> dict[int, Decision]:
    """By piece number. A decision from elsewhere changes no quotation, and must keep the words that have markup."""
    if not decisions:
        return {}
    made = {(each.source, each.occurrence): each for each in decisions}
    found = {}
    for at, occurrence in enumerate(occurrences([piece.text for piece in pieces])):
        piece = pieces[at]
        own, shared = made.get((piece.text, occurrence)), made.get((piece.text, None))
        if own:
            found[at] = own
        elif shared and piece.kind not in ("quotation", "fixed") and holds(piece.kept, shared.text):
            found[at] = shared
    return found
