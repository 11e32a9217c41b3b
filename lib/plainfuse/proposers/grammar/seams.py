"""A place where a sentence can part in two, and the tests of structure that finding one takes.

A small parser attaches much of a long sentence wrongly. So each test asks the words and commas as well as the tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from plainfuse.proposers.grammar.surroundings import is_actor
from plainfuse.proposers.grammar.uses import Case, Piece, stretch
from plainfuse.text.clauses import FINITE, SUBJECTS, bracketed, finite_part, is_imperative, is_verb
from plainfuse.text.inflection import is_plural
from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import Parse, Token

Words = Sequence[Token]


@dataclass(frozen=True)
class Seam:
    shape: str
    lead: str  # the words at the seam
    start: int  # offsets of the text that a split rewrites
    end: int
    body: Token  # the first word of the source that the new sentence keeps
    before: tuple[Piece, ...] = ()  # the close of the first sentence, where that changes
    subject: tuple[Piece, ...] = ()  # what an opening's SUBJECT stands for
    after: tuple[Piece, ...] = ()  # what follows the opening
    detail: str = ""  # a word that rules tell such seams apart by
    is_short: bool = False  # whether it would leave a very short sentence

    @property
    def pattern(self) -> str:
        return " ".join(filter(None, (f"<{self.shape}>", self.lead, self.detail, "short" * self.is_short)))


def spoken(words: Words) -> str:
    return " ".join(token.lower for token in words)


def length(words: Words) -> int:
    return sum(token.pos != "PUNCT" for token in words)


def is_short(left: Words, right: Words) -> bool:
    return min(length(left), length(right)) < 4 or length(left) + length(right) < 16


def is_listed(words: Words, name: str) -> bool:
    """Whether the words, with any commas between them, are a phrase in the list of that name."""
    return "_".join(token.lower for token in words if token.text != ",") in word_list(name) and words[-1].text != ","


def unbracketed(parse: Parse, words: Words) -> list[Token]:
    return [token for token in words if token.index not in bracketed(parse) and token.text not in ")]"]


def commas_in(parse: Parse, words: Words) -> list[int]:
    """The index of each comma outside brackets."""
    return [token.index for token in unbracketed(parse, words) if token.text == ","]


def has_any(words: Words, name: str) -> bool:
    """Whether one of the words is in the list of that name."""
    return any(token.lower in word_list(name) for token in words)


def top_of(words: Words) -> Token | None:
    """The one word that all the others hang from, if they make a subtree."""
    inside = range(words[0].index, words[-1].index + 1) if words else range(0)
    tops = [t for t in words if t.pos != "PUNCT" and (t.head not in inside or t.dep == "ROOT")]
    return tops[0] if len(tops) == 1 else None


def main_verb(parse: Parse, words: Words) -> Token | None:
    """The verb of these words, if they can stand as a sentence."""
    verb = top_of(words)
    if verb is None or not is_verb(verb):
        return None
    dependents = [child for child in parse.children(verb) if words[0].index <= child.index <= words[-1].index]
    if any(child.dep == "mark" or child.tag in ("WDT", "WP", "WRB") for child in dependents):
        return None
    finite = finite_part(parse, verb)
    has_subject = any(child.dep in SUBJECTS and child.index < finite.index for child in dependents)
    is_command = is_imperative(parse, verb) and verb.tag == "VB" and finite.lower not in ("does", "did")
    return verb if (has_subject and finite.tag in FINITE) or is_command else None


def opening_words(parse: Parse, verb: Token, words: Words) -> list[Token]:
    """What stands before a clause's subject, such as "In France,", and so may govern a second clause too."""
    subjects = parse.children(verb, *SUBJECTS)
    start = parse.subtree(subjects[0])[0] if subjects else finite_part(parse, verb)
    opening = [token for token in words if token.index < start.index and token.pos != "PUNCT"]
    return [] if spoken(opening).replace(" ", "_") in word_list("sentence_links") else opening


def finite_verbs(parse: Parse, words: Words) -> list[Token]:
    return [token for token in unbracketed(parse, words) if token.tag in FINITE]


def named_again(parse: Parse, subject: Token, between: Words = ()) -> tuple[Piece, ...]:
    """Words that pick out a subject in the next sentence: a pronoun, or "the" and its noun. () if neither is safe."""
    if subject.lower in ("we", "you", "they", "he", "she", "it", "this", "these"):
        return () if subject.lower == "it" and _may_be_a_dummy(parse, subject) else (subject.lower,)
    phrase = [token for token in parse.subtree(subject) if token.pos != "PUNCT"]
    plural = is_plural(parse, subject)
    if subject.pos not in ("NOUN", "PROPN") or plural is None or has_any(phrase, "quantifiers"):
        return ()
    if plural:
        has_a_rival = any(token.tag == "NNS" for token in between[-3:]) and subject.tag == "NNS"
        if not has_a_rival or parse.children(subject, "conj"):
            return ("they",)
        return "these ", repeated(parse, subject)
    if not is_actor(parse, subject):
        return ("it",) if subject.pos == "NOUN" or len(phrase) > 1 else (stretch(parse, subject.index, subject.index),)
    noun = [token for token in phrase if token.index <= subject.index]
    if noun[0].lower in ("a", "an", "each", "any", "every", "the") and len(noun) > 1:
        return "the ", stretch(parse, noun[1].index, subject.index)
    case: tuple[Piece, ...] = (Case.LOWER,) if noun[0].tag in ("DT", "PRP$") else ()
    return *case, stretch(parse, noun[0].index, subject.index)


def repeated(parse: Parse, noun: Token) -> Piece:
    """The noun inside a sentence. It loses a capital that it only had for opening one."""
    is_ordinary = noun.pos != "PROPN" and noun.text[1:].islower()
    return noun.lower if is_ordinary and not noun.index else stretch(parse, noun.index, noun.index)


def _may_be_a_dummy(parse: Parse, it: Token) -> bool:
    return bool(parse.children(parse.tokens[it.head], "ccomp", "xcomp"))
