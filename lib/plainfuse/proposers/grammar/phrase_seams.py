"""Seams at which a relative clause, a participle, an aside or part of a list becomes a sentence."""

from collections.abc import Iterator
from itertools import pairwise

from plainfuse.proposers.grammar.seams import (
    Seam,
    Words,
    commas_in,
    finite_verbs,
    has_any,
    is_listed,
    is_short,
    length,
    main_verb,
    named_again,
    opening_words,
    repeated,
    spoken,
    top_of,
    unbracketed,
)
from plainfuse.proposers.grammar.surroundings import is_actor
from plainfuse.proposers.grammar.uses import Piece, stretch
from plainfuse.text.clauses import FINITE, SUBJECTS, finite_part, is_indefinite, is_negated, is_past
from plainfuse.text.inflection import inflected, is_plural, subject_of
from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import Parse, Token

_LONGEST_LEAD = 9  # tokens
_NOUNS = ("NOUN", "PROPN")


def _tails(parse: Parse, words: Words) -> Iterator[tuple[Words, Token, Words]]:
    """At each comma that follows a whole sentence: that sentence, its verb, and the rest from the comma on."""
    if any(token.text in ";:" for token in unbracketed(parse, words)):  # its commas may be those of a list
        return
    for comma in commas_in(parse, words):
        left, rest = words[:comma], words[comma:]
        if len(rest) > 2 and (verb := main_verb(parse, left)) and verb.index < comma - 1:
            yield left, verb, rest


def _opens_a_noun_phrase(word: Token) -> bool:
    return word.pos in (*_NOUNS, "ADJ", "DET", "NUM") or word.tag in ("VBG", "PRP$")


def _runs_to_the_end(parse: Parse, words: Words) -> bool:
    """Whether every comma in a phrase parts the items of one list, so that none goes back to the main clause."""
    outside, commas = unbracketed(parse, words), commas_in(parse, words)
    if not commas:
        return True
    joins = [token.index for token in outside if token.lower in ("and", "or", "and/or")]
    followers = [parse.at(comma + 1 + (parse.at(comma + 1).pos == "CCONJ")) for comma in commas]
    if not all(map(_opens_a_noun_phrase, followers)):
        return False
    is_pair = len(commas) == 1 and commas[0] + 1 in joins
    return bool(joins) and joins[0] > commas[-1] and not is_pair and not has_any(followers, "subordinators")


def relative_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "A, which does B". "This" is as open in what it refers to as the "which" that it replaces."""
    for left, _, (_, which, *right) in _tails(parse, words):
        finite = next((token for token in right if token.pos != "ADV"), which)
        if which.lower != "which" or finite.tag not in FINITE or not _runs_to_the_end(parse, right):
            continue
        # After "avoid X, which harms", "this" would be the avoiding.
        if has_any(left, "averting"):
            continue
        if any(token.lower == "which" for token in left) or finite.lower in ("shall", "must"):
            continue
        # A second "this" would be taken for the first, and "this is to" for a purpose.
        if any(token.lower in ("this", "these") and token.dep in SUBJECTS for token in left):
            continue
        if finite.lemma == "be" and parse.at(finite.index + 1).tag == "TO":
            continue
        noun = left[-1]
        verb = parse.tokens[finite.head] if finite.dep in ("aux", "auxpass") else finite
        is_named = noun.pos == "PROPN" or is_actor(parse, noun) or is_actor(parse, parse.tokens[verb.head])
        if (is_named and verb.lemma != "mean") or subject_of(parse, verb) != which or top_of([which, *right]) != verb:
            continue
        shows_number = finite.tag in ("VBZ", "VBP") or finite.lemma == "be"
        if shows_number or noun.tag == "NN":
            pronoun = "these" if finite.tag == "VBP" or finite.lower == "were" else "this"
            short = is_short(left, right)
            yield Seam("relative", ", which", noun.end, right[0].start, right[0], subject=(pronoun,), is_short=short)


def result_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "A may happen, causing B" becomes "This may cause B"."""
    for left, verb, (_, participle, *right) in _tails(parse, words):
        if participle.tag != "VBG" or participle.lemma not in word_list("result_verbs") or is_negated(parse, verb):
            continue
        has_a_twin = any(t.tag == "VBG" and parse.at(t.index - 1).lower in ("and", "or", ",") for t in right)
        if has_a_twin or not _runs_to_the_end(parse, right) or has_any(left[verb.index :], "conditionals"):
            continue
        modals = [token.lemma for token in left if token.tag == "MD"]
        is_a_plain_claim = subject_of(parse, verb) and not (is_past(parse) or parse.children(verb, "xcomp", "ccomp"))
        if len(modals) > 1 or set(modals) - {"may", "can", "could", "might", "will", "would"} or not is_a_plain_claim:
            continue
        if said := f"{modals[0]} {participle.lemma}" if modals else inflected(participle.lemma, "VBZ"):
            place = left[-1].end, participle.end, right[0]
            yield Seam("result", ",", *place, after=(said,), detail=participle.lemma, is_short=is_short(left, right))


