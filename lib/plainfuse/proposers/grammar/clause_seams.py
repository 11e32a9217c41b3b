"""Seams between two clauses, or between two things that are said of one subject."""

from collections.abc import Iterator
from itertools import dropwhile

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
    spoken,
    top_of,
    unbracketed,
)
from plainfuse.proposers.grammar.uses import Piece, stretch
from plainfuse.text.clauses import FINITE, SUBJECTS, finite_part, is_indefinite, is_negated, is_past, is_verb
from plainfuse.text.inflection import subject_of
from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import Parse, Token

_MARKS = (",", ";", ":", "—", "–")
_LONGEST_LINK = 6  # tokens, as in "provided , however , that"
_LONG_CONDITION = 13  # words
_LONGEST_SUBJECT = 10  # tokens
_WORTH_A_SENTENCE = 10  # words, before a link that takes four or five to say again


def _links(parse: Parse, words: Words) -> Iterator[tuple[Words, Words, Words]]:
    """Each mark or linking phrase outside brackets, with the words to its left and to its right."""
    done = 2
    for token in unbracketed(parse, words):
        if token.index < done:
            continue
        start = token.index + (token.text in _MARKS)
        ends = range(start + 1, start + _LONGEST_LINK)
        end = max((at for at in ends if is_listed(words[start:at], "clause_links")), default=start)
        if end > start or token.text in _MARKS[1:]:
            done = end + (parse.at(end).text == "," and parse.at(end - 1).pos in ("ADV", "NOUN"))
            if done < len(words):
                yield words[: token.index], words[token.index : done], words[done:]


