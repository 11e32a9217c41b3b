"""The left-hand sides of rules. Learning and rewriting both take them from here."""

from collections.abc import Iterator

from plainfuse.proposers.grammar.sites import Site, tense_of
from plainfuse.text.lexicon import zipf
from plainfuse.text.tokens import Parse, Token

LONGEST_PHRASE = 4
_INFLECTED = ("NOUN", "VERB", "ADJ", "ADV")


def split_pattern(parse: Parse, site: Site) -> str:
    """With the tense, which a new verb needs; a participle decides that itself ("is located", "was directed")."""
    word = f" {site.token.lower}" if site.shape(parse) == "VBN" else ""
    return f"{site.pattern(parse)}{word} {tense_of(parse)}"


def deletion_context(parse: Parse, site: Site) -> list[str]:
    tokens, head = site.tokens(parse), parse.tokens[site.token.head]
    words = [token for token in tokens if token.is_content] or [site.token]
    facts = {
        "pattern": site.pattern(parse),
        "word": f"{site.label} {site.token.lemma}",
        "head": f"{site.label} {head.dep}",
        "governor": f"{head.lemma} {site.lead}" if site.lead else "",
        "size": min(6, len(tokens).bit_length()),
        "share": round(5 * len(tokens) / len(parse.tokens)),
        "sentence": min(5, len(parse.tokens) // 10),
        "name": f"{site.label} {any(token.pos == 'PROPN' for token in words)}",
        "number": any(token.tag == "CD" for token in words),
        "rarest": round(min(zipf(token.lower) for token in words)),
    }
    return ["always", *(f"{name}={value}" for name, value in facts.items() if value != "")]


def phrase_patterns(parse: Parse) -> Iterator[tuple[int, int, str]]:
    """The first and last token, and the pattern, of each word and short phrase that is no name.

    One word of an open class goes by its lemma, and a phrase by its words. A verb or adjective also carries what it
    governs, as in "reside/VERB +in", because its substitute must govern the same.
    """
    plain = [
        token.text.isalpha() and (token.text.islower() or (not token.index and token.pos != "PROPN"))
        for token in parse.tokens
    ]
    for first, token in enumerate(parse.tokens):
        for last in range(first, min(first + LONGEST_PHRASE, len(plain))):
            if not plain[last]:
                break
            if first == last and token.pos in _INFLECTED:
                yield first, last, f"{token.lemma}/{token.pos}{_frame(parse, token)}"
            else:
                words = " ".join(f"{each.lower}/{each.tag}" for each in parse.tokens[first : last + 1])
                yield first, last, words + _frame(parse, parse.tokens[last])


def is_by_lemma(pattern: str) -> bool:
    return pattern.split(" +")[0].partition("/")[2] in _INFLECTED


def _frame(parse: Parse, token: Token) -> str:
    following = parse.at(token.index + 1)
    governs = following.head == token.index and following.dep in ("prep", "prt", "agent", "dative")
    word = f" +{following.lower}" if governs or following.lower in ("to", "that", "of") else ""
    # These say where, when or by whom, and go with any verb in the passive and any noun.
    loose = following.lower in ("in", "on", "at", "by", "during", "for") and following.dep != "prt"
    word = "" if loose and (token.pos == "NOUN" or token.tag == "VBN") else word
    if token.pos == "VERB":
        passive = token.tag == "VBN" and not any(
            aux.lemma == "have" and not parse.children(token, "auxpass") for aux in parse.children(token, "aux")
        )
        kinds = {child.dep for child in parse.children(token, "dobj", "xcomp", "ccomp", "oprd")}
        kinds |= {"passive"} if passive else set()
        kinds |= {"before-noun"} if token.dep == "amod" else set()
        return "".join(f" +{kind}" for kind in sorted(kinds)) + word
    return word if token.pos in ("ADJ", "NOUN") else ""
