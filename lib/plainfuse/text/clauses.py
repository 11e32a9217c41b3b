"""What the guards need to know of a sentence's structure."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from plainfuse.text.cues import Cue, cues
from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import Parse, Token

FINITE = ("VBZ", "VBP", "VBD", "MD")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
# The distance from a word to its head: far out of a clause, near within a noun phrase, and otherwise 1.
_STEPS = {
    **dict.fromkeys(("advcl", "ccomp", "relcl", "parataxis", "conj"), 3.0),
    **dict.fromkeys(("compound", "amod", "nummod", "pobj", "poss", "nmod"), 0.3),
}
_ASIDES = frozenset({"appos", "relcl", "acl", "parataxis"})


def is_verb(token: Token) -> bool:
    return token.pos in ("VERB", "AUX")


def is_imperative(parse: Parse, verb: Token) -> bool:
    helpers = parse.children(verb, "aux", "auxpass")
    bare = verb.tag == "VB" or (verb.tag == "VBP" and verb.dep == "ROOT" and verb.lemma != "be")
    return bare and not parse.children(verb, *SUBJECTS) and all(h.lemma == "do" for h in helpers)


def finite_part(parse: Parse, verb: Token) -> Token:
    """The word that carries the verb's tense: its first auxiliary, or itself."""
    return next(iter(parse.children(verb, "aux", "auxpass")), verb)


def leading_verb(parse: Parse, verb: Token) -> Token:
    """The verb whose subject and auxiliaries this one shares, as "sign" does in "do not drive or sign", or itself."""
    while verb.dep == "conj" and not parse.children(verb, "nsubj", "nsubjpass", "aux"):
        verb = parse.tokens[verb.head]
    return verb


def words_under(parse: Parse, head: Token, *deps: str) -> list[Token]:
    """The word's dependents with these labels, each with its whole phrase."""
    return [word for child in parse.children(head, *deps) for word in parse.subtree(child)]


def is_negated(parse: Parse, token: Token) -> bool:
    """Whether the token's own clause is negative."""
    for word in (token, *parse.ancestors(token)):
        if parse.children(word, "neg"):
            return True
        if is_verb(word) and word.dep not in ("xcomp", "pcomp"):
            subjects = parse.children(word, *SUBJECTS)
            return any(part.lower in ("no", "nobody", "none") for s in subjects for part in (s, *parse.children(s)))
    return False


@lru_cache(maxsize=256)
def is_rule(parse: Parse) -> bool:
    """Whether the text tells its reader what must, may or will happen. In such text little is a side detail."""
    words = {token.lower for token in parse.tokens}
    if words & {"you", "your", "please", "must", "shall", "should"} or cues(parse, "condition", "firm"):
        return True
    for root in parse.roots:
        if is_imperative(parse, root) or finite_part(parse, root).lemma in ("will", "may", "can"):
            return True
    return bool("when" in words or cues(parse, "modality")) and not is_past(parse)


def clause_of(parse: Parse, cue: Cue) -> Token:
    """The head of the clause that a cue such as "if" or "provided that" introduces."""
    return cue.first if is_verb(cue.first) and cue.first.dep != "aux" else parse.tokens[cue.first.head]


def is_past(parse: Parse) -> bool:
    return any(finite_part(parse, root).tag == "VBD" for root in parse.roots)


@lru_cache(maxsize=256)
def bracketed(parse: Parse) -> frozenset[int]:
    inside, depth = set(), 0
    for token in parse.tokens:
        depth = max(0, depth + (token.text in "([") - (token.text in ")]"))
        if depth:
            inside.add(token.index)
    return frozenset(inside)


def in_aside(parse: Parse, token: Token) -> bool:
    """Whether the token is in brackets, or in a remark that a comma or dash sets off from the main claim."""
    if token.index in bracketed(parse):
        return True
    for word in (token, *parse.ancestors(token)):
        remark = word.dep in _ASIDES or word.lower in ("including", "with", "compared", "up", "down", "equivalent")
        remark |= word.dep == "advcl" and word.tag in ("VBG", "VBN") and not parse.children(word, "mark")
        if remark and parse.at(parse.subtree(word)[0].index - 1).text in (",", "-", "–", "—"):
            return True
    return False


def surroundings(parse: Parse, tokens: Sequence[Token]) -> Mapping[str, float]:
    """The stems that these tokens belong with, each weighed by its nearness in the tree. Other clauses count little."""
    return _surroundings(parse, tuple(tokens))


@lru_cache(maxsize=512)
def _surroundings(parse: Parse, tokens: tuple[Token, ...]) -> Mapping[str, float]:
    distance = {token.index: 0.0 for token in tokens}
    queue = list(tokens)
    for token in queue:
        for other in (parse.tokens[token.head], *parse.children(token)):
            if other.index not in distance:
                lower = other if other.head == token.index else token
                distance[other.index] = distance[token.index] + _STEPS.get(lower.dep, 1.0)
                queue.append(other)
    near: dict[str, float] = {}
    for token in queue[len(tokens) :]:
        if token.is_content:
            near[token.stem] = max(near.get(token.stem, 0.0), 0.6 ** distance[token.index])
    return near


def number_of(parse: Parse, noun: Token) -> str | None:
    """Either "one" or "many", or None where either verb form could be right."""
    if noun.tag == "NNS" and noun.dep == "attr" and not parse.children(noun, "conj"):
        return "many"
    if parse.children(noun, "conj", "nummod") or not word_list("collectives").isdisjoint((noun.lemma, noun.lower)):
        return None
    if noun.tag == "NNS" or noun.lower in ("they", "we", "you", "these", "those"):
        return "many"
    return "one" if noun.tag == "NN" or noun.lower in ("he", "she", "it", "this") else None


def is_indefinite(parse: Parse, noun: Token) -> bool:
    return any(word.lower in ("a", "an") for word in parse.children(noun, "det"))