def clause_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "A, but B", "A; B", "A, unless B"."""
    for left, link, right in _links(parse, words):
        first, second = main_verb(parse, left), main_verb(parse, right)
        if first and second and _parts_cleanly(parse, left, link, right, first, second):
            is_a_contrast = link[-1].lower in ("but", "although", "though") or link[-2:][0].lower == "except"
            body = right[1] if is_a_contrast and right[0].text == "," else right[0]
            yield Seam("clause", spoken(link), left[-1].end, body.start, body, is_short=is_short(left, right))


def _parts_cleanly(parse: Parse, left: Words, link: Words, right: Words, first: Token, second: Token) -> bool:
    said, outside = {token.lower for token in link}, unbracketed(parse, left)
    is_half_a_pair = has_any(outside, "first_halves") or "not only" in spoken(left) or "not just" in spoken(left)
    is_a_relative = right[0].lower in ("which", "that") or spoken(right[1:3]) in ("of which", "of whom")
    if is_half_a_pair or is_a_relative:
        return False
    if finite_part(parse, second).tag == "VBD" and not any(token.tag == "VBD" for token in left):
        return False  # more often a participle than a change of tense
    if not parse.children(second, *SUBJECTS) and link[0].text in (",", link[-1].text) and link[0].text != ";":
        # A command, or a verb that shares the first one's subject.
        is_surely_a_command = "so" in said or right[0].lower in ("please", "be")
        if not (is_surely_a_command and link[0].text == ","):
            return False
    if link[0].text == ";":
        is_a_list = any(token.text == ";" for token in unbracketed(parse, [*left, *right]))
        return not is_a_list and not ("and" in said and opening_words(parse, first, left))
    if link[0].text in ("—", "–") and len(link) == 1:
        return not any(token.text in ("—", "–") for token in (*left, *right))
    return _link_can_go(parse, left, link, right, first, second)


def _link_can_go(parse: Parse, left: Words, link: Words, right: Words, first: Token, second: Token) -> bool:
    """Whether a new sentence can say what the link said, and nothing in the first clause governs the second."""
    said, is_marked = {token.lower for token in link}, link[0].text in _MARKS
    later = [token for token in unbracketed(parse, left) if token.index > first.index]
    is_reported = any(token.dep == "ccomp" or (token.lower, token.dep) == ("that", "mark") for token in later)
    has_a_later_clause = any(token.tag in FINITE for token in later)
    if "and" in said or "or" in said:
        is_governed = opening_words(parse, first, left) or has_any(later, "subordinators") or is_reported
        shares_an_end = not is_marked and has_any(right, "subordinators")
        may_be_a_noun = not is_marked and _may_join_two_nouns(parse, left, right, second)
        is_one_of_three = any(token.lower in ("but", "so") for token in later)
        return not (
            is_governed or shares_an_end or is_one_of_three or may_be_a_noun or (has_a_later_clause and not is_marked)
        )
    if "so" in said and not parse.children(first, *SUBJECTS):
        return False  # after a command it gives the purpose
    if "_".join(token.lower for token in link if token.text != ",") in word_list("free_links"):
        return not (is_reported or has_any(later, "conditionals")) and (is_marked or not has_a_later_clause)
    if said & {"because", "since"}:
        is_long = length(left) > (3 if is_marked else 2) * _WORTH_A_SENTENCE  # the reason may be for its last phrase
        if is_long or (not is_marked and _may_govern_a_reason(parse, first, left)):
            return False
    elif "provided" in said and any(token.lower == "shall" for token in right):
        return False  # a statute's proviso is a rule of its own, and no condition
    elif not parse.children(first, *SUBJECTS) or length(left) < _WORTH_A_SENTENCE or has_any(right, "exceptions"):
        return False
    # "This ..." will stand for the whole first part, so the clause must belong to the main verb, and run to the end.
    top = next((token for token in (second, *parse.ancestors(second)) if token.head < link[0].index), second)
    return not (has_a_later_clause or is_reported or parse.children(second, "conj")) and top.head == first.index


def _may_join_two_nouns(parse: Parse, left: Words, right: Words, verb: Token) -> bool:
    """As a bare "and" does in "... to sole traders and limited companies can't ..."."""
    are_alike = left[-1].pos in ("NOUN", "PROPN") and right[0].pos in ("NOUN", "PROPN", "ADJ", "VERB")
    return are_alike or finite_part(parse, verb).index - right[0].index > _LONGEST_SUBJECT


def _may_govern_a_reason(parse: Parse, verb: Token, words: Words) -> bool:
    """As in "is not void because ...", "may be refused because ..." and "some fail because ..."."""
    is_hedged = finite_part(parse, verb).lower in ("may", "might", "can", "could") or has_any(words, "vague_amounts")
    is_hedged |= any(is_indefinite(parse, subject) for subject in parse.children(verb, *SUBJECTS))
    is_conditional = has_any(words, "conditionals") or not parse.children(verb, *SUBJECTS)
    return is_negated(parse, verb) or is_hedged or is_conditional or words[-1].pos == "ADV"


def front_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "Although A, B", "If A, B"."""
    commas = commas_in(parse, words)
    start = commas[0] + 1 if commas and is_listed(words[: commas[0]], "sentence_links") else 0
    size = next((size for size in (2, 1) if is_listed(words[start : start + size], "front_links")), 0)
    if not size:
        return
    lead = spoken(words[start : start + size])
    for comma in commas:
        left, right = words[start + size : comma], words[comma + 1 :]
        right = right[1:] if right and right[0].lower == "then" else right
        first, second = main_verb(parse, left), main_verb(parse, right)
        if not first or not second or second.dep != "ROOT" or opening_words(parse, second, right):
            continue
        if words[start + size - 1].head != first.index:
            continue  # the opening clause ended at an earlier comma
        if _stands_first(parse, lead, first, left) and not has_any(right[:1], "sentence_links"):
            is_condition = lead in word_list("conditionals")
            is_long = length(left) >= _LONG_CONDITION and length(right) >= 7 and length(words) >= 2 * _LONG_CONDITION
            short = not is_long if is_condition else is_short(left, right)
            before = (stretch(parse, left[0].index, left[-1].index),)
            yield Seam("front", lead, words[start].start, right[0].start, right[0], before, is_short=short)
            return


def _stands_first(parse: Parse, lead: str, verb: Token, words: Words) -> bool:
    """Whether an opening clause makes a sentence without its first word."""
    subject = subject_of(parse, verb)
    if not subject or is_past(parse) or not words[0].text.isalpha() or subject.lower in word_list("third_persons"):
        return False
    after_a_comma = list(dropwhile(lambda token: token.text != ",", unbracketed(parse, words)))[1:]
    if finite_verbs(parse, after_a_comma) and verb.index < after_a_comma[0].index and after_a_comma[0].tag != "CC":
        return False  # the main clause may have begun at that comma
    finite = finite_part(parse, verb)
    if lead == "since" and (finite.tag == "VBD" or (finite.lemma == "have" and finite != verb)):
        return False  # it may tell the time, and give no reason
    if lead in ("while", "whilst"):  # it may tell the time, and concede nothing
        return subject.lower != "you" and verb.tag not in ("VBG", "VBN")
    return not any(token.lower in ("any", "ever") for token in words[: verb.index - words[0].index])


