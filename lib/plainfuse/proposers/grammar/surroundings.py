"""What a pattern can ask about the place of a word or phrase, which is how it tells one sense from another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

from plainfuse.text.clauses import is_negated
from plainfuse.text.inflection import subject_of
from plainfuse.text.lexicon import word_list
from plainfuse.text.thesaurus import is_person
from plainfuse.text.tokens import Parse, Token

Phrase = Sequence[Token]
_NEAR = 12  # tokens


def frame(parse: Parse, token: Token) -> str:
    """What a word governs, as in " +dobj +to". Its substitute must govern the same."""
    following = parse.at(token.index + 1)
    governs = following.head == token.index and following.dep in ("prep", "prt", "agent", "dative")
    word = f" +{following.lower}" if governs or following.lower in ("to", "that", "of") else ""
    # These say where, when or by whom, and go with any verb in the passive and any noun.
    loose = following.lower in ("in", "on", "at", "by", "during", "for") and following.dep != "prt"
    word = "" if loose and (token.pos == "NOUN" or token.tag == "VBN") else word
    if token.pos == "VERB":
        kinds = {child.dep for child in parse.children(token, "dobj", "xcomp", "ccomp", "oprd")}
        kinds |= {"passive"} if is_passive(parse, token) else set()
        kinds |= {"before-noun"} if token.dep == "amod" else set()
        return "".join(f" +{kind}" for kind in sorted(kinds)) + word
    return word if token.pos in ("ADJ", "NOUN") else ""


def is_passive(parse: Parse, verb: Token) -> bool:
    is_perfect = any(aux.lemma == "have" for aux in parse.children(verb, "aux")) and not parse.children(verb, "auxpass")
    return verb.tag == "VBN" and not is_perfect


def is_actor(parse: Parse, noun: Token) -> bool:
    """Whether the noun is a person or a body that can act."""
    singular = noun.lower.removesuffix("s")
    if not word_list("actors").isdisjoint((noun.lower, noun.lemma, singular)):
        return True
    return noun.pos in ("NOUN", "PROPN") and is_person(noun.lemma) and noun.lemma not in word_list("seldom_people")


def _core(parse: Parse, phrase: Phrase) -> Token:
    """The word that the phrase hangs by. That of an auxiliary is its verb."""
    inside = range(phrase[0].index, phrase[-1].index + 1)
    top = next((token for token in phrase if token.head not in inside or token.dep == "ROOT"), phrase[0])
    return parse.tokens[top.head] if top.dep in ("aux", "auxpass") else top


def _names(parse: Parse, tokens: Iterable[Token | None]) -> Iterator[str]:
    for token in filter(None, tokens):
        yield from (token.lower, token.lemma, "@any", f"@{token.tag.lower()}")
        if is_actor(parse, token):
            yield "@actor"


def _objects(parse: Parse, phrase: Phrase) -> list[Token]:
    """What a verb is done to, in any voice; or the object of the preposition that ends the phrase."""
    verb = _core(parse, phrase)
    found = parse.children(phrase[-1], "pobj", "pcomp") or parse.children(verb, "dobj", "nsubjpass")
    is_relative = verb.dep == "relcl" and all(token.tag in ("WDT", "WP", "IN") for token in found)
    if is_relative or (not found and verb.tag == "VBN" and verb.dep in ("acl", "amod")):
        return [parse.tokens[verb.head]]
    return found


def _subject(parse: Parse, phrase: Phrase) -> Token | None:
    verb = _core(parse, phrase)
    subject = subject_of(parse, verb)
    is_understood = subject is None or subject.tag in ("WDT", "WP")
    return parse.tokens[verb.head] if is_understood and verb.dep in ("relcl", "acl") else subject


def _dependents(parse: Parse, phrase: Phrase) -> Iterator[str]:
    verb = _core(parse, phrase)
    for child in parse.children(verb):
        if child not in phrase:
            yield from (child.dep, child.lower)
    if is_passive(parse, verb):
        yield "passive"
    if is_negated(parse, verb):
        yield "neg"
    if any(map(partial(_denies, parse), parse.tokens[: phrase[0].index])):
        yield "denial"


def _denies(parse: Parse, token: Token) -> bool:
    """As "no" does in "no person shall", and does not in "no later than"."""
    return token.lower in word_list("negative") and parse.at(token.index + 2).lower != "than"


def _words(tokens: Iterable[Token]) -> Iterator[str]:
    return (name for token in tokens for name in (token.lower, token.lemma, f"@{token.tag.lower()}"))


@lru_cache(maxsize=16)
def _all_words(parse: Parse) -> frozenset[str]:
    return frozenset(_words(parse.tokens))


def _before(parse: Parse, phrase: Phrase) -> Iterable[str]:
    return _names(parse, [parse.tokens[phrase[0].index - 1]]) if phrase[0].index else ["@start"]


FACTS: dict[str, Callable[[Parse, Phrase], Iterable[str]]] = {
    "prev": _before,
    "next": lambda parse, phrase: _names(parse, [parse.at(phrase[-1].index + 1)]),
    "earlier": lambda parse, phrase: _words(parse.tokens[max(0, phrase[0].index - _NEAR) : phrase[0].index]),
    "later": lambda parse, phrase: _words(parse.tokens[phrase[-1].index + 1 : phrase[-1].index + 1 + _NEAR]),
    "sentence": lambda parse, _: _all_words(parse),
    "word": lambda parse, phrase: _names(parse, [_core(parse, phrase)]),
    "role": lambda parse, phrase: [_core(parse, phrase).dep.lower()],
    "head": lambda parse, phrase: _names(parse, [parse.tokens[_core(parse, phrase).head]]),
    "subject": lambda parse, phrase: _names(parse, [_subject(parse, phrase)]),
    "object": lambda parse, phrase: _names(parse, _objects(parse, phrase)),
    "has": _dependents,
}
