"""Each sentence is whole. The parser errs, so a fragment counts only after a split, or if the source shows none."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.clauses import FINITE, SUBJECTS, finite_part, is_imperative, is_verb
from plainfuse.text.tokens import Parse, Token


def fragments(case: Case) -> Iterator[Finding]:
    splits = len(case.candidate.roots) > len(case.source.roots)
    if splits or all(_is_whole(case.source, root) for root in case.source.roots):
        for root in case.candidate.roots:
            if not (_is_whole(case.candidate, root) or _hides_its_verb(case, root)):
                yield in_text("fragment", "this is not a whole sentence", *case.candidate.subtree(root))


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
    if commas and is_verb(root) and root.tag == "VB":
        return True
    verbs = (word for word in words[1:] if is_verb(word) and word.dep not in ("aux", "auxpass", "relcl"))
    return any(_heads_a_clause(parse, verb, root) for verb in verbs)


def _heads_a_clause(parse: Parse, verb: Token, root: Token) -> bool:
    finite = finite_part(parse, verb)
    mistagged = finite.tag in ("VBN", "VB") and finite == verb and not parse.children(verb, "agent")
    subjects = parse.children(verb, *SUBJECTS) or (verb == root and parse.children(verb, "attr", "npadvmod"))
    return bool(subjects) and (finite.tag in FINITE or mistagged)


def _hides_its_verb(case: Case, root: Token) -> bool:
    """In a short sentence the tagger often takes the verb for a noun: "The frogs feed all year"."""
    words = case.candidate.subtree(root)
    first_clause = takewhile(lambda word: word.tag not in ("WDT", "WP", ",") and word.dep != "mark", words)
    after_nouns = (word for before, word in pairwise(first_clause) if before.pos in ("NOUN", "PROPN", "PRON"))
    finite = {token.lower for token in case.source.tokens if token.tag in FINITE}
    for word in after_nouns:
        was_a_verb = word.lower in finite and word.tag not in ("VBN", "VBD")
        if was_a_verb or word.tag in ("VBZ", "VBP"):
            return True
        if word.tag == "NNS" and (_has_an_object(case.candidate, word) or _is_a_new_verb(case, word)):
            return True
    return False


def _has_an_object(parse: Parse, word: Token) -> bool:
    """A noun is not followed at once by an article or an amount: "a permit costs £45"."""
    following = parse.at(word.index + 1)
    return following.lower in ("a", "an") or following.pos == "SYM"


def _is_a_new_verb(case: Case, word: Token) -> bool:
    from lemminflect import getAllLemmas

    return word in case.new and word.stem in case.stands_for and "VERB" in getAllLemmas(word.lower)
