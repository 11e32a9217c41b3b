"""What the glossary could not mend in a document, as findings for an editor."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plainfuse.checks.finding import Finding
from plainfuse.formats import Piece
from plainfuse.pipeline.house_notes import breaches_in
from plainfuse.pipeline.records import Outcome
from plainfuse.proposers.address import PRONOUNS
from plainfuse.proposers.house_style import breaches
from plainfuse.settings import Glossary

_UNREAD = ("fixed", "numbers", "code", "too_long", "unwritable")  # no candidate's findings tell of these
# "They" counts only near the start, as a later one often points into its own sentence.
_THIRD_PERSON = re.compile(r"\b(he|she|him|his|her)\b|^(?:\S+ ){0,3}?(they|them|their)\b", re.IGNORECASE)


def with_style_notes(pieces: Sequence[Piece], outcomes: Sequence[Outcome], glossary: Glossary) -> Iterator[Outcome]:
    addressed: dict[str, tuple[str, str]] = {}  # by source: a term in it that became "you" or "we", and that word
    for at, (piece, outcome) in enumerate(zip(pieces, outcomes, strict=True)):
        text = outcome.simplification or ""
        found = breaches_in(text, glossary) if outcome.status in _UNREAD else []
        earlier = addressed.get(piece.lead_in) or (addressed.get(pieces[at - 1].text) if at else None)
        is_open = piece.kind != "quotation" and outcome.status != "approved"
        if earlier and is_open and (pronoun := _THIRD_PERSON.search(text)):
            word = pronoun.lastindex or 0
            reason = '"{}" may point back to "{}", which is now "{}"'.format(pronoun[word], *earlier)
            found.append(Finding("house_style", "text", *pronoun.span(word), reason))
        if text != piece.text:
            for start, end, preferred in breaches(piece.text, glossary):
                term = piece.text[start:end]
                if preferred.lower() in PRONOUNS and term not in text:
                    addressed[piece.text] = term, preferred
        yield replace(outcome, findings=(*outcome.findings, *found))
