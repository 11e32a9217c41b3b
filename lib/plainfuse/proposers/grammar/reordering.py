"""A passive that names its agent becomes active, and an opening phrase may go last."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from plainfuse.proposers.grammar.rules import Grammar
from plainfuse.proposers.grammar.seams import Words, finite_verbs, has_any, length
from plainfuse.proposers.grammar.sites import sites
from plainfuse.proposers.grammar.surroundings import is_actor
from plainfuse.proposers.grammar.uses import Case, Piece, Use, stretch
from plainfuse.text.clauses import is_verb
from plainfuse.text.inflection import inflected, is_plural
from plainfuse.text.lexicon import word_list
from plainfuse.text.quantities import CALENDAR
from plainfuse.text.tokens import Parse, Token

_AS_OBJECT = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them", "you": "you", "it": "it"}
_AS_SUBJECT = {"us": "we", "them": "they", "you": "you"}
_LONGEST_PATIENT, _LONGEST_AGENT = 14, 10  # words


@dataclass(frozen=True)
class Passive:
    pattern: str
    agent: Token
    start: int  # offsets
    end: int
    active: tuple[Piece, ...]


def reorderings(parse: Parse, grammar: Grammar) -> Iterator[Use]:
    for passive in passives(parse):
        for rule in grammar.rules("reorder", passive.pattern)[:1]:
            yield Use(rule, passive.start, passive.end, passive.active, rule.score)
    yield from _openings_put_last(parse, grammar)


def passives(parse: Parse) -> Iterator[Passive]:
    for by in parse.tokens:
        verb, agents = parse.tokens[by.head], parse.children(by, "pobj")
        patients = parse.children(verb, "nsubjpass")
        if by.dep != "agent" or len(agents) != 1 or len(patients) != 1 or verb.lemma in word_list("never_active"):
            continue
        patient, agent = _whole(parse, patients[0]), _agent(parse, by, agents[0])
        between = parse.tokens[verb.index + 1 : by.index]
        if parse.children(verb, "conj", "dobj") or verb.dep == "relcl" or not _is_a_recipient(between, verb, by):
            continue
        if not _can_trade_places(parse, patient, agent) or not _ends_the_agent(parse, patient, agent, agents[0]):
            continue
        if said := _active_verb(parse, parse.tokens[patient[-1].index + 1 : verb.index], verb, agents[0]):
            subject, object = _as(parse, agent, _AS_SUBJECT), _as(parse, patient, _AS_OBJECT)
            capital, lowered = ((Case.UPPER,), (Case.LOWER,)) if not patient[0].index else ((), ())
            rest = (" ", stretch(parse, verb.index + 1, by.index - 1)) if between else ()
            active = (*capital, subject, *said, *lowered, object, *rest)
            pattern = f"<passive> by {_kind(parse, agents[0])}"
            yield Passive(pattern, agents[0], patient[0].start, agent[-1].end, active)


def _kind(parse: Parse, agent: Token) -> str:
    """A bare singular, as in "by agreement" or "by post", is a means, and no agent at all."""
    if is_actor(parse, agent):
        return "actor"
    if agent.pos == "PROPN":
        return "name"
    is_bare = agent.tag == "NN" and not parse.children(agent, "det", "poss")
    return "means" if is_bare else "thing"


def _whole(parse: Parse, noun: Token) -> Words:
    """The noun's phrase, or nothing if other words break into it."""
    words = parse.subtree(noun)
    return words if words[-1].index - words[0].index + 1 == len(words) else ()


def _agent(parse: Parse, by: Token, noun: Token) -> Words:
    """Up to any preposition but "of": the parser hangs phrases on the agent that belong to the verb."""
    words = list(takewhile(lambda token: token.dep != "prep" or token.lower == "of", _whole(parse, noun)))
    is_a_noun_phrase = noun in words and all(
        token.pos not in ("VERB", "ADV") for token in words[:-1] if token.dep != "amod"
    )
    return words if is_a_noun_phrase and words[0].index == by.index + 1 and words[-1].pos != "VERB" else ()


def _is_a_recipient(between: Words, verb: Token, by: Token) -> bool:
    """Whether what stands between the verb and "by" is nothing, or as plain as "to the tenant"."""
    is_plain = len(between) <= 4 and all(token.pos in ("DET", "NOUN", "PROPN", "PRON") for token in between[1:])
    return verb.index < by.index and is_plain and (not between or (between[0].lower == "to" and len(between) > 1))


