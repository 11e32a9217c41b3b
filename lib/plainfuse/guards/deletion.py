"""Deletion is a choice: a side detail may go, and what the main claim rests on may not."""

from collections.abc import Collection, Iterator

from plainfuse.guards.case import Case, Reason
from plainfuse.guards.clauses import bracketed, finite_part, in_aside, is_past, is_rule, is_verb
from plainfuse.guards.names import name_words
from plainfuse.guards.quantities import CALENDAR, Quantity, quantities, rates
from plainfuse.settings import Settings
from plainfuse.text.lexicon import word_list
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Parse, Token

_NARROWING = ("prep", "relcl", "acl", "advcl", "conj", "amod", "compound", "dobj")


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


def dropped_fact(case: Case) -> Reason | None:
    source, everything = case.source, case.settings.guards.keep_all_facts
    kept = {now.value for now in quantities(case.candidate)}
    for token in needed_facts(source, case.settings, kept):
        if token not in name_words(source) or not case.candidate.has(token):
            return Reason("dropped_fact", token.text)
    if kept and (period := rates(source) - rates(case.candidate)) and (everything or not is_past(source)):
        return Reason("dropped_fact", f"each {min(period)}")
    return None


def _carries_the_claim(source: Parse, quantity: Quantity, kept: Collection[float | str]) -> bool:
    token = quantity.tokens[0]
    if _is_conversion(source, quantity, kept):
        return False
    if quantity.is_date:
        return not _is_history(source, token)
    if is_rule(source):
        return not in_aside(source, token) or bool(
            quantity.bound not in (None, "about") or quantity.unit not in (None, "percent")
        )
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
    return any(
        other.value in kept
        and quantity.unit
        and other.unit not in (None, quantity.unit)
        and len(between := source.tokens[min(ends := (other.tokens[0].index, quantity.tokens[0].index)) : max(ends)])
        < 8
        and any(token.lower in ("(", "or", "equivalent", "equal") for token in between)
        for other in quantities(source)
    )


def dropped_scope(case: Case) -> Reason | None:
    """In a rule, a phrase that says who, what or when may be reworded but not cut: "patients [with asthma]"."""
    if not is_rule(case.source):
        return None
    lost = {token.index for token in case.lost}
    unexplained = [token for token in case.new if token.is_content]
    for token in case.source.tokens:
        head = case.source.tokens[token.head]
        if token.dep in _NARROWING and head.index not in lost and not in_aside(case.source, token):
            content = [
                word
                for word in case.source.subtree(token)
                if word.is_content and word.lemma not in word_list("fillers")
            ]
            if (
                content
                and all(word.index in lost for word in content)
                and not _replaced(case, head, content, unexplained)
            ):
                phrase = case.source.subtree(token)
                return Reason("dropped_scope", case.source.words(phrase[0].index, phrase[-1].index))
    return None


def _replaced(case: Case, head: Token, content: list[Token], new: list[Token]) -> bool:
    """Whether a new word is related to the phrase, or stands near its head and answers to no other lost word."""
    if any(are_related(word.lemma, other.lemma) for word in content for other in new):
        return True
    elsewhere = [word for word in case.lost if word.is_content and word not in content]
    free = [other for other in new if not any(are_related(word.lemma, other.lemma) for word in elsewhere)]
    pronouns = [token for token in case.new if token.pos == "PRON" or token.dep == "prt" or token.tag == "JJR"]
    return any(
        other.sentence == anchor.sentence and abs(other.index - anchor.index) <= 6
        for anchor in case.candidate.tokens
        if anchor.stem == head.stem
        for other in (*free, *(token for token in pronouns if len(content) == 1))
    )


def gutted(case: Case) -> Reason | None:
    """Most of the main claim is gone, with nothing in its place."""
    main = [token for token in case.source.tokens if token.is_content and not in_aside(case.source, token)]
    left = sum(map(case.candidate.has, main)) + sum(token.is_content for token in case.new)
    return Reason("gutted", f"{left} content words for {len(main)}") if left < 0.4 * len(main) else None
