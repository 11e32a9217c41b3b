"""A passage still fits its document: its markup, its defined terms, the sentence after it, and its list."""

import re
from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_source, in_text, of_whole
from plainfuse.formats import holds
from plainfuse.text.clauses import number_of
from plainfuse.text.sentences import sentence_spans
from plainfuse.text.tokens import Parse, Token

_ENDING = re.compile(r"(?:[,;]\s+(?:and|or|and/or|but)|\s(?:and|or)|[.,;:!?])?$")
# The forms in which an item may open. Any other word opens a noun phrase.
_OPENINGS = {
    "VB": "verb",
    "VBP": "verb",
    "VBG": "-ing",
    "TO": "to",
    "IN": "preposition",
    "PRP": "clause",
    "MD": "modal",
}
_NUMBERS = {"it": "one", "he": "one", "she": "one", "they": "many"}
_ROLES = ("nsubj", "nsubjpass", "dobj", "attr", "dative")  # a pronoun is likelier to point to an earlier one


def context(case: Case) -> Iterator[Finding]:
    yield from _markup(case)
    yield from _terms(case)
    if case.context.pointer:
        yield from _pointed_at(case, case.context.pointer)
    if case.context.continues:
        yield from _item(case.source, case.candidate)
    if case.context.leads_in:
        yield from _lead_in(case.source, case.candidate)


def _markup(case: Case) -> Iterator[Finding]:
    kept, source = case.context.kept, case.source.text
    if not holds(kept, case.candidate.text):
        phrase = next(phrase for at, phrase in enumerate(kept, start=1) if not holds(kept[:at], case.candidate.text))
        reason = f'"{phrase}" is a link or has other markup, and must stay as it is and in its order'
        start = source.find(phrase)
        yield Finding("context", "source", max(0, start), start + len(phrase) if start >= 0 else len(source), reason)


def _terms(case: Case) -> Iterator[Finding]:
    """A term that the glossary has replaced is not in the source that a rule sees."""
    source, text = case.source.text, case.candidate.text
    for term in case.context.terms:
        spelt = rf"(?<![\w-]){re.escape(term)}(?![\w-])"
        flags = 0 if term.isupper() else re.IGNORECASE
        if (found := re.search(spelt, source)) and not re.search(spelt, text, flags):
            reason = f'the rest of the document relies on the wording "{term}"'
            yield Finding("context", "source", *found.span(), reason)
        explained = rf"\({spelt}\)|{spelt} \("
        if (again := re.search(explained, text)) and text.count("(") > source.count("("):
            yield Finding("context", "text", *again.span(), f'the document explains "{term}" elsewhere')


def _pointed_at(case: Case, pointer: str) -> Iterator[Finding]:
    source, text = case.source, case.candidate
    reason = f'the next sentence\'s "{pointer}" would no longer point to the same thing'
    if pointer == "this":
        last = next((token for token in reversed(source.tokens) if token.is_content), None)
        if last and text.has(last) and all(token.stem != last.stem for token in _last_sentence(text)):
            yield in_source("context", reason, last)
    elif meant := _antecedent(source, pointer):
        now = _antecedent(text, pointer)
        if not now:
            yield in_source("context", reason, meant)
        elif now.pos != "PRON" and now.stem != meant.stem and (source.has(now) or text.has(meant)):
            yield in_text("context", reason, now)


def _last_sentence(parse: Parse) -> list[Token]:
    start = max((start for start, _ in sentence_spans(parse.text)), default=0)
    return [token for token in parse.tokens if token.start >= start]


def _antecedent(parse: Parse, pointer: str) -> Token | None:
    """What a reader would take the pronoun for: of the last sentence's fitting nouns, its subject before its object."""
    nouns = (token for token in _last_sentence(parse) if token.pos in ("NOUN", "PROPN") and token.dep != "compound")
    fitting = [noun for noun in nouns if number_of(parse, noun) in (_NUMBERS[pointer], None)]
    fitting += [token for token in _last_sentence(parse) if token.lower == pointer]

    def prominence(token: Token) -> tuple[bool, int, int]:
        role = _ROLES.index(token.dep) if token.dep in _ROLES else len(_ROLES)
        return parse.at(token.head) not in parse.roots or role == len(_ROLES), role, token.index

    return min(fitting, key=prominence, default=None)


def _item(source: Parse, text: Parse) -> Iterator[Finding]:
    old, new = source.tokens[0], text.at(0)
    if len(sentence_spans(text.text)) > len(sentence_spans(source.text)):
        yield of_whole("context", "an item that finishes its lead-in's sentence cannot be split", text.text)
    elif old.text[0].islower() != new.text[0].islower() or (old.lower != new.lower and _form(old) != _form(new)):
        yield in_text("context", "the item no longer opens in a way that fits its lead-in", new)
    elif _ENDING.findall(source.text)[0] != _ENDING.findall(text.text)[0]:
        yield in_text("context", "the item no longer ends as its list needs", text.tokens[-1])


def _form(word: Token) -> str:
    return _OPENINGS.get(word.tag, "noun phrase")


def _lead_in(source: Parse, text: Parse) -> Iterator[Finding]:
    """The items go on from its last word, which may change only for another of its kind, as "give" for "provide"."""
    old, new = source.at(len(source.tokens) - 2), text.at(len(text.tokens) - 2)
    are_alike = old.pos == new.pos == "NOUN" or (old.tag == new.tag and old.pos == new.pos == "VERB")
    if not text.text.endswith(source.text[-1]) or not (old.lower == new.lower or are_alike):
        yield of_whole("context", "the list's items would no longer follow from it", text.text)
