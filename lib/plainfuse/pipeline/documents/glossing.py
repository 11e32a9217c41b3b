"""The glossary's hard terms, each explained once in a document."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from plainfuse.formats import Piece, holds
from plainfuse.pipeline.house_notes import after_insertions, with_the_glossary
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.proposers.house_style import glosses
from plainfuse.settings import plain_term
from plainfuse.text.glossary import first_uses
from plainfuse.text.surface import edited, joined

_OPEN = (None, "not_needed")  # the passages that may gain a gloss; one that an editor decided stays as they left it


def glossed(
    pieces: Sequence[Piece], passages: Sequence[Passage], chosen: Mapping[int, Candidate], explain: Mapping[str, str]
) -> dict[int, Candidate]:
    """The wordings that gain a gloss, at a term's first use in a sentence. One that would break a link comes later."""
    said = " ".join(each.text for each in chosen.values()).lower()
    left = {plain_term(term): gloss for term, gloss in explain.items() if gloss.lower() not in said}
    terms, found = tuple(left), {}
    for at, wording in chosen.items():
        if not left or pieces[at].kind != "sentence":
            continue
        new = {term: left[term] for *_, term in first_uses(wording.text, terms) if term in left}
        if not new:
            continue
        edits = glosses(wording.text, new) if passages[at].skipped in _OPEN else []
        text = joined(edited(wording.text, "source", edits))
        if not holds(pieces[at].kept, text):
            continue
        left = {term: gloss for term, gloss in left.items() if term not in new}
        if edits:
            found[at] = replace(
                wording,
                text=text,
                origin="grammar" if wording.origin == "source" else wording.origin,
                author=with_the_glossary(wording.author, " + "),
                risk=wording.risk or 0.0,
                findings=after_insertions(wording.findings, edits),
            )
    return found
