"""A rewrite says no more than its source."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.lexicon import word_list
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Token


def invention(case: Case) -> Iterator[Finding]:
    """Plain English may take two words for one, but not a run of new words where the source lost none."""
    lost = [token for token in case.lost if token.is_content]
    new = [token for token in case.new if token.is_content and not _has_a_relative(case, token)]
    if len(new) >= 3 + 1.5 * len(lost):
        listed = ", ".join(token.text for token in new)
        yield in_text("invention", f"these words answer to nothing in the source: {listed}", *new)
    yield from _added_also(case, lost)
    yield from _added_items(case, lost, new)
    yield from _added_phrases(case, lost, new)


def _has_a_relative(case: Case, token: Token) -> bool:
    return any(are_related(token.lemma, old.lemma) for old in case.source.tokens if old.is_content)


def _added_also(case: Case, lost: list[Token]) -> Iterator[Finding]:
    also = [token for token in case.new if token.lower in ("also", "again") and not token.sentence]
    redone = also and also[0].lower == "again" and any(token.lower.startswith("re") for token in lost)
    if also and not redone and not any(token.lower in word_list("additive") for token in case.source.tokens):
        yield in_text("invention", f'"{also[0].text}" was added', also[0])


def _added_items(case: Case, lost: list[Token], new: list[Token]) -> Iterator[Finding]:
    if not any(token.dep == "conj" for token in lost):
        for item in (token for token in new if token.dep == "conj" and token.pos == "NOUN"):
            if case.source.has(case.candidate.tokens[item.head]) and len(new) > len(lost):
                yield in_text("invention", f"{item.text} was added to a list", item)


def _added_phrases(case: Case, lost: list[Token], new: list[Token]) -> Iterator[Finding]:
    spoken_for = set(case.stands_for.values())
    unanswered = [token for token in lost if token.stem not in spoken_for]
    for token in case.candidate.tokens:
        if token.dep in ("prep", "advcl", "conj", "amod") and case.source.has(case.candidate.tokens[token.head]):
            phrase = case.candidate.subtree(token)
            words = [word for word in phrase if word.is_content]
            if len(words) > max(1, 2 * len(unanswered)) and all(word in new for word in words):
                added = case.candidate.words(phrase[0].index, phrase[-1].index)
                yield in_text("invention", f'"{added}" was added', *phrase)