def _lead(words: Words, name: str) -> Words:
    """The comma, the longest phrase of that list after it, and any comma after that."""
    size = max((size for size in range(2, _LONGEST_LEAD) if is_listed(words[1:size], name)), default=0)
    has_a_comma = 0 < size < len(words) and words[size].text == ","
    return words[: size + has_a_comma]


def _is_a_list_of_things(parse: Parse, words: Words) -> bool:
    opens_well = _opens_a_noun_phrase(words[0])
    clauses = sum(token.tag in ("WDT", "WP") for token in words)
    return opens_well and len(finite_verbs(parse, words)) <= clauses and _runs_to_the_end(parse, words)


def example_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "A, including B and C". After another list, nobody could tell what these are examples of."""
    for left, verb, rest in _tails(parse, words):
        lead = _lead(rest, "example_leads")
        right, predicate = rest[len(lead) :], left[verb.index :]
        follows_a_list = len(commas_in(parse, predicate)) > 1 or any(
            t.lower in ("such", "including") for t in predicate
        )
        if lead and right and _is_a_list_of_things(parse, right) and not follows_a_list:
            yield Seam("examples", spoken(lead), left[-1].end, right[0].start, right[0], is_short=is_short(left, right))


def limit_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "A, depending on B". "This" will stand for all of A, so A must be one clause."""
    for left, verb, rest in _tails(parse, words):
        lead = _lead(rest, "limit_leads")
        right, predicate = rest[len(lead) :], left[verb.index + 1 :]
        is_one_clause = not finite_verbs(parse, predicate) and not parse.children(verb, "conj")
        if spoken(lead) in (", especially", ", particularly") and right and right[0].tag not in ("IN", "WRB"):
            continue  # it singles out a noun, and no case
        has_a_subject = bool(parse.children(verb, "nsubj", "nsubjpass", "expl")) and "then" not in spoken(left).split()
        if lead and right and is_one_clause and has_a_subject and _runs_to_the_end(parse, right):
            short = is_short(left, right) or length(left) < 10
            yield Seam("limit", spoken(lead), left[-1].end, right[0].start, right[0], is_short=short)


