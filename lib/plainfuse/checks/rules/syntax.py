"""Each sentence is whole, and its words agree.

The parser errs, so a fault counts only if the same words show no such fault in the source.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, takewhile

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.clauses import FINITE, SUBJECTS, finite_part, is_imperative, is_verb, number_of
from plainfuse.text.cues import cues
from plainfuse.text.lexicon import data_file, word_list
from plainfuse.text.thesaurus import is_word
from plainfuse.text.tokens import Parse, Token


def syntax(case: Case) -> Iterator[Finding]:
    splits = len(case.candidate.roots) > len(case.source.roots)
    if splits or all(_is_whole(case.source, root) for root in case.source.roots):
        for root in case.candidate.roots:
            if not (_is_whole(case.candidate, root) or _hides_its_verb(case, root)):
                yield in_text("fragment", "this is not a whole sentence", *case.candidate.subtree(root))
    for faults in (_disagreements, _misfits):
        allowed = {fault.reason for fault in faults(case.source)}
        yield from (fault for fault in faults(case.candidate) if fault.reason not in allowed)
    yield from _lost_article(case)


def _is_whole(parse: Parse, root: Token) -> bool:
    """Whether a sentence has a main clause: one with a subject, a finite verb and no word that makes it depend."""
    words = parse.subtree(root)
    if is_imperative(parse, root) or words[-1].text == "?":
        return True
    if words[0].lower in ("which", "and", "or") and words[1:] and is_verb(words[1]):
        return False
    commas = any(word.text == "," for word in words)
    if words[0].dep == "mark" and words[0].head == root.index and not commas:
        return False
    for verb in (word for word in words if is_verb(word) and word.dep not in ("aux", "auxpass", "relcl")):
        finite = finite_part(parse, verb)
        mistagged = finite.tag in ("VBN", "VB") and finite == verb and not parse.children(verb, "agent")
        subjects = parse.children(verb, *SUBJECTS) or (verb == root and parse.children(verb, "attr", "npadvmod"))
        if (subjects and (finite.tag in FINITE or mistagged) and verb != words[0]) or (
            commas and verb == root and verb.tag == "VB"
        ):
            return True
    return False


def _hides_its_verb(case: Case, root: Token) -> bool:
    """In a short sentence the tagger often takes the verb for a noun: "The frogs feed all year"."""
    from lemminflect import getAllLemmas

    words = case.candidate.subtree(root)
    finite = {token.lower for token in case.source.tokens if token.tag in FINITE}
    for before, word in pairwise(
        takewhile(lambda word: word.tag not in ("WDT", "WP", ",") and word.dep != "mark", words)
    ):
        new_verb = (
            word in case.new
            and word.tag == "NNS"
            and word.stem in case.stands_for
            and "VERB" in getAllLemmas(word.lower)
        )
        was_verb = word.lower in finite and word.tag not in ("VBN", "VBD")
        if before.pos in ("NOUN", "PROPN", "PRON") and (
            new_verb or was_verb or word.tag in ("VBZ", "VBP") or _has_an_object(case.candidate, word)
        ):
            return True
    return False


def _has_an_object(parse: Parse, word: Token) -> bool:
    """A noun is not followed at once by an article or an amount: "a permit costs £45"."""
    return word.tag == "NNS" and (
        parse.at(word.index + 1).lower in ("a", "an") or parse.at(word.index + 1).pos == "SYM"
    )


def _disagreements(parse: Parse) -> Iterator[Finding]:
    for token in parse.tokens:
        head = parse.tokens[token.head]
        if (token.dep in ("nsubj", "nsubjpass") or (token.dep == "attr" and parse.children(head, "expl"))) and is_verb(
            head
        ):
            verb = finite_part(parse, head)
            singular = verb.tag == "VBZ" or verb.lower == "was"
            plural = verb.lower in ("are", "were") or (verb.tag == "VBP" and head.dep == "ROOT")
            if (singular, plural) == {"one": (False, True), "many": (True, False)}.get(number_of(parse, token) or ""):
                yield in_text("agreement", f'"{token.lower}" does not agree with "{verb.lower}"', token, verb)
        elif token.dep == "det" and head.index == token.index + 1:
            wanted = {"a": "one", "an": "one", "this": "one", "each": "one", "these": "many", "those": "many"}
            if {wanted.get(token.lower), number_of(parse, head)} == {"one", "many"}:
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
    for root in parse.roots:
        sentence = parse.subtree(root)
        if sentence[0].lower in ("although", "though") and any(
            a.text == "," and b.lower == "but" for a, b in pairwise(sentence)
        ):
            yield in_text("syntax", '"although" and "but" say the same', sentence[0])
        if sentence[0].pos == "SCONJ":
            continue
        reports = any(cue.first == root for cue in cues(parse, "reporting"))
        for clause in parse.children(root, "ccomp") if not reports else ():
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
    first = parse.subtree(noun)[0]
    marked = parse.children(noun, "det", "poss", "nummod") or parse.at(first.index - 1).tag in ("DT", "PRP$", "POS")
    return (
        common and in_a_phrase and not marked and first.tag != "DT" and noun.lower not in word_list("article_optional")
    )


def _stranded(parse: Parse, preposition: Token) -> bool:
    """A preposition may end a clause whose object came before: "the town that she lives in"."""
    return preposition.dep == "prt" or any(
        word.dep in ("relcl", "acl", "ccomp", "xcomp") or parse.children(word, "auxpass")
        for word in parse.ancestors(preposition)
    )
