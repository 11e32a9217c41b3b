"""A pronoun has something to stand for, and it is the same person as in the source."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.clauses import is_imperative, number_of
from plainfuse.text.lexicon import word_list
from plainfuse.text.thesaurus import broader, is_person
from plainfuse.text.tokens import Parse, Token

_KINDS = {
    word: kind
    for kind, words in {
        "he": "he him his himself",
        "she": "she her hers herself",
        "they": "they them their theirs themselves",
        "it": "it its itself",
        "i": "i me my mine",
    }.items()
    for word in words.split()
}
_RIVALS = {"he": "she", "she": "he"}
_WRONG_NUMBERS = {"it": "many", "they": "one"}


def pronouns(case: Case) -> Iterator[Finding]:
    before, now = _pronouns(case.source), _pronouns(case.candidate)
    had = {kind for kind, _ in before}
    open_in_source = {
        kind
        for kind, token in before
        if token in case.source.children(case.source.roots[0], "nsubj", "nsubjpass")
        or not any(_fits(case.source, noun, kind) for noun in case.source.tokens[: token.index])
    }
    for kind, token in now:
        rival = _RIVALS.get(kind)
        if kind not in had and (kind == "i" or rival in had):
            yield in_text("pronoun", f'"{token.text}" is not who the source speaks of', token)
        if rival and kind not in had and _a_parent_says(case, rival):
            yield in_text("pronoun", f'the source does not say "{token.text}", and the writers disagree', token)
        if kind in _WRONG_NUMBERS and _subject_number(case, token) == _WRONG_NUMBERS[kind]:
            yield in_text("pronoun", f'"{token.text}" does not agree with what it stands for', token)
        if kind != "i" and kind not in open_in_source and not _has_antecedent(case.candidate, token, kind):
            yield in_text("pronoun", f'"{token.text}" stands for nothing before it', token)
    if case.is_fusion and _mixes_persons(case.candidate) and not any(map(_mixes_persons, case.parents)):
        they = next(token for token in case.candidate.tokens if token.lower == "they")
        yield in_text("pronoun", 'one writer\'s "you" meets another\'s "they"', they)
    if any(token.lower == "their" for _, token in before) and _plural_became_you(case):
        for _, token in now:
            if token.lower == "their":
                yield in_text("pronoun", '"their" lost its owner to "you"', token)


def _a_parent_says(case: Case, kind: str) -> bool:
    return any(kind == other for parent in case.parents for other, _ in _pronouns(parent))


def _plural_became_you(case: Case) -> bool:
    """ "Applicants ... their" may become "you ... your", but not "you ... their"."""
    subject = next((token for token in case.candidate.tokens if token.dep in ("nsubj", "nsubjpass")), None)
    if not subject or subject.lower != "you" or case.source.has(subject):
        return False
    return any(token.tag == "NNS" and token.dep.startswith("nsubj") for token in case.lost)


def _mixes_persons(parse: Parse) -> bool:
    return {"you", "they"} <= {token.lower for token in parse.tokens}


def _subject_number(case: Case, pronoun: Token) -> str | None:
    """For a pronoun that is a subject, the number of the noun that its verb has in the source."""
    verb = case.candidate.tokens[pronoun.head]
    same = [token for token in case.source.tokens if token.stem == verb.stem and token.is_content]
    if pronoun.dep.startswith("nsubj") and len(same) == 1:
        old = same[0]
        while old.dep == "conj" and not case.source.children(old, pronoun.dep):
            old = case.source.tokens[old.head]
        for subject in case.source.children(old, pronoun.dep):
            return number_of(case.source, subject) if not _may_be_they(subject) else None
    return None


def _pronouns(parse: Parse) -> list[tuple[str, Token]]:
    return [(_KINDS[token.lower], token) for token in parse.tokens if token.lower in _KINDS and token.pos == "PRON"]


def _has_antecedent(parse: Parse, pronoun: Token, kind: str) -> bool:
    head = parse.tokens[pronoun.head]
    if pronoun.lower == "it" and pronoun.dep != "pobj" and parse.children(head, "ccomp", "xcomp", "advcl"):
        return True  # "it is hard to say"
    if pronoun.lower == "it" and is_imperative(parse, parse.roots[pronoun.sentence]) and not pronoun.sentence:
        return True  # the thing whose label this is
    # In an opening phrase, a pronoun may point forward to the subject: "In his will, Smith ...".
    subjects = parse.children(parse.roots[pronoun.sentence], "nsubj", "nsubjpass")
    ahead = [subject for subject in subjects if pronoun not in parse.subtree(subject)]
    return any(_fits(parse, noun, kind) for noun in (*parse.tokens[: pronoun.index], *ahead))


def _fits(parse: Parse, noun: Token, kind: str) -> bool:
    if noun.pos not in ("NOUN", "PROPN", "NUM") and noun.lower not in word_list("nounlike"):
        return False
    if noun.lower in ("someone", "anyone", "everyone"):
        return kind != "it"
    if kind in ("he", "she"):
        return noun.text[0].isupper() or is_person(noun.lemma) or noun.lower.endswith(("er", "or", "ist", "man"))
    if kind == "it":
        return number_of(parse, noun) != "many"
    return number_of(parse, noun) != "one" or _may_be_they(noun)


def _may_be_they(noun: Token) -> bool:
    return is_person(noun.lemma) or "organization" in broader(noun.lemma)
