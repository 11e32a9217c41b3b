"""What may be left out, for a user who asks for shorter text: a remark or a modifier that narrows nothing."""

from collections.abc import Iterator
from itertools import takewhile

from plainfuse.proposers.grammar.rules import Grammar
from plainfuse.proposers.grammar.sites import Site, deletion_context, sites
from plainfuse.proposers.grammar.uses import Case, Use
from plainfuse.settings import Settings
from plainfuse.text.clauses import SUBJECTS, in_aside, is_indefinite, is_negated, is_past, is_rule, is_verb
from plainfuse.text.contrasts import has_alternatives
from plainfuse.text.cues import cues
from plainfuse.text.facts import needed_facts
from plainfuse.text.lexicon import word_list
from plainfuse.text.thesaurus import antonyms
from plainfuse.text.tokens import Parse, Token

_MEANINGFUL = (
    ("polarity", "explicit", "implicit"),
    ("modality",),
    ("condition", "firm"),
    ("exception", "firm"),
    ("restriction", "firm"),
    ("attribution", "firm"),
)


def deletions(parse: Parse, grammar: Grammar, settings: Settings) -> Iterator[Use]:
    found = [(site, rule) for site in sites(parse) for rule in grammar.rules("delete", site.pattern(parse))[:1]]
    if not found or not is_verb(parse.roots[0]):
        return
    needed = _needed(parse, settings)
    for site, rule in found:
        if not needed.isdisjoint(range(site.first, site.last + 1)) or not _may_go(parse, site):
            continue
        probability = rule.score
        if settings.grammar.scores == "context":
            probability = grammar.deletion_probability(deletion_context(parse, site)) or rule.score
        first, last = parse.tokens[site.first], parse.tokens[site.last]
        if site.first:
            yield Use(rule, first.start - len(first.gap), last.end, (), probability)
        elif (following := parse.at(site.last + 1)).gap:
            capital = (Case.UPPER,) if first.text[0].isupper() else ()
            yield Use(rule, first.start, following.start, capital, probability)


def _needed(parse: Parse, settings: Settings) -> set[int]:
    """The tokens that carry a negation, duty, condition or limit, an amount, an abbreviation or examples."""
    found = [cue for table, *kinds in _MEANINGFUL for cue in cues(parse, table, *kinds)]
    needed = {index for cue in found for index in range(cue.first.index, cue.last.index + 1)}
    needed |= {token.index for token in needed_facts(parse, settings)}
    for token in parse.tokens:
        is_amount = any(map(str.isdigit, token.text)) or token.tag == "CD"
        is_abbreviation = sum(map(str.isupper, token.text)) > 1
        if is_amount or is_abbreviation or token.lower in word_list("never_dropped"):
            needed.add(token.index)
    return needed


def _may_go(parse: Parse, site: Site) -> bool:
    head = parse.tokens[site.token.head]
    if site.label == "cc":
        return True
    if site.label == "brackets":
        return _is_a_remark(parse, site)
    if site.label == "conj" or (is_rule(parse) and not in_aside(parse, site.token)):
        return False
    firm = (*cues(parse, "hedge", "firm"), *cues(parse, "order", "earlier", "later"))
    if any(cue.first == site.token or cue.first.index == site.first for cue in firm):
        return False
    if site.set_off:
        return _is_whole_aside(parse, site, head)
    return not _narrows(parse, site, head) and _is_optional(parse, site, head)


def _is_a_remark(parse: Parse, site: Site) -> bool:
    """Brackets that say more of a noun. Others hold a limit, a list, a unit or part of a name."""
    inside = parse.tokens[site.body[0] : site.body[1] + 1]
    is_a_list = any(token.text == "," or token.pos == "CCONJ" for token in inside)
    is_a_limit = is_rule(parse) or inside[0].pos in ("ADP", "SCONJ") or any(t.text[0].isupper() for t in inside)
    return parse.at(site.first - 1).pos == "NOUN" and len(inside) > 1 and not (is_a_list or is_a_limit)


def _is_whole_aside(parse: Parse, site: Site, head: Token) -> bool:
    following = parse.at(site.last + 1)
    if site.label == "appos":  # the parser takes many a list for one
        listed = following.dep in ("cc", "conj", "appos") or parse.children(site.token, "conj", "cc")
        return not listed and is_indefinite(parse, site.token) and not parse.children(head, "conj")
    if site.label == "advcl" and not site.lead and site.shape(parse) in ("clause", "finite"):
        return False  # a main clause that the parser took for an aside
    if site.label == "prep" and not is_past(parse):
        return False  # "in France" limits a general claim
    if site.place == "front":  # what follows must not point back into it
        later = parse.tokens[site.last + 1 :]
        pointer = any(token.lower in word_list("pointers") for token in later)
        return not (pointer and site.label == "advcl") and not _has_superlative(parse, head) and head.dep == "ROOT"
    if following.dep in ("cc", "conj"):
        return False
    if site.label == "amod":
        return site.place == "end" and site.last > site.body[0] + 2
    return site.label != "prep" or site.lead in word_list("aside_leads")


