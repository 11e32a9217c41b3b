"""Deletion is a choice: a side detail may go, and what the main claim rests on may not."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_source
from plainfuse.text.clauses import in_aside, is_past, is_rule
from plainfuse.text.facts import needed_facts
from plainfuse.text.lexicon import word_list
from plainfuse.text.names import name_words
from plainfuse.text.quantities import quantities, rate_words, rates
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Token

_NARROWING = ("prep", "relcl", "acl", "advcl", "conj", "amod", "compound", "dobj")


def dropped_fact(case: Case) -> Iterator[Finding]:
    source, everything = case.source, case.settings.guards.keep_all_facts
    kept = {now.value for now in quantities(case.candidate)}
    for token in needed_facts(source, case.settings, kept):
        if token not in name_words(source) or not case.candidate.has(token):
            yield in_source("dropped_fact", f"{token.text} is left out", token)
    if kept and (period := rates(source) - rates(case.candidate)) and (everything or not is_past(source)):
        yield in_source("dropped_fact", f"it no longer says each {min(period)}", *rate_words(source))


def dropped_scope(case: Case) -> Iterator[Finding]:
    """In a rule, a phrase that says who, what or when may be reworded but not cut: "patients [with asthma]"."""
    source = case.source
    if not is_rule(source):
        return
    lost = set(case.lost)
    unexplained = [token for token in case.new if token.is_content]
    for token in source.tokens:
        head = source.tokens[token.head]
        if token.dep not in _NARROWING or head in lost or in_aside(source, token):
            continue
        phrase = source.subtree(token)
        content = [word for word in phrase if word.is_content and word.lemma not in word_list("fillers")]
        if content and lost.issuperset(content) and not _replaced(case, head, content, unexplained):
            words = source.words(phrase[0].index, phrase[-1].index)
            yield in_source("dropped_scope", f'"{words}" is left out', *phrase)


def _replaced(case: Case, head: Token, content: list[Token], new: list[Token]) -> bool:
    """Whether a new word is related to the phrase, or stands near its head and answers to no other lost word."""
    if any(are_related(word.lemma, other.lemma) for word in content for other in new):
        return True
    elsewhere = [word for word in case.lost if word.is_content and word not in content]
    free = [other for other in new if not any(are_related(word.lemma, other.lemma) for word in elsewhere)]
    if len(content) == 1:  # one word may give way to a pronoun, a particle or a comparative
        free += [token for token in case.new if token.pos == "PRON" or token.dep == "prt" or token.tag == "JJR"]
    anchors = (token for token in case.candidate.tokens if token.stem == head.stem)
    return any(
        word.sentence == anchor.sentence and abs(word.index - anchor.index) <= 6 for anchor in anchors for word in free
    )


def gutted(case: Case) -> Iterator[Finding]:
    """Most of the main claim is gone, with nothing in its place."""
    amounts = {token for quantity in quantities(case.source) for token in quantity.tokens[1:]}  # each counts once
    main = [t for t in case.source.tokens if t.is_content and t not in amounts and not in_aside(case.source, t)]
    left = sum(map(case.candidate.has, main)) + sum(token.is_content for token in case.new)
    if left < 0.4 * len(main):
        gone = [token for token in main if token in case.lost]
        yield in_source("gutted", "most of the main claim is left out", *gone)