def _can_trade_places(parse: Parse, patient: Words, agent: Words) -> bool:
    if not patient or not agent or length(patient) > _LONGEST_PATIENT or length(agent) > _LONGEST_AGENT:
        return False
    both = [*patient, *agent]
    if finite_verbs(parse, both) or has_any(both, "quantifiers") or any(token.text in ",;:" for token in both):
        return False
    before = parse.at(patient[0].index - 1)
    opens_a_clause = not patient[0].index or before.pos == "VERB" or before.lower in word_list("clause_openers")
    if not opens_a_clause or any(token.tag in ("WDT", "WP", "WP$") or token.lower == "as" for token in both):
        return False
    may_be_a_name = not patient[0].index and patient[0].tag in ("NNP", "NNPS") and not patient[0].text.isupper()
    return not (may_be_a_name or has_any(agent, "third_persons") or any(token.lemma in CALENDAR for token in agent))


def _ends_the_agent(parse: Parse, patient: Words, agent: Words, noun: Token) -> bool:
    """Whether what follows can stay where it is, which will be after the patient."""
    following, after_that = parse.at(agent[-1].index + 1), parse.at(agent[-1].index + 2)
    if following.text == ",":
        closes_a_clause = parse.tokens[parse.tokens[noun.head].head].dep == "advcl" and patient[0].index > 0
        return closes_a_clause or after_that.lower in ("but", "unless", "except", "subject")
    has_one_noun = all(token.pos not in ("ADP", "VERB") for token in patient)
    if following.lower in word_list("adverbial_leads"):
        return has_one_noun or following.pos == "SCONJ"
    needs_no_more = is_actor(parse, noun) and (noun.pos in ("PROPN", "PRON") or agent[0].lower in ("the", "your"))
    opens_a_setting = following.lower in word_list("setting_leads")
    return following.text in (".", ";") or (opens_a_setting and has_one_noun and needs_no_more)


def _active_verb(parse: Parse, helpers: Words, verb: Token, agent: Token) -> tuple[Piece, ...]:
    """ "is signed" becomes "signs", and "must not be signed" becomes "must not sign"."""
    said, plural = [token.lower for token in helpers], is_plural(parse, agent)
    if len(said) > 1 and helpers[0].tag == "MD" and said[-1] == "be" and helpers[0].text.isalpha():
        if all(word in ("not", "also") for word in said[1:-1]):
            return " ", stretch(parse, helpers[0].index, helpers[-2].index), f" {verb.lemma} "
        return ()
    if has_any(helpers, "focusing"):
        return ()  # it would single out the other noun
    adverbs = [token.lower for token in helpers[1:] if token.tag == "RB" and token.dep != "neg"]
    tense = [word for word in said if word not in adverbs]
    if tense in (["was"], ["were"]):
        words = [*adverbs, inflected(verb.lemma, "VBD")]
    elif plural is not None and tense in (["is"], ["are"]):
        words = [*adverbs, inflected(verb.lemma, "VBP" if plural else "VBZ")]
    elif plural is not None and tense in (["has", "been"], ["have", "been"]):
        words = ["have" if plural else "has", *adverbs, verb.lower]
    else:
        return ()
    return (f" {' '.join(filter(None, words))} ",) if all(words) else ()


def _as(parse: Parse, phrase: Words, forms: dict[str, str]) -> Piece:
    if len(phrase) == 1 and phrase[0].lower in forms:
        return forms[phrase[0].lower]
    return stretch(parse, phrase[0].index, phrase[-1].index)


def _openings_put_last(parse: Parse, grammar: Grammar) -> Iterator[Use]:
    """Only in a sentence that has no other clause for the phrase to fall into."""
    for site in sites(parse)[:1]:
        rest = parse.tokens[site.last + 1 : len(parse.tokens) - (parse.tokens[-1].text in ".!?")]
        is_plain = all(token.text not in ",;:" and token.dep not in ("cc", "neg") for token in rest)
        verbs = [token for token in rest if is_verb(token) and token.dep not in ("aux", "auxpass", "amod")]
        is_a_setting = site.place == "front" and site.set_off and site.lead in ("in", "on", "during")
        if is_a_setting and is_plain and len(verbs) == 1:
            main, phrase = stretch(parse, rest[0].index, rest[-1].index), stretch(parse, *site.body)
            for rule in grammar.rules("reorder", site.pattern(parse))[:1]:
                yield Use(rule, phrase.start, main.end, (Case.UPPER, main, " ", Case.LOWER, phrase), rule.score)
