"""How a document's sentences lean on each other, and so what a rewrite of one must keep."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from plainfuse.formats import Piece
from plainfuse.pipeline.documents.defined_terms import DefinedTerms
from plainfuse.pipeline.documents.grading import TITLES
from plainfuse.text.context import NO_CONTEXT, Context
from plainfuse.text.lexicon import is_content, word_list
from plainfuse.text.thesaurus import stem
from plainfuse.text.tokens import terms

_EARLY = 8  # tokens within which a pronoun is taken to point out of its sentence
_PRONOUNS = {
    "it": "it",
    "its": "it",
    "they": "they",
    "their": "they",
    "he": "he",
    "his": "he",
    "she": "she",
    "her": "she",
}
_BARE_POINTERS = {"this": "this", "that": "this", "these": "they"}  # pronouns too, where no noun follows
_OPENING = re.compile(r"(?:(?:[\w ]{1,20},|But|And|So|If|When|Then) )?(\w+)(?: (\w+))?")
_NO_THING = re.compile(r"[Ii]t(?: is|['’]s| was| \w+ be) (?:\w+ ){1,3}?(?:to|that|for)\b")  # "It is unlawful to"
_DEMONSTRATIVE = re.compile(r"\b(?:[Tt]h(?:is|ese|ose)|That|[Ss]uch(?: an?)?|[Tt]he (?:same|said))((?: [\w-]+){1,3})")
_DEFINITE = re.compile(r"\b[Tt]he((?: [\w-]+){1,2})")
_INDEFINITE = re.compile(r"\b[Aa]n?((?: [\w-]+){1,3})")


def contexts(pieces: Sequence[Piece], with_surroundings: bool = False) -> Iterator[Context]:
    """Each holds only what bears on its sentence, so that one which recurs usually has the same context everywhere.

    For that reason, `with_surroundings` adds the heading and the text before only to a sentence that needs them.
    """
    defined = DefinedTerms(pieces)
    for at, piece in enumerate(pieces):
        if piece.kind != "sentence":
            yield NO_CONTEXT
            continue
        before = pieces[at - 1] if at and _follows(pieces[at - 1], piece) else None
        after = pieces[at + 1] if at + 1 < len(pieces) else None
        follower = after if after and _follows(piece, after) else None
        links = [word for word, _ in _links(piece.text, follower.text)] if follower else []
        links += [word for _, word in _links(before.text, piece.text)] if before else []
        continues = bool(piece.lead_in) and pieces[at - 1].block != piece.block and not _stands_alone(piece)
        leans = with_surroundings and (continues or piece.place == "cell" or leans_back(piece.text))
        previous = before.text if before else ""
        leant_on = piece.lead_in if continues else previous
        yield Context(
            heading=piece.heading if leans else "",
            before=leant_on if leans else "",
            kept=piece.kept,
            terms=tuple(dict.fromkeys([*defined.used_in(piece.text), *links])),
            continues=continues,
            leads_in=bool(after and after.lead_in == piece.text),
            pointer=_pointer(follower.text) if follower else "",
        )


def _follows(one: Piece, other: Piece) -> bool:
    """Whether a reader goes on from the one to the other, as from one item or cell to the next they do not."""
    are_prose = {one.kind, other.kind}.isdisjoint(TITLES)
    return are_prose and (one.block == other.block or other.place == "paragraph" == one.place)


def _stands_alone(item: Piece) -> bool:
    last = terms(item.lead_in)[-2:-1]
    is_left_open = bool(last) and not is_content(last[0]) and last[0] not in ("following", "follows", "below")
    return item.text[0].isupper() and item.text.endswith((".", "?", "!")) and not is_left_open


def _links(first: str, second: str) -> Iterator[tuple[str, str]]:
    """The words by which the second sentence names a thing of the first, as each spells them: "a levy", "the levy"."""
    named = {stem(word.lower()): word for word in re.findall(r"[\w-]+", first)}
    introduced = {stem(word.lower()): word for word in _after(_INDEFINITE, first)}
    for pattern, known in ((_DEMONSTRATIVE, named), (_DEFINITE, introduced)):
        for word in _after(pattern, second):
            if (root := stem(word.lower())) in known:
                yield known[root], word


def _after(determiner: re.Pattern[str], text: str) -> Iterator[str]:
    for phrase in determiner.findall(text):
        yield from takewhile(lambda word: is_content(word.lower()), phrase.split())


def _pointer(sentence: str) -> str:
    """The pronoun that it opens with, perhaps after a connective."""
    if not (opening := _OPENING.match(sentence)) or _NO_THING.match(sentence, opening.start(1)):
        return ""
    word, following = opening[1].lower(), (opening[2] or "").lower()
    is_bare = not is_content(following) or (word == "this" and following.endswith("s"))  # "This means"
    return _BARE_POINTERS[word] if is_bare and word in _BARE_POINTERS else _PRONOUNS.get(word, "")


def leans_back(sentence: str) -> bool:
    """Whether it opens with a connective, or has a pronoun with no name before it."""
    words = [word for word in terms(sentence) if word.isalnum()]
    if not words:
        return False
    if words[0] in word_list("connectives") or "_".join(words[:2]) in word_list("connectives"):
        return True
    if not word_list("pointers").isdisjoint(words[:_EARLY]):
        return True
    for at, word in enumerate(sentence.split()):
        if at and word[0].isupper():
            return False
        if word.lower().strip('.,;:”"') in ("he", "she", "him", "his", "her"):
            return True
    return False
