"""Fills in the opening of a split-off sentence: "PRONOUN was" becomes "They were"."""

from plainfuse.proposers.grammar.licence import Licence
from plainfuse.proposers.grammar.sites import Site
from plainfuse.proposers.grammar.substitution import inflected
from plainfuse.text.clauses import (
    SUBJECTS,
    finite_part,
    is_imperative,
    is_indefinite,
    is_negated,
    is_past,
    is_verb,
    number_of,
)
from plainfuse.text.cues import cues
from plainfuse.text.lexicon import word_list
from plainfuse.text.thesaurus import is_person
from plainfuse.text.tokens import Parse, Token

# What may open a clause that each of these words introduced, so that the link between the two survives.
_LINKS = {
    "": ("",),
    "and": ("",),
    "but": ("but", "however ,"),
    "yet": ("but", "however ,"),
    "although": ("but", "however ,"),
    "though": ("but", "however ,"),
    "whereas": ("", "however ,"),
    "while": ("",),
    "because": ("PRONOUN is because", "PRONOUN was because"),
}
_LONGEST_SUBJECT = 4


def opening(licence: Licence, site: Site, template: str) -> str | None:
    """The words to put before the site's body, or None if the template does not fit it."""
    parse, shape = licence.parse, site.shape(licence.parse)
    root, head = parse.roots[0], parse.tokens[site.token.head]
    if site.place == "front" or parse.text.endswith("?"):
        return None
    if site.label != "relcl" and any(
        cue.first.index < site.first or site.lead in ("and", "or") for cue in cues(parse, "condition", "firm")
    ):
        return None
    if shape == "VBG":
        return _result(parse, site) if template == "PRONOUN" else None
    if shape == "clause":
        return _before_a_clause(parse, site, template) if site.label == "semicolon" or head == root else None
    if site.label == "conj" and shape == "finite":
        helpers = parse.children(head, "aux", "auxpass")
        # After "was built ... and", "opened" may be a participle; "has" and "took a name" are not.
        own_tense = site.token.tag != "VBD" or site.token.lemma == "be" or parse.children(site.token, "dobj", "attr")
        modal = any(word.tag == "MD" or word.lemma == "do" for word in helpers)
        shared = helpers and not parse.children(site.token, "aux", "auxpass") and (modal or not own_tense)
        free = (
            head == root
            and site.place == "end"
            and not (shared or is_negated(parse, head) or is_imperative(parse, head))
        )
        links = [link for link in _LINKS.get(site.lead, ()) if template.startswith(link)] if free else []
        if links and licence.stands_alone(site) and len(parse.children(head, "conj")) == 1:
            words = _filled(parse, site, template.removeprefix(links[0]).split(), _subject(parse), needs_verb=False)
            return words and f"{links[0].replace(' ,', ',')} {words}".strip()
        return None
    relative = site.label == "relcl" and shape == "finite" and site.lead in ("which", "who", "that")
    describes = (
        site.label in ("acl", "advcl") and shape == "VBN" and not site.lead and site.body[0] >= site.token.index - 1
    ) or _is_description(parse, site)
    noun = _described(parse, site) if relative or describes else None
    return _filled(parse, site, template.split(), noun, needs_verb=not relative)


def _before_a_clause(parse: Parse, site: Site, template: str) -> str | None:
    root = parse.roots[0]
    if (
        site.place != "end"
        or template not in _LINKS.get(site.lead, ())
        or site.label not in ("conj", "advcl", "semicolon")
    ):
        return None
    if site.lead == "because":
        hedged = (
            is_negated(parse, root)
            or parse.children(root, "xcomp", "ccomp")
            or cues(parse, "modality")
            or cues(parse, "hedge", "firm")
        )
        return None if hedged or parse.at(site.first - 1).pos == "ADV" else template.replace("PRONOUN", "this")
    if (site.label == "advcl" and not (site.set_off and site.lead)) or (
        parse.children(root, "ccomp") and site.label != "semicolon"
    ):
        return None
    if site.label == "conj" and len(parse.children(root, "conj")) > 1:
        return None
    return template.replace(" ,", ",")


def _result(parse: Parse, site: Site) -> str | None:
    """ "..., causing delays" becomes "This caused delays"."""
    verb, root = site.token, parse.roots[0]
    plain = (
        site.set_off and site.place == "end" and site.body[0] == verb.index < site.body[1] and verb.head == root.index
    )
    certain = not (is_negated(parse, root) or any(word.tag == "MD" for word in parse.children(root, "aux")))
    if plain and certain and verb.lemma in word_list("result_verbs") and not parse.children(verb, "conj"):
        return f"this {inflected(verb.lemma, 'VBD' if is_past(parse) else 'VBZ')}"
    return None