def _narrows(parse: Parse, site: Site, head: Token) -> bool:
    """Whether the claim would be wider without it: "the largest city [in Kent]", "[wild] cats do not ..."."""
    above = (site.token, *parse.ancestors(site.token))
    clause = next(filter(is_verb, above[1:]), head)
    # A subject with "the" or "its" names the same thing without its adjective.
    named = site.label in ("amod", "advmod") and any(
        word.lower not in ("a", "an") for word in parse.children(head, "det", "poss")
    )
    in_subject = any(word.dep in SUBJECTS for word in above) and not (named and head.tag in ("NN", "NNP"))
    if site.label == "advmod" and is_verb(head) and not is_negated(parse, head):
        return site.token.lower not in word_list("empty_adverbs") and _has_superlative(parse, clause)
    embedded = any(word.dep in ("advcl", "relcl", "acl") and not in_aside(parse, word) for word in above[1:])
    if site.label == "amod":  # it limits its own noun phrase, and in a story even a clause's is a mere detail
        phrase = [word for word in takewhile(lambda word: not is_verb(word), above[1:]) if word.pos != "ADP"]
        singled_out = any(map(_singles_out, (word for noun in phrase for word in (noun, *parse.children(noun)))))
        return in_subject or (embedded and not is_past(parse)) or is_negated(parse, site.token) or singled_out
    return in_subject or embedded or is_negated(parse, site.token) or _has_superlative(parse, clause)


def _has_superlative(parse: Parse, verb: Token) -> bool:
    return any(_singles_out(token) for token in parse.subtree(verb) if not in_aside(parse, token))


def _is_optional(parse: Parse, site: Site, head: Token) -> bool:
    if site.label == "advmod":
        return _is_optional_adverb(parse, site, head)
    if site.label == "amod":
        return _is_optional_adjective(parse, site, head)
    is_apart = site.place == "end" or parse.at(site.last + 1).dep in ("cc", "prep", "punct")
    # A phrase or clause on a noun says which ones are meant, so only one on a verb may go.
    return is_apart and site.label in ("prep", "advcl") and is_verb(head) and _is_adjunct(parse, site, head)


def _is_optional_adverb(parse: Parse, site: Site, head: Token) -> bool:
    word, before, after = site.token.lower, parse.at(site.first - 1), parse.at(site.last + 1)
    if site.first == site.last and word in word_list("degree_adverbs") and head.tag in ("JJ", "JJR", "RB"):
        return after.lower != "than" and before.lemma != "not"
    if before.text == "," or head.pos == "NUM" or after.pos in ("NUM", "SYM"):
        return False
    of_manner = site.token.tag == "RB" and site.first == site.last and head.lemma != "be" and word.endswith("ly")
    return (of_manner and word not in word_list("privative")) or word in word_list("empty_adverbs")


def _is_optional_adjective(parse: Parse, site: Site, head: Token) -> bool:
    token = site.token
    if token.tag not in ("JJ", "VBN", "VBG") or head.pos != "NOUN" or not token.lower.replace("-", "").isalpha():
        return False
    listed = "," in (parse.at(site.first - 1).text, parse.at(site.last + 1).text)
    counted = any(cue.first.head == head.index for cue in cues(parse, "quantifier"))
    negative = any(cue.first == token for cue in cues(parse, "polarity"))
    fixed = token.lower in word_list("privative") or parse.at(site.first - 2).lower == "such"
    # An adjective with an opposite, or on a noun that comes twice, is there to tell two things apart. After "a"
    # there is no other.
    is_one_of_many = is_indefinite(parse, head)
    opposed = bool(antonyms(token.lemma))
    fixed |= has_alternatives(token)
    contrasts = (opposed and not is_one_of_many) or parse.content_lemmas[head.lemma] > 1
    return not (listed or counted or negative or fixed or contrasts or _is_defined(parse, head))


def _is_adjunct(parse: Parse, site: Site, verb: Token) -> bool:
    earlier = {word.dep for word in parse.children(verb) if verb.index < word.index < site.first}
    has_object = bool(earlier & {"dobj", "attr", "agent"})
    is_filled = has_object or bool(earlier & {"acomp", "prep", "xcomp", "oprd"})
    is_general = not is_past(parse) and "attr" not in earlier  # "It is illegal [in France]"
    if is_general or not is_filled or verb.lemma in word_list("placing_verbs"):
        return False
    if site.label == "advcl":
        return site.place == "end" and is_past(parse)
    return site.lead in word_list("adjunct_leads") or (has_object and site.lead in ("for", "with", "by"))


def _singles_out(token: Token) -> bool:
    return token.tag in ("JJS", "RBS", "JJR", "RBR") or token.lower in word_list("singling_out")


def _is_defined(parse: Parse, noun: Token) -> bool:
    """Whether the noun's modifiers are the point of the sentence: "X is a [rare] plant"."""
    return noun.dep == "attr" and len(parse.children(noun, "amod", "prep", "relcl", "acl", "compound")) < 2
