"""The words of a sentence agree, and fit together.

The parser errs, so a fault counts only if the same words show no such fault in the source.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.clauses import SUBJECTS, finite_part, is_verb, number_of
from plainfuse.text.cues import cues
from plainfuse.text.lexicon import data_file, word_list
from plainfuse.text.thesaurus import is_word
from plainfuse.text.tokens import Parse, Token

_DETERMINERS = {"a": "one", "an": "one", "this": "one", "each": "one", "these": "many", "those": "many"}


def syntax(case: Case) -> Iterator[Finding]:
    for faults in (_disagreements, _misfits, _misjoined):
        allowed = {fault.reason for fault in faults(case.source)}
        yield from (fault for fault in faults(case.candidate) if fault.reason not in allowed)
    yield from _lost_article(case)


def _disagreements(parse: Parse) -> Iterator[Finding]:
    for token in parse.tokens:
        head = parse.tokens[token.head]
        is_subject = token.dep in ("nsubj", "nsubjpass") or (token.dep == "attr" and parse.children(head, "expl"))
        if is_subject and is_verb(head):
            verb = finite_part(parse, head)
            singular = verb.tag == "VBZ" or verb.lower == "was"
            plural = verb.lower in ("are", "were") or (verb.tag == "VBP" and head.dep == "ROOT")
            if singular != plural and number_of(parse, token) == ("many" if singular else "one"):
                yield in_text("agreement", f'"{token.lower}" does not agree with "{verb.lower}"', token, verb)
        elif token.dep == "det" and head.index == token.index + 1:
            numbers = {_DETERMINERS.get(token.lower), number_of(parse, head)}
            if numbers == {"one", "many"}:
                yield in_text("agreement", f'"{token.lower}" does not agree with "{head.lower}"', token, head)


def _misfits(parse: Parse) -> Iterator[Finding]:
    for first, second in pairwise(parse.tokens):
        pair = f"{first.lower}/{first.tag} {second.lower}/{second.tag}"
        cannot_meet = _clashes().fullmatch(pair) and not (second.text[0].isupper() or first.text.isupper())
        if cannot_meet and not (first.tag == "IN" and _stranded(parse, first)):
            yield in_text("syntax", f'"{second.lower}" cannot follow "{first.lower}"', first, second)
    words = [token.lower for token in parse.tokens]
    for opener, closer in (("either", "or"), ("neither", "nor"), ("both", "and")):
        for token in parse.tokens if closer not in words else ():
            if token.lower == opener and token.dep == "preconj":
                yield in_text("syntax", f'"{opener}" has no "{closer}"', token)
    for verb in (token for token in parse.tokens if token.lemma in ("let", "make") and token.tag != "VBN"):
        for clause in parse.children(verb, "ccomp"):
            if any(word.tag == "TO" for word in parse.children(clause, "aux")) and parse.children(clause, "nsubj"):
                yield in_text("syntax", f'"{verb.lower}" takes no "to" before "{clause.lower}"', verb, clause)


def _misjoined(parse: Parse) -> Iterator[Finding]:
    """Two clauses with a linking word too many, or with none."""
    for root in parse.roots:
        sentence = parse.subtree(root)
        concedes = sentence[0].lower in ("although", "though")
        if concedes and any(first.text == "," and second.lower == "but" for first, second in pairwise(sentence)):
            yield in_text("syntax", '"although" and "but" say the same', sentence[0])
        if sentence[0].pos == "SCONJ" or any(cue.first == root for cue in cues(parse, "reporting")):
            continue
        for clause in parse.children(root, "ccomp"):
            between = {token.lower for token in parse.tokens[clause.index : root.index]}
            alone = parse.children(clause, *SUBJECTS) and not parse.children(clause, "mark")
            if alone and "," in between and not between & {";", ":", '"', "”", "-", "–", "—", "so", "but", "and"}:
                yield in_text("syntax", "two sentences are joined by a comma", clause, root)


@cache
def _clashes() -> re.Pattern[str]:
    return re.compile("|".join(data_file("plainfuse.checks.rules", "clashes")["pairs"]))


def _lost_article(case: Case) -> Iterator[Finding]:
    """A singular noun that needed an article in the source, and now has nothing in its place."""
    determined = {
        (case.source.at(word.index - 1).lower, token.lower)
        for token in case.source.tokens
        for word in case.source.children(token, "det")
        if word.lower in ("a", "an", "the")
    }
    bare = {token.lower for token in case.source.tokens if _is_bare(case.source, token)}
    for token in case.candidate.tokens:
        if token.lower not in bare and _is_bare(case.candidate, token):
            before = case.candidate.at(case.candidate.subtree(token)[0].index - 1)
            after_be = before.lemma == "be" and token.tag == "NN" and any(noun == token.lower for _, noun in determined)
            if after_be or (before.index >= 0 and (before.lower, token.lower) in determined):
                yield in_text("syntax", f"{token.text} lost its article", token)


def _is_bare(parse: Parse, noun: Token) -> bool:
    common = noun.tag == "NN" or (noun.tag == "NNP" and is_word(noun.lower) and bool(parse.children(noun, "compound")))
    in_a_phrase = noun.dep in ("pobj", "dobj", "nsubj", "nsubjpass", "attr") and parse.tokens[noun.head].lower != "as"
    if not (common and in_a_phrase) or noun.lower in word_list("article_optional"):
        return False
    first = parse.subtree(noun)[0]
    marked = parse.children(noun, "det", "poss", "nummod") or parse.at(first.index - 1).tag in ("DT", "PRP$", "POS")
    return not marked and first.tag != "DT"


def _stranded(parse: Parse, preposition: Token) -> bool:
    """A preposition may end a clause whose object came before: "the town that she lives in"."""
    return preposition.dep == "prt" or any(
        word.dep in ("relcl", "acl", "ccomp", "xcomp") or parse.children(word, "auxpass")
        for word in parse.ancestors(preposition)
    )