def predicate_seams(parse: Parse, words: Words) -> Iterator[Seam]:
    """ "It is A and may do B", and "It must do A and do B", where the second verb shares the auxiliary too."""
    root = parse.roots[0]
    subject = subject_of(parse, root)
    for left, link, right in _links(parse, words):
        verb = top_of(right)
        if not verb or [verb] != parse.children(root, "conj") or not is_verb(verb) or parse.children(verb, *SUBJECTS):
            continue
        if not subject or not (again := named_again(parse, subject, left)):
            continue
        offers_a_choice = any(word.lower == "or" for word in parse.children(verb, "cc"))
        if link[-1].lower not in ("and", "but") or offers_a_choice or main_verb(parse, left) != root:
            continue
        if not _is_complete(parse, root, left) or not _is_free_of(parse, root, left, link):
            continue
        finite, helper = finite_part(parse, verb), finite_part(parse, root)
        opens_it = all(token.pos == "ADV" for token in right if token.index < finite.index)
        place = spoken(link), left[-1].end, right[0].start, right[0]
        may_be_an_infinitive = finite.tag == "VBP" and any(token.tag == "VB" for token in left)
        shares_an_end = any(word.text == "," and parse.at(word.index + 1).pos == "ADP" for word in right)
        if may_be_an_infinitive or shares_an_end:
            continue
        if opens_it and _is_surely_finite(parse, finite, helper):
            yield Seam("predicate", *place, subject=again, is_short=is_short(left, right))
        elif right[0] == finite and finite.tag == "VB" and _shares_only_the_modal(parse, root, left, right):
            modal: tuple[Piece, ...] = (" ", stretch(parse, helper.index, helper.index))
            yield Seam("infinitive", *place, subject=(*again, *modal), is_short=is_short(left, right))


def _is_complete(parse: Parse, verb: Token, words: Words) -> bool:
    """Whether the first verb has its own object: not "must sign [and date the form]"."""
    complements = parse.children(verb, "dobj", "attr", "acomp", "prep", "xcomp", "agent", "oprd")
    has_one = any(verb.index < word.index <= words[-1].index for word in complements)
    return has_one and words[-1].pos not in ("ADP", "PART", "ADV") and length(words[verb.index :]) > 2


def _is_free_of(parse: Parse, verb: Token, left: Words, link: Words) -> bool:
    """Whether nothing in the first part governs the second, or could be what the second is really joined to."""
    later = unbracketed(parse, left[verb.index + 1 :])
    if finite_verbs(parse, later) or has_any(later, "subordinators") or any(t.text in ":;" for t in later):
        return False
    if any(token.lower in ("both", "either", "only", "such", "so") for token in left):
        return False
    return link[-1].lower == "but" or not opening_words(parse, verb, left)


def _is_surely_finite(parse: Parse, finite: Token, helper: Token) -> bool:
    """A word such as "opened" or "open" may lean on the first verb's auxiliary, so it must match that verb."""
    if finite.tag == "MD" or finite.lower in ("is", "are", "was", "were", "has", "does"):
        return True
    return finite.tag in FINITE and finite.tag == helper.tag and (helper.dep == "ROOT" or finite.tag == "VBZ")


def _shares_only_the_modal(parse: Parse, verb: Token, left: Words, right: Words) -> bool:
    helper = finite_part(parse, verb)
    has_another_infinitive = any(token.tag == "VB" for token in left[verb.index + 1 :])
    # What may be done together is not always allowed apart, so only what must or will be done is parted.
    is_plain = helper.lower in ("must", "shall", "should", "will") and not is_negated(parse, verb)
    is_qualified = any(token.dep != "auxpass" for token in left[helper.index + 1 : verb.index])  # "may, if ..., do"
    return is_plain and not (has_another_infinitive or is_qualified or has_any(right, "subordinators"))
