"""A term that the house style turns into "you" or "we", with the verbs and pronouns that follow from it."""

from collections.abc import Collection, Sequence

from plainfuse.proposers.grammar.surroundings import is_actor
from plainfuse.text.clauses import SUBJECTS, finite_part, is_verb
from plainfuse.text.inflection import inflected, subject_of
from plainfuse.text.surface import Edit
from plainfuse.text.tokens import Parse, Token

PRONOUNS = {
    "you": {"subject": "you", "object": "you", "owner": "your", "alone": "yours", "self": "yourself"},
    "we": {"subject": "we", "object": "us", "owner": "our", "alone": "ours", "self": "ourselves"},
}
PRONOUNS["us"] = PRONOUNS["we"]
_PLURAL = ("they", "them", "their", "theirs", "themselves", "themself")
# The words that may point back to a term: a reader is a person, and a publisher a body.
_POINTERS = {
    "you": (*_PLURAL, "he", "him", "his", "himself", "she", "her", "hers", "herself"),
    "we": (*_PLURAL, "it", "its", "itself"),
}
_BE = {("is", True): "are", ("was", True): "were", ("are", False): "is", ("were", False): "was"}


def as_pronouns(
    parse: Parse, mentions: Sequence[Sequence[Token]], pronoun: str, others: Collection[Token]
) -> list[Edit]:
    """Every mention changes or none does, as "you" beside "the claimant" would be two people.

    `others` are the words of terms that become the other pronoun.
    """
    forms, heads = PRONOUNS[pronoun], [words[-1] for words in mentions]
    changes = [_mention(parse, words, forms) for words in mentions]
    done = -1
    for token in parse.tokens:
        if token.lower in _POINTERS[forms["subject"]] and token.index > done:
            is_a_pair = parse.at(token.index + 1).lower in ("or", "/") and parse.at(token.index + 2).pos == "PRON"
            last = parse.at(token.index + 2) if is_a_pair else token
            done = last.index
            points_back = _points_back(parse, token, heads, others)
            if points_back is None:
                return []
            if points_back:
                changes.append(_pointer(parse, token, last, forms))
    return [] if None in changes else [edit for edits in changes for edit in edits or ()]


def _mention(parse: Parse, words: Sequence[Token], forms: dict[str, str]) -> list[Edit] | None:
    head, before, after = words[-1], parse.at(words[0].index - 1), parse.at(words[-1].index + 1)
    first = before if before.lower in ("the", "a", "an") else words[0]
    dependents = [word for word in parse.children(head) if not first.index <= word.index <= head.index]
    if any(word.dep not in ("case", "cc", "conj", "punct", "preconj") for word in dependents):
        return None  # "a new claimant", "the claimant who moved"
    if after.tag == "POS":
        form = "owner" if head.dep == "poss" else "alone"
        return [Edit(first.start, after.end, forms[form], "glossary")]
    role = parse.tokens[head.head] if head.dep == "conj" else head
    if role.dep in SUBJECTS:
        verbs = agreement(parse, head, plural=True)
        return None if verbs is None else [Edit(first.start, head.end, forms["subject"], "glossary"), *verbs]
    of = parse.at(first.index - 1)
    if of.lower == "of" and parse.at(of.index - 1).pos in ("NOUN", "PROPN"):
        return None if dependents else _owned(parse, parse.at(of.index - 1), head, forms)
    if role.dep in ("dobj", "pobj", "dative") or (role.dep == "ROOT" and not after.text.isalpha()):
        return [Edit(first.start, head.end, forms["subject" if role.dep == "ROOT" else "object"], "glossary")]
    return None


def _owned(parse: Parse, noun: Token, owner: Token, forms: dict[str, str]) -> list[Edit] | None:
    """ "the duties of the claimant" becomes "your duties"."""
    first = parse.subtree(noun)[0]
    closing = Edit(noun.end, owner.end, "", "glossary")
    if first.lower == "the":
        return [Edit(first.start, first.end, forms["owner"], "glossary"), closing]
    if first == noun and (not noun.index or noun.lower == "behalf"):
        return [Edit(noun.start, owner.end, f"{forms['owner']} {noun.lower}", "glossary")]
    return None


