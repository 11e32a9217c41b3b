"""Who does what to whom."""

from collections.abc import Iterator, Mapping

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.clauses import is_verb, words_under
from plainfuse.text.lexicon import data_file
from plainfuse.text.thesaurus import are_related, is_person
from plainfuse.text.tokens import Parse, Token

_CONVERSE = frozenset(data_file("plainfuse.text", "contrasts")["converse_verbs"].split())


def roles(case: Case) -> Iterator[Finding]:
    before, now = list(_events(case.source, {})), list(_events(case.candidate, case.stands_for))
    for verb, doers, others in now:
        same = [event for event in before if event[0].stem == verb.stem]
        replaced = [event for event in before if not case.candidate.has(event[0]) and not case.source.has(verb)]
        if any(doers & old_doers for _, old_doers, _ in same):
            continue
        for old, old_doers, old_others in same or replaced:
            is_converse = _is_converse(case.source, old) or _is_converse(case.candidate, verb)
            if is_converse and not same and not are_related(old.lemma, verb.lemma):
                continue
            have_traded = doers & old_others and others & old_doers and not doers & old_doers
            if have_traded and verb.lemma not in ("be", "marry", "meet", "happen"):
                yield in_text("roles", f'the two sides of "{verb.text}" traded places', verb)
    yield from (*_new_subject(case), *_lost_passive(case), *_other_party(case))


def _is_converse(parse: Parse, verb: Token) -> bool:
    return verb.lemma in _CONVERSE and not parse.children(verb, "prt")


def _other_party(case: Case) -> Iterator[Finding]:
    """Two people changed sides of the main verb, which kept its voice: "A was told to pay B"."""
    sides = []
    for parse, stands_for in ((case.source, {}), (case.candidate, case.stands_for)):
        verb = parse.roots[0]
        subjects = parse.children(verb, "nsubj", "nsubjpass")
        people = [
            token for token in parse.tokens if token.sentence == 0 and token.pos == "NOUN" and is_person(token.lemma)
        ]
        if len(subjects) != 1 or subjects[0] not in people:
            return
        if _is_converse(parse, verb) and subjects[0].dep == "nsubj":
            return
        later = {
            stands_for.get(token.stem, token.stem)
            for token in people
            if token.index > verb.index and not token.dep.startswith("nsubj")
        }
        sides.append((stands_for.get(subjects[0].stem, subjects[0].stem), subjects[0].dep, later))
    (old, old_voice, old_later), (new, voice, later) = sides
    if old != new and old_voice == voice and old in later and new in old_later:
        yield in_text("roles", "the two parties traded places", subjects[0])


def _lost_passive(case: Case) -> Iterator[Finding]:
    """ "A is told by B" does not become "A tells B", whatever the parser makes of the rest."""
    for old in case.source.roots:
        by = next((token for token in case.source.tokens[old.index :] if token.lower == "by"), None)
        agents = case.source.children(by, "pobj") if by else []
        if not agents:
            continue
        patients = {word.stem for word in words_under(case.source, old, "nsubjpass") if word.is_content}
        for verb in case.candidate.roots:
            doers = {subject.stem for subject in case.candidate.children(verb, "nsubj")}
            acted_on = {word.stem for word in words_under(case.candidate, verb, "dobj", "dative", "ccomp")}
            says_the_same = verb.stem == old.stem or not (case.source.has(verb) or case.candidate.has(old))
            have_traded = doers & patients and agents[0].stem in acted_on - patients
            if says_the_same and have_traded and (verb.lemma == "make" or not _is_converse(case.candidate, verb)):
                yield in_text("roles", f"{agents[0].text} no longer does it, but has it done", verb)


def _events(parse: Parse, stands_for: Mapping[str, str]) -> Iterator[tuple[Token, set[str], set[str]]]:
    """Each verb, with the stems of who acts and of who or what is acted on."""

    def stems(nouns: list[Token]) -> set[str]:
        for noun in nouns:
            nouns.extend(parse.children(noun, "conj", "appos", "compound", "amod"))
        return {
            stands_for.get(noun.stem, noun.stem) for noun in nouns if noun.is_content or noun.lower in ("you", "we")
        }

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


def _new_subject(case: Case) -> Iterator[Finding]:
    """What the source says of one of its subjects is not said of another."""
    before = list(_subjects(case.source))
    for predicate, subject in _subjects(case.candidate):
        owners = [old for word, old in before if word.stem == predicate.stem and old.dep == subject.dep]
        uses = sum(token.stem == predicate.stem for token in case.source.tokens)
        phrase = {token.stem for token in case.candidate.subtree(subject)}
        if predicate.is_content and len(owners) == uses > 0 and any(old.stem == subject.stem for _, old in before):
            theirs = {token.stem for old in owners for token in case.source.subtree(old) if token.is_content}
            if not phrase & theirs and not _said_to_be(case.source, subject.stem, theirs):
                reason = f"the source says this of {owners[0].text}, not of {subject.text}"
                yield in_text("roles", reason, subject, predicate)


def _said_to_be(parse: Parse, stem: str, others: set[str]) -> bool:
    linked = (
        {child.stem for child in parse.children(verb, "nsubj", "attr")} for verb in parse.tokens if verb.lemma == "be"
    )
    return any(stem in pair and pair & others for pair in linked)
