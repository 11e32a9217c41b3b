"""The numbers and dates that a sentence's claim rests on, as against its side details."""

from collections.abc import Collection, Iterator

from plainfuse.settings import Settings
from plainfuse.text.clauses import bracketed, finite_part, in_aside, is_past, is_rule, is_verb
from plainfuse.text.names import name_words
from plainfuse.text.quantities import CALENDAR, Quantity, quantities
from plainfuse.text.tokens import Parse, Token


def needed_facts(source: Parse, settings: Settings, kept: Collection[float | str] = ()) -> Iterator[Token]:
    """The first token of each number and name that must survive, but for the numbers that are `kept`."""
    everything = settings.guards.keep_all_facts
    for quantity in quantities(source):
        needed = everything or _carries_the_claim(source, quantity, kept)
        if quantity.value not in kept and needed and not (quantity.is_vague and not quantity.unit):
            yield quantity.tokens[0]
    for name in name_words(source):
        if everything or (name.lemma in CALENDAR and not _is_history(source, name)):
            yield name


def _carries_the_claim(source: Parse, quantity: Quantity, kept: Collection[float | str]) -> bool:
    token = quantity.tokens[0]
    if _is_conversion(source, quantity, kept):
        return False
    if quantity.is_date:
        return not _is_history(source, token)
    if is_rule(source):
        is_a_measure = quantity.bound not in (None, "about") or quantity.unit not in (None, "percent")
        return is_a_measure or not in_aside(source, token)
    return not in_aside(source, token) and token.tag == "CD" and source.tokens[token.head].pos != "PROPN"


def _is_history(source: Parse, date: Token) -> bool:
    """A past date is a detail. Any other may be a deadline."""
    if is_rule(source) and not in_aside(source, date):
        return False
    if source.at(date.index - 1).lower == "a" and not is_rule(source):  # "a 2007 thriller"
        return True
    verb = next(filter(is_verb, source.ancestors(date)), date)
    finite = finite_part(source, verb)
    told_as_past = finite.tag in ("VBD", "VBN") or (finite.lemma == "have" and verb.tag == "VBN")
    return told_as_past or is_past(source) or (date.index in bracketed(source) and not is_rule(source))


def _is_conversion(source: Parse, quantity: Quantity, kept: Collection[float | str]) -> bool:
    """The same measure in another unit, beside one that was kept."""
    if not quantity.unit:
        return False
    for other in quantities(source):
        first, second = sorted((other.tokens[0].index, quantity.tokens[0].index))
        between = [token.lower for token in source.tokens[first:second]]
        is_beside = len(between) < 8 and not {"(", "or", "equivalent", "equal"}.isdisjoint(between)
        if is_beside and other.value in kept and other.unit not in (None, quantity.unit):
            return True
    return False