def agreement(parse: Parse, noun: Token, plural: bool) -> list[Edit] | None:
    """What a noun's verbs need when it changes its number. None if that is in doubt."""
    first = parse.tokens[noun.head] if noun.dep == "conj" else noun
    relatives = [verb for verb in parse.children(noun, "relcl") if (s := subject_of(parse, verb)) and s.tag[0] == "W"]
    if first.dep not in SUBJECTS:
        return _conjugated(parse, relatives, plural)
    verb = parse.tokens[first.head]
    if not is_verb(verb):
        return None
    if parse.children(first, "conj"):  # "A and B" is plural anyway, and after "A or B" the verb follows B
        is_a_choice = any(word.lower != "and" for word in parse.children(first, "cc"))
        if not is_a_choice or noun == first:
            return []
    return _conjugated(parse, [verb, *relatives], plural)


def _conjugated(parse: Parse, verbs: list[Token], plural: bool) -> list[Edit] | None:
    edits = []
    for verb in verbs:
        verbs += [other for other in parse.children(verb, "conj") if not parse.children(other, *SUBJECTS)]
        finite = finite_part(parse, verb)
        if not is_verb(verb) and verb.tag == "NNS":
            return None  # as likely a verb that the tagger took for a noun
        if (finite.lower, plural) in _BE:
            edits.append(Edit(finite.start, finite.end, _BE[finite.lower, plural], "glossary"))
        elif finite.tag == ("VBZ" if plural else "VBP"):
            form = inflected(finite.lemma, "VBP" if plural else "VBZ")
            if form is None or not finite.text.isalpha():
                return None
            edits.append(Edit(finite.start, finite.end, form, "glossary"))
    return edits


def _points_back(parse: Parse, pronoun: Token, heads: Sequence[Token], others: Collection[Token]) -> bool | None:
    """Whether a pronoun stands for the term. None if it might and might not."""
    latest = max((head for head in heads if head.sentence <= pronoun.sentence), key=lambda t: t.index, default=None)
    verb = next(filter(is_verb, parse.ancestors(pronoun)), pronoun)
    if latest is None or (pronoun.lower == "it" and pronoun.dep in SUBJECTS and verb.lemma == "be"):
        return False
    subject = subject_of(parse, verb)
    is_bound = (
        subject is not None and subject != pronoun and (subject in heads or subject.lower in ("they", "he", "she"))
    )
    if pronoun.lower.endswith(("self", "selves")):
        return is_bound
    if is_bound and pronoun.dep in ("dobj", "dative") and pronoun.lower != "his":
        return False  # it would be "themselves"
    nouns = [t for t in parse.tokens[: pronoun.index] if t.sentence >= latest.sentence and t.pos in ("NOUN", "PROPN")]
    rivals = [noun for noun in nouns if noun not in heads and noun.dep != "compound"]
    people = [noun for noun in rivals if is_actor(parse, noun)]
    if people and not set(people) <= set(others):
        return None
    if people and pronoun.lower in _PLURAL:  # either term may be "they", so the clause's own subject settles it
        return subject in heads if subject in (*heads, *others) else None
    things = {noun.tag for noun in rivals if noun not in people}
    may_be_things = pronoun.lower in _PLURAL and "NNS" in things
    may_be_a_thing = pronoun.lower.startswith("it") and "NN" in things
    if not (may_be_things or may_be_a_thing):
        return True
    # Things may be meant. But it is people who own, and who must or may act.
    acts = pronoun.dep == "nsubj" and verb.lemma != "be" and finite_part(parse, verb).tag == "MD"
    return True if acts or (pronoun.dep == "poss" and is_bound) else None


def _pointer(parse: Parse, first: Token, last: Token, forms: dict[str, str]) -> list[Edit] | None:
    """For a pronoun, or a pair such as "he or she"."""
    if first.lower in ("they", "he", "she") or first.dep in SUBJECTS:
        verbs = _conjugated(parse, [parse.tokens[first.head]], plural=True) if first.dep in SUBJECTS else None
        return None if verbs is None else [Edit(first.start, last.end, forms["subject"], "glossary"), *verbs]
    if first.lower.endswith(("self", "selves")):
        form = "self"
    elif first.lower in ("theirs", "hers") or (first.lower == "his" and parse.at(last.index + 1).pos == "PUNCT"):
        form = "alone"
    else:
        form = "owner" if first.lower in ("their", "his", "its") or first.tag == "PRP$" else "object"
    return [Edit(first.start, last.end, forms[form], "glossary")]
