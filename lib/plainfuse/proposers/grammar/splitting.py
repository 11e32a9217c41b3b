"""Splits: a rule names a kind of seam, and gives the words that open the new sentence."""

from collections.abc import Iterator

from plainfuse.proposers.grammar.clause_seams import clause_seams, front_seams, predicate_seams
from plainfuse.proposers.grammar.phrase_seams import (
    aside_seams,
    definition_seams,
    example_seams,
    limit_seams,
    list_seams,
    relative_seams,
    result_seams,
)
from plainfuse.proposers.grammar.rules import Grammar, Rule
from plainfuse.proposers.grammar.seams import Seam
from plainfuse.proposers.grammar.uses import NEW_SENTENCE, Case, Piece, Use
from plainfuse.text.tokens import Parse

SUBJECT = "SUBJECT"
FIRST_PART = "…"  # in "suppose … then", the clause that the source opens with
_LONGEST = 130  # tokens; the tree of a longer sentence is never right
_COMMAS = (',"', ",”")  # at the end of a quotation, where no stop can follow
_FINDERS = (
    clause_seams,
    front_seams,
    predicate_seams,
    relative_seams,
    result_seams,
    example_seams,
    limit_seams,
    definition_seams,
)


def seams(parse: Parse) -> list[Seam]:
    *words, stop = parse.tokens
    if stop.text != "." or not 5 <= len(words) <= _LONGEST:
        return []
    found = [seam for finder in _FINDERS for seam in finder(parse, words)]
    loose_ends = {token.end for token in words if token.tag in ("IN", "CC", "DT", "TO", ":")}
    found = [seam for seam in found if seam.start not in loose_ends and not parse.text.endswith(_COMMAS, 0, seam.start)]
    # These two rearrange the whole sentence, so they need it to themselves.
    return found or [*aside_seams(parse, words), *list_seams(parse, words)][:1]


def splits(parse: Parse, grammar: Grammar) -> Iterator[Use]:
    for seam in seams(parse):
        rules = grammar.rules("split", seam.pattern) or grammar.rules("split", f"<{seam.shape}> {seam.lead} *")
        yield from filter(None, (_use(seam, rule) for rule in rules))


def _use(seam: Seam, rule: Rule) -> Use | None:
    prelude, _, opening = rule.rewrite.replace(" ,", ",").rpartition(FIRST_PART)
    if (SUBJECT in opening) != bool(seam.subject) or (prelude and seam.shape != "front"):
        return None
    link, _, rest = (part.strip() for part in opening.partition(SUBJECT))
    pieces: list[Piece] = [Case.UPPER, prelude] if prelude else []
    pieces += [*seam.before, *NEW_SENTENCE]
    pieces += [f"{link} "] if link else []
    pieces += [*seam.subject, " "] if seam.subject else []
    pieces += [f"{rest} "] if rest else []
    if seam.shape == "front":
        pieces = _after_a_connective(pieces, seam)
    if seam.body.text == "," and not seam.after:  # as in "but, in any case,"
        if not link or seam.subject or link.endswith(","):
            return None
        pieces[-1] = link
    elif not (opening or seam.body.text.isalpha() or seam.body.text[0].isupper()):
        return None  # it cannot take a capital
    return Use(rule, seam.start, seam.end, (*pieces, *seam.after), rule.score)


def _after_a_connective(pieces: list[Piece], seam: Seam) -> list[Piece]:
    """After "For example, " the first sentence goes on in lower case."""
    rest = pieces[1:] if pieces[0] is Case.UPPER else pieces
    return rest if seam.start else [Case.UPPER, *rest]