def _is_description(parse: Parse, site: Site) -> bool:
    """An apposition such as "York, a city in England,", and no item of a list."""
    following = parse.at(site.last + 1)
    article = parse.tokens[site.body[0]].lower in ("a", "an", "the")
    return site.label == "appos" and article and not parse.children(site.token, "conj", "cc") and following.dep != "cc"


def _subject(parse: Parse) -> Token | None:
    subjects = parse.children(parse.roots[0], *SUBJECTS)
    return subjects[0] if len(subjects) == 1 and subjects[0].dep.startswith("nsubj") else None


def _described(parse: Parse, site: Site) -> Token | None:
    """The noun that a relative clause, participle or apposition tells of, where that is beyond doubt."""
    head, root, subject = parse.tokens[site.token.head], parse.roots[0], _subject(parse)
    adjacent = head.index == site.first - 1
    if head == subject and site.set_off and site.last < root.index:
        return subject
    indefinite = is_indefinite(parse, head)
    if head.dep == "attr" and head.head == root.index and site.place == "end" and site.label != "appos":
        # "X is a plant that grows ..." tells of X.
        return subject if indefinite and (adjacent or site.set_off) and not is_negated(parse, root) else None
    if site.label == "relcl" and site.set_off and site.place == "end" and (adjacent or site.lead == "which"):
        return head if head.pos in ("NOUN", "PROPN") and head.dep != "conj" else None
    return None


def _filled(parse: Parse, site: Site, words: list[str], noun: Token | None, needs_verb: bool) -> str | None:
    if noun is None or not words or words[1:] not in ([["is"], ["was"]] if needs_verb else [[]]):
        return None
    plural = number_of(parse, noun) == "many" or bool(parse.children(noun, "conj")) or noun.tag == "NNPS"
    plural |= noun == _subject(parse) and finite_part(parse, parse.roots[0]).lower in ("are", "were")
    verb = finite_part(parse, site.token)
    if not needs_verb and not all(
        is_verb(word) or word.pos == "ADV" for word in parse.tokens[site.body[0] : verb.index]
    ):
        return None
    if not needs_verb and (
        verb.tag == "VBZ" or verb.lower == "was" if plural else verb.tag == "VBP" or verb.lower == "were"
    ):
        return None
    filled = {"PRONOUN": _pronoun(parse, site, noun, plural), "SUBJECT": _repeated(parse, noun)}.get(words[0])
    be = [{"is": "are", "was": "were"}[word] if plural else word for word in words[1:]]
    return " ".join([filled, *be]) if filled else None


def _pronoun(parse: Parse, site: Site, noun: Token, plural: bool) -> str | None:
    """Never "he" or "she" unless the source says so, and "it" only for what is known to be a thing."""
    if noun.pos == "PRON":
        return noun.text if noun.lower in ("he", "she", "it", "they", "we", "you") else None
    if noun != _subject(parse):  # "this" is as open as the "which" that it replaces
        return ("these" if plural else "this") if site.lead == "which" else "they" if plural else None
    if parse.children(noun, "nummod") or any(
        word.lower in ("no", "each", "every", "few") for word in parse.children(noun)
    ):
        return None
    if plural:
        return "they"
    said = {token.lower for token in parse.tokens}
    kinds = [noun] if noun.pos == "NOUN" else parse.children(parse.roots[0], "attr")
    if any(is_person(kind.lemma) for kind in kinds) or site.lead == "who":
        own = [word for word, forms in (("he", {"his", "himself"}), ("she", {"her", "herself"})) if said & forms]
        return own[0] if len(own) == 1 and noun.pos == "PROPN" else None
    is_thing = any(kind.pos == "NOUN" for kind in kinds) or site.lead == "which" or "its" in said
    return "it" if is_thing and number_of(parse, noun) != "many" else None


def _repeated(parse: Parse, noun: Token) -> str | None:
    """The noun with the words before it, if that is short and picks out the same thing again."""
    words = [token for token in parse.subtree(noun) if token.index <= noun.index]
    definite = words[0].lower in ("the", "this", "these") or (noun.pos == "PROPN" and words[0].pos == "PROPN")
    if len(words) > _LONGEST_SUBJECT or not definite or parse.children(noun, "conj", "prep"):
        return None
    return parse.words(words[0].index, noun.index)
