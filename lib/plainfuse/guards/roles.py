"""Who does what to whom."""

from collections.abc import Iterator
from itertools import combinations

from plainfuse.guards.case import Case, Reason
from plainfuse.guards.clauses import is_verb
from plainfuse.guards.cues import cues
from plainfuse.text.lexicon import data_file
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Parse, Token

_CONVERSE = frozenset(data_file("plainfuse.guards", "contrasts")["converse_verbs"].split())


def roles(case: Case) -> Reason | None:
    before, now = list(_events(case.source)), list(_events(case.candidate))
    for verb, doers, others in now:
        same = [event for event in before if event[0].stem == verb.stem]
        replaced = [event for event in before if not case.candidate.has(event[0]) and not case.source.has(verb)]
        if any(doers & old_doers for _, old_doers, _ in same):
            continue
        for old, old_doers, old_others in same or replaced:
            if not same and {old.lemma, verb.lemma} & _CONVERSE and not are_related(old.lemma, verb.lemma):
                continue
            if (
                doers & old_others
                and others & old_doers
                and not doers & old_doers
                and verb.lemma not in ("be", "marry", "meet", "happen")
            ):
                return Reason("roles", f"the two sides of {verb.text} traded places")
    return _new_subject(case) or _traded_places(case)


def _events(parse: Parse) -> Iterator[tuple[Token, set[str], set[str]]]:
    """Each verb, with the stems of who acts and of who or what is acted on."""

    def stems(nouns: list[Token]) -> set[str]:
        for noun in nouns:
            nouns.extend(parse.children(noun, "conj", "appos", "compound", "amod"))
        return {noun.stem for noun in nouns if noun.is_content or noun.lower in ("you", "we")}

    for verb in filter(is_verb, parse.tokens):
        agents = [noun for by in parse.children(verb, "agent") for noun in parse.children(by, "pobj")]
        objects = [noun for prep in parse.children(verb, "prep", "dative") for noun in parse.children(prep, "pobj")]
        doers = stems([*parse.children(verb, "nsubj"), *agents])
        others = stems([*parse.children(verb, "dobj", "nsubjpass", "dative"), *objects])
        yield verb, doers - others, others - doers


def _subjects(parse: Parse) -> Iterator[tuple[Token, Token]]:
    """Each predicate with its subject, where that is a noun."""
    for token in parse.tokens:
        if token.dep in ("nsubj", "nsubjpass") and token.pos in ("NOUN", "PROPN"):
            verb = parse.tokens[token.head]
            for predicate in parse.children(verb, "acomp") if verb.lemma == "be" else [verb]:
                yield predicate, token


def _new_subject(case: Case) -> Reason | None:
    """What the source says of one of its subjects is not said of another."""
    before = list(_subjects(case.source))
    for predicate, subject in _subjects(case.candidate):
        owners = [old for word, old in before if word.stem == predicate.stem and old.dep == subject.dep]
        uses = sum(token.stem == predicate.stem for token in case.source.tokens)
        phrase = {token.stem for token in case.candidate.subtree(subject)}
        if predicate.is_content and len(owners) == uses > 0 and any(old.stem == subject.stem for _, old in before):
            theirs = {token.stem for old in owners for token in case.source.subtree(old) if token.is_content}
            if not phrase & theirs and not _said_to_be(case.source, subject.stem, theirs):
                return Reason("roles", f"{predicate.text} is said of {owners[0].text}, not of {subject.text}")
    return None


def _said_to_be(parse: Parse, stem: str, others: set[str]) -> bool:
    linked = (
        {child.stem for child in parse.children(verb, "nsubj", "attr")} for verb in parse.tokens if verb.lemma == "be"
    )
    return any(stem in pair and pair & others for pair in linked)


def _traded_places(case: Case) -> Reason | None:
    """Two words each took the other's place, as in "from York to Hull". This needs no correct parse."""
    before, now = _places(case.source), _places(case.candidate)
    moved = [word for word in before if word in now and before[word][1] != now[word][1]]
    for first, second in combinations(moved, 2):
        if before[first][1] == now[second][1] and before[second][1] == now[first][1]:
            one, other = before[first][0], before[second][0]
            listed = other.dep == "conj" and one in case.source.ancestors(other) and not is_verb(one)
            swapped = [{first: second, second: first}.get(word, word) for word in before if word in now]
            nothing_else_moved = swapped == [word for word in now if word in before]
            if not listed and abs(one.index - other.index) > 1 and nothing_else_moved and not _turned_round(case):
                return Reason("roles", f"{one.text} and {other.text} traded places")
    return None


def _turned_round(case: Case) -> bool:
    """ "A before B" is "B after A": whether such a word changed along with the places."""
    return any(
        {cue.kind for cue in cues(case.source, table)} != {cue.kind for cue in cues(case.candidate, table)}
        for table in ("amount", "order")
    )


def _places(parse: Parse) -> dict[str, tuple[Token, tuple[str, str]]]:
    """The content words that occur once, each with the words on both sides of the phrase that it names."""
    words = [token for token in parse.tokens if token.dep not in ("det", "compound") or not token.text.isalpha()]
    marks = ["", *(token.lemma for token in words), ""]
    return {
        token.stem: (token, (marks[at], marks[at + 2]))
        for at, token in enumerate(words)
        if token.is_content and parse.content_lemmas[token.lemma] == 1
    }


def lists(case: Case) -> Reason | None:
    """ "and" does not become "or" between the same items."""
    before, now = _joined(case.source), _joined(case.candidate)
    for items, word in now.items():
        if before.get(items, word) != word:
            return Reason("list", f'"{before[items]}" became "{word}"')
    return None


def _joined(parse: Parse) -> dict[frozenset[str], str]:
    """For "and" and "or", keyed by the two items that each joins, and by the two words beside it."""
    found = {}
    for token in parse.tokens[1:-1]:
        if token.lower in ("and", "or") and token.dep == "cc":
            first = parse.tokens[token.head]
            for second in parse.children(first, "conj"):
                found[frozenset({first.stem, second.stem})] = token.lower
            found[frozenset({f"{parse.at(token.index - 1).stem} {parse.at(token.index + 1).stem}"})] = token.lower
    return found
