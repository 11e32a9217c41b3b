"""Whether a split that a model made is sound, and the words that may then open the new sentence."""

from collections.abc import Sequence
from itertools import takewhile

from plainfuse.proposers.grammar.licence import Licence
from plainfuse.text.clauses import (
    FINITE,
    SUBJECTS,
    bracketed,
    finite_part,
    is_indefinite,
    is_negated,
    is_verb,
    number_of,
)
from plainfuse.text.cues import cues
from plainfuse.text.thesaurus import is_person
from plainfuse.text.tokens import Parse, Token

_RELATIVES = frozenset({"which", "who", "that"})
_JOINTS = _RELATIVES | {",", ";", "and", "but", "while", "although"}
_EXAMPLES = ([",", "such", "as"], [",", "including"], ["such", "as"])


def sound_split(licence: Licence, first: int, said: Sequence[str]) -> tuple[int, str] | None:
    """For a model that ended a sentence before the token `first`, and began the next with the words `said`.

    The answer is the token from which the source goes on, and the words to put before it.
    """
    parse, root = licence.parse, licence.parse.roots[0]
    subjects = parse.children(root, "nsubj", "nsubjpass")
    is_governed = is_negated(parse, root) or parse.children(root, "xcomp") or cues(parse, "condition", "firm")
    if len(subjects) != 1 or is_governed or cues(parse, "reporting") or first <= root.index:
        return None
    if first - 1 in bracketed(parse) or not licence.may_substitute(first - 1, first - 1):
        return None
    ahead = [token.lower for token in parse.tokens[first:]]
    for cut in (cut for cut in _EXAMPLES if ahead[: len(cut)] == cut):
        is_plural = parse.at(first - 1).tag == "NNS"
        return (first + len(cut), "these include") if is_plural and _ends_it(parse, first + len(cut) - 1) else None
    cut = list(takewhile(_JOINTS.__contains__, ahead))
    following = parse.at(first + len(cut))
    head = next((word for word in (following, *parse.ancestors(following)) if word.head < first), root)
    if following.pos in ("", "PUNCT") or not _ends_it(parse, head.index):
        return None
    words = [word for word in said if word not in ("but", "however", ",", "also")][:2]
    subject = _new_subject(parse, head, cut, [*words, "", ""], subjects[0])
    link = "but " if {"but", "although"} & set(cut) else ""
    return None if subject is None else (following.index, f"{link}{subject}".strip())


def _ends_it(parse: Parse, index: int) -> bool:
    return all(token.pos == "PUNCT" for token in parse.tokens[parse.subtree(parse.tokens[index])[-1].index + 1 :])


def _new_subject(parse: Parse, head: Token, cut: list[str], said: list[str], subject: Token) -> str | None:
    """What must stand before the words of `head`'s subtree, for them to be a sentence."""
    root, above, verb = parse.roots[0], parse.tokens[head.head], finite_part(parse, head)
    is_finite = is_verb(head) and verb.tag in FINITE
    is_joined = above == root and (head.dep == "conj" or "," in cut) and bool(set(cut) - _RELATIVES - {","})
    if any(word.lower not in _RELATIVES for word in parse.children(head, *SUBJECTS)):
        return "" if is_joined and is_finite else None
    # "X is a town in Kent" tells of X throughout.
    is_a_kind = is_indefinite(parse, above)
    is_of_the_subject = above.dep == "attr" and above.head == root.index and is_a_kind
    who = _for_the_subject(parse, subject, said[0])
    if is_finite and head.dep == "relcl" and cut and cut[-1] in _RELATIVES:
        is_singular = verb.tag != "VBP" and verb.lower != "were"
        return who if is_of_the_subject else "this" if cut == [",", "which"] and is_singular else None
    if is_finite:
        shares_a_helper = finite_part(parse, root) != root and verb == head and head.tag == "VBD"
        complements = [word for word in parse.children(root) if word.dep not in ("cc", "punct")]
        is_complete = any(root.index < word.index < head.index for word in complements)
        return who if is_joined and head.dep == "conj" and is_complete and not shares_a_helper else None
    is_place = (
        head.dep == "prep" and head.lower in ("in", "near", "on", "from") and finite_part(parse, root).tag != "VBD"
    )
    is_participle = head.tag == "VBN" and head.dep in ("acl", "advcl") and not parse.children(head, "mark")
    is_description = head.dep == "appos" and bool(cut) and bool(parse.children(head, "det"))
    is_copular = is_of_the_subject or (root.lemma == "be" and above == root and is_participle)
    if who and said[1] in ("is", "are", "was", "were") and is_copular and set(cut) <= {","}:
        return f"{who} {said[1]}" if is_place or is_participle or is_description else None
    return None


def _for_the_subject(parse: Parse, subject: Token, pronoun: str) -> str | None:
    """The model's pronoun if it fits. A "he" or "she" that the source does not give becomes the name."""
    if subject.pos == "PRON":
        return pronoun if pronoun == subject.lower or (subject.lower, pronoun) == ("this", "it") else None
    root = parse.roots[0]
    is_plural = number_of(parse, subject) == "many" or finite_part(parse, root).lower in ("are", "were")
    if is_plural or parse.children(subject, "conj"):
        return pronoun if pronoun == "they" else None
    if pronoun == "it":
        kinds = [subject] if subject.pos == "NOUN" else parse.children(root, "attr")
        return None if any(is_person(kind.lemma) for kind in kinds) else pronoun
    forms = {"he": ("he", "his", "himself"), "she": ("she", "her", "herself")}.get(pronoun)
    if not forms or subject.pos != "PROPN":
        return None
    return pronoun if any(token.lower in forms for token in parse.tokens) else subject.text
