"""The forms of a word, and which of them a subject calls for."""

from functools import lru_cache

from plainfuse.text.clauses import SUBJECTS, finite_part
from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import Parse, Token

_BE = {"VB": "be", "VBZ": "is", "VBP": "are", "VBN": "been", "VBG": "being"}


@lru_cache(maxsize=20_000)
def inflected(lemma: str, tag: str) -> str | None:
    """The form for a Penn Treebank tag. None for a word that the dictionary lacks, and for the past of "be"."""
    from lemminflect import getInflection

    if tag.startswith("RB") or tag in ("NN", "JJ", "VB"):
        return lemma
    if lemma == "be":
        return _BE.get(tag)
    return next(iter(getInflection(lemma, tag=tag, inflect_oov=False)), None)


def subject_of(parse: Parse, verb: Token) -> Token | None:
    """The verb's one subject, which may be that of an earlier verb joined to it by "and"."""
    while verb.dep == "conj" and not parse.children(verb, *SUBJECTS):
        verb = parse.tokens[verb.head]
    subjects = parse.children(verb, *SUBJECTS)
    return subjects[0] if len(subjects) == 1 else None


def is_plural(parse: Parse, noun: Token) -> bool | None:
    """Whether a noun phrase takes "are" and not "is". None where that is in doubt."""
    if noun.dep in SUBJECTS and noun.lower != "i":
        verb = finite_part(parse, parse.tokens[noun.head])
        if verb.lower in ("is", "has", "does", "was", "are", "were"):
            return verb.lower in ("are", "were")
    if noun.lower in ("we", "you", "they", "us", "them", "these", "those"):
        return True
    if noun.lower in ("he", "she", "it", "this", "nothing"):
        return False
    if parse.children(noun, "conj", "cc", "appos") or noun.lower in word_list("counting_nouns"):
        return None
    if noun.tag == "NNP":
        return None if noun.text.endswith("s") else False
    return {"NN": False, "NNS": True, "NNPS": True}.get(noun.tag)


@lru_cache(maxsize=20_000)
def parts_of_speech(lemma: str) -> frozenset[str]:
    """The open classes in which the dictionary has this very lemma."""
    from lemminflect import getAllLemmas

    return frozenset(pos for pos, lemmas in getAllLemmas(lemma).items() if lemma in lemmas)
