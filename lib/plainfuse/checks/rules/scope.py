"""A split does not free a clause from the "if", "may", "said" or "who" that governed it."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.clauses import clause_of, is_imperative, is_verb, leading_verb, words_under
from plainfuse.text.cues import Cue, cues
from plainfuse.text.lexicon import word_list
from plainfuse.text.tokens import Parse, Token


def scope(case: Case) -> Iterator[Finding]:
    if len(case.candidate.roots) <= len(case.source.roots):
        return
    for root in case.candidate.roots:
        if verb := _counterpart(case, root):
            for lost in sorted(_governors(case.source, verb) - _in_force(case.candidate, root)):
                yield in_text("scope", f'the split leaves "{root.text}" without its {lost}', root)
    yield from _freed_relative(case)


def _counterpart(case: Case, root: Token) -> Token | None:
    """The source's verb that a sentence retells: the same verb, or else the one with the same object."""
    if _points_back(case.candidate, root) and not case.source.has(root):
        return None
    stem = case.stands_for.get(root.stem, root.stem)
    same = [token for token in case.source.tokens if token.stem == stem and token.is_content]
    if not same:
        things = {word.stem for word in words_under(case.candidate, root, "dobj") if word.pos == "NOUN"}
        nouns = [token for token in case.source.tokens if token.stem in things and token.dep in ("dobj", "nsubjpass")]
        same = [case.source.tokens[noun.head] for noun in nouns]
    return same[0] if len(same) == 1 and is_verb(same[0]) else None


def _points_back(parse: Parse, root: Token) -> bool:
    return any(subject.lower in ("this", "that") for subject in parse.children(root, "nsubj", "nsubjpass"))


def _freed_relative(case: Case) -> Iterator[Finding]:
    """ "Residents who have not paid" are only some residents, so "Residents have not paid" is false."""
    text = case.candidate
    for noun, clause in _narrowed_subjects(case.source):
        for root in text.roots:
            subjects = text.children(root, "nsubj", "nsubjpass")
            bare = [word for word in subjects if word.stem == noun.stem and not text.children(word, "relcl")]
            some = any(cue.first.sentence == root.sentence for cue in cues(text, "quantifier", "some", "many"))
            same = case.stands_for.get(root.stem, root.stem) == clause.stem or not case.source.has(root)
            if bare and same and not some and "condition" not in _in_force(text, root):
                yield in_text("scope", f"what held of some {noun.lower} is said of all", bare[0], root)


def _narrowed_subjects(parse: Parse) -> Iterator[tuple[Token, Token]]:
    """Each plural subject that names a whole class, with each relative clause that no comma sets off."""
    for noun in parse.tokens:
        if noun.tag != "NNS" or not noun.dep.startswith("nsubj"):
            continue
        if all(word.lower in ("all", "any", "those") for word in parse.children(noun, "det", "poss", "nummod")):
            for clause in parse.children(noun, "relcl"):
                if parse.at(parse.subtree(clause)[0].index - 1).text != ",":
                    yield noun, clause


def _governors(parse: Parse, verb: Token) -> set[str]:
    found = set()
    top = leading_verb(parse, verb)
    is_wished = top.dep == "xcomp" and parse.tokens[top.head].lemma not in word_list("factive_verbs")
    if is_wished or any(word.tag == "MD" and word.lemma != "will" for word in parse.children(top, "aux")):
        found.add("modal")
    while top.dep == "conj":
        top = parse.tokens[top.head]
    if top.dep == "ccomp" and any(cue.first.index == top.head for cue in cues(parse, "reporting")):
        found.add("speaker")
    for cue in cues(parse, "condition", "firm"):
        clause = clause_of(parse, cue)
        # A condition at the front covers every clause that follows; one at the back, only its own.
        opens_a_later_one = parse.at(cue.first.index - 2).dep == "cc" and cue.first.index > verb.index  # "and, if"
        is_its_own = clause.head == verb.index and not opens_a_later_one
        is_at_the_front = clause.head == top.index and clause.index < top.index
        if is_its_own or is_at_the_front or _interrupts(parse, cue, verb):
            found.add("condition")
    return found


def _interrupts(parse: Parse, cue: Cue, verb: Token) -> bool:
    """Whether the verb is the C of "A and, if B, C"."""
    between = parse.tokens[cue.first.index : verb.index]
    return (
        parse.at(cue.first.index - 2).dep == "cc"
        and verb.dep == "conj"
        and sum(token.text == "," for token in between) == 1
    )


def _in_force(parse: Parse, root: Token) -> set[str]:
    tables = {"modal": ("modality",), "speaker": ("reporting", "attribution"), "condition": ("condition",)}
    found = {
        name
        for name, kinds in tables.items()
        if any(cue.first.sentence == root.sentence for table in kinds for cue in cues(parse, table))
    }
    return found | ({"modal"} if is_imperative(parse, root) else set())
