"""Plainer words that are inflected for their place and fit it."""

from collections.abc import Iterator
from dataclasses import dataclass

from plainfuse.proposers.grammar.licence import Licence
from plainfuse.proposers.grammar.patterns import is_by_lemma, phrase_patterns
from plainfuse.proposers.grammar.rules import Grammar, Rule
from plainfuse.text.ngram_model import NgramModel
from plainfuse.text.spelling import article_before
from plainfuse.text.tokens import Parse, terms

_ALTERNATIVES = 2
_WORSE_FIT = 2.0  # nats: how much less likely the trigram model may find a substitute's neighbours


@dataclass(frozen=True)
class Substitution:
    first: int
    last: int
    choices: tuple[tuple[Rule, str], ...]


def substitutions(licence: Licence, grammar: Grammar, model: NgramModel) -> list[Substitution]:
    """The likeliest ones that do not overlap, in the order of the sentence."""
    parse, found = licence.parse, []
    for first, last, pattern in phrase_patterns(parse):
        rules = grammar.rules("substitute", pattern)
        rules = [rule for rule in rules if licence.suits_its_object(parse.tokens[first], rule.rewrite)]
        if rules and licence.may_substitute(first, last) and not _is_part_of_a_term(parse, first, last):
            choices = [(rule, text) for rule in rules for text in _worded(parse, first, last, rule, model)]
            if choices:
                found.append(Substitution(first, last, tuple(choices[:_ALTERNATIVES])))
    chosen: list[Substitution] = []
    for one in sorted(found, key=lambda one: (-one.choices[0][0].score * (one.last - one.first + 2), one.first)):
        if all(one.last < other.first or other.last < one.first for other in chosen):
            chosen.append(one)
    return sorted(chosen, key=lambda one: one.first)


def _is_part_of_a_term(parse: Parse, first: int, last: int) -> bool:
    """ "motion" in "motion picture", or either half of a hyphenated word."""
    start, end = parse.tokens[first], parse.tokens[last]
    hyphen = parse.text[start.start - 1 : start.start] == "-" or parse.text[end.end : end.end + 1] == "-"
    return hyphen or end.dep == "compound" or (first == last and bool(parse.children(end, "compound")))


def _worded(parse: Parse, first: int, last: int, rule: Rule, model: NgramModel) -> Iterator[str]:
    text = inflected(rule.rewrite, parse.tokens[first].tag) if is_by_lemma(rule.pattern) else rule.rewrite
    if not text or (is_by_lemma(rule.pattern) and rule.rewrite in parse.content_lemmas):  # it would say a word twice
        return
    left = parse.text[: parse.tokens[first].start]
    right = terms(parse.text[parse.tokens[last].end :])[:2]
    old, new = (_misfit(model, terms(left)[-2:], terms(words), right) for words in (parse.words(first, last), text))
    if new <= old + _WORSE_FIT:
        yield text


def _misfit(model: NgramModel, left: tuple[str, ...], words: tuple[str, ...], right: tuple[str, ...]) -> float:
    if left[-1:] in (("a",), ("an",)):
        left = (*left[:-1], article_before(words[0]) or left[-1])
    return sum(model.losses([*left, *words, *right])[len(left) : -1])


def inflected(phrase: str, tag: str) -> str | None:
    from lemminflect import getInflection

    lemma, _, particle = phrase.partition(" ")
    if tag.startswith("RB") or tag in ("NN", "JJ", "VB"):
        return phrase
    forms = getInflection(lemma, tag=tag, inflect_oov=False) if lemma != "be" else ()
    return f"{forms[0]} {particle}".strip() if forms else None