def definition_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "X is a disorder that does B"."""
    root = parse.roots[0]
    subject, kinds = subject_of(parse, root), parse.children(root, "attr")
    if root.lower != "is" or not subject or not kinds or is_negated(parse, root) or is_indefinite(parse, subject):
        return
    left = words[: kinds[0].index + 1]
    that, *right = *words[kinds[0].index + 1 :], parse.tokens[-1]
    is_a_thing = is_indefinite(parse, kinds[0]) and not is_actor(parse, kinds[0]) and subject.dep == "nsubj"
    is_a_thing &= bool(parse.children(kinds[0], "amod", "compound"))  # "X is a disorder." says too little
    if that.lower in ("that", "which") and right and right[0].tag in ("VBZ", "MD") and is_a_thing:
        place = that.lower, left[-1].end, right[0].start, right[0]
        yield Seam("definition", *place, subject=("it",), detail=kinds[0].lemma, is_short=is_short(left, right))


def aside_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """An aside between the subject and its verb: "X, which is B, does A", "X, such as B, do A"."""
    root = parse.roots[0]
    subject, verb_at = subject_of(parse, root), finite_part(parse, root).index
    commas = commas_in(parse, words[:verb_at])
    if not subject or len(commas) < 2 or commas[-1] != verb_at - 1 or opening_words(parse, root, words):
        return
    noun, aside, predicate = words[: commas[0]], words[commas[0] : commas[-1]], words[verb_at:]
    if top_of(noun) != subject or finite_verbs(parse, noun) or len(aside) < 4 or has_any(noun, "quantifiers"):
        return
    short, lead = is_short([*noun, *predicate], aside), _lead(aside, "example_leads")
    if lead and noun[-1] == subject and subject.tag == "NNS" and _is_a_list_of_things(parse, aside[len(lead) :]):
        body = aside[len(lead)]
        before = " ", stretch(parse, verb_at, words[-1].index)
        after = (stretch(parse, body.index, aside[-1].index),)
        name = (repeated(parse, subject),)
        yield Seam("aside", spoken(lead), subject.end, words[-1].end, body, before, name, after, is_short=short)
    elif noun[-1] == subject and not is_indefinite(parse, subject) and (again := named_again(parse, subject)):
        said = _said_of(parse, subject, aside[1:])
        lead_word = aside[1].lower if aside[1].tag in ("WDT", "WP") else ""
        if said:
            place = f", {lead_word}".strip(), subject.end, predicate[0].start, predicate[0]
            yield Seam("described", *place, said, again, is_short=short)


def _said_of(parse: Parse, subject: Token, aside: Words) -> tuple[Piece, ...]:
    """The aside as a predicate of the subject."""
    if not _runs_to_the_end(parse, aside):
        return ()
    if aside[0].lower in ("which", "who") and aside[1].tag in FINITE:
        is_general = subject.tag == "NNS" and not parse.children(subject, "det", "poss")  # the comma may be a slip
        return () if is_general else (" ", stretch(parse, aside[1].index, aside[-1].index))
    if aside[0].lower in ("a", "an") and is_plural(parse, subject) is False and not commas_in(parse, aside):
        return " is ", stretch(parse, aside[0].index, aside[-1].index)
    return ()


def list_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "Signs include A, B, C, D, E and F" parts in the middle of the list."""
    root = parse.roots[0]
    subject, helper = subject_of(parse, root), finite_part(parse, root)
    again = named_again(parse, subject) if subject else ()
    if root.lemma not in word_list("listing_verbs") or not again or opening_words(parse, root, words):
        return
    listed = words[root.index + 1 :]
    is_plain = root.index - helper.index <= 1 and root.tag != "VBN" and not is_negated(parse, root)
    if not is_plain or not listed or not _is_a_list_of_things(parse, listed):
        return
    edges = [root.index, *commas_in(parse, listed), len(words)]
    items = [words[start + 1 : end] for start, end in pairwise(edges)]
    if len(items) < 4 or not _are_items_of_one_list(parse, items):
        return
    half = len(items) // 2
    joint, body = items[half - 1], items[half]
    before = ", and " if half > 2 else " and ", stretch(parse, joint[0].index, joint[-1].index)
    modal: tuple[Piece, ...] = (" ", stretch(parse, helper.index, helper.index)) if helper != root else ()
    place = root.lemma, items[half - 2][-1].end, body[0].start, body[0]
    short = length(words) < (18 if len(items) > 4 else 26)
    yield Seam("list", *place, before, (*again, *modal), (f"{root.lower} ",), is_short=short)


def _are_items_of_one_list(parse: Parse, items: list[Words]) -> bool:
    """Not "swelling of the face, lips, and tongue", "hot, dry skin", or a list that is itself an example."""
    bare = [unbracketed(parse, item) for item in items]
    if not all(bare) or bare[-1][0].lower != "and" or any(item[-1].pos not in _NOUNS for item in bare[:-1]):
        return False
    for item, following in pairwise(bare):
        if any(token.lower in ("such", "including", "like", "either", "both") or token.text in ":;" for token in item):
            return False
        may_go_on = any(token.pos in ("ADP", "PART", "SCONJ") or token.tag == "WDT" for token in item)
        if may_go_on and length(following) <= 2 + (following is bare[-1]):
            return False
    return True
