"""The subtrees that a rule may delete or move, each with the left-hand side that rules know it by."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from plainfuse.text.clauses import FINITE, SUBJECTS, bracketed, finite_part, is_verb
from plainfuse.text.lexicon import zipf
from plainfuse.text.tokens import Parse, Token

_MODIFIERS = ("appos", "relcl", "acl", "advcl", "advmod", "amod", "prep", "npadvmod", "conj", "cc")


@dataclass(frozen=True)
class Site:
    token: Token  # the subtree's root; for brackets, the opening one
    label: str  # its dependency, or "brackets"
    first: int  # its first and last token, with the commas and the conjunction that go with it
    last: int
    body: tuple[int, int]  # the same without those, and without a word that introduces a clause
    lead: str  # that conjunction or word, or a phrase's preposition
    set_off: bool  # by a comma
    place: str  # front, middle or end

    def tokens(self, parse: Parse) -> tuple[Token, ...]:
        return parse.tokens[self.first : self.last + 1]

    def pattern(self, parse: Parse) -> str:
        """As in "NOUN <relcl> , which finite end"."""
        head = parse.tokens[self.token.head].pos if self.label != "brackets" else "ANY"
        parts = (head, f"<{self.label}>", "," * self.set_off, self.lead, self.shape(parse), self.place)
        return " ".join(filter(None, parts))

    def shape(self, parse: Parse) -> str:
        token = self.token
        if self.label in ("advmod", "cc"):
            return token.lower
        if self.label in ("brackets", "prep", "amod") or not is_verb(token):
            return ""
        if any(subject.index >= self.body[0] for subject in parse.children(token, *SUBJECTS)):
            return "clause"
        if finite_part(parse, token).tag in FINITE:
            return "finite"
        return token.tag


@lru_cache(maxsize=16)
def sites(parse: Parse) -> list[Site]:
    """The sites of a one-sentence parse, outer ones first. Any two are apart, or one is inside the other."""
    found: list[Site] = []
    for site in (*_brackets(parse), *_subtrees(parse)):
        if all(_nested(site, other) for other in found):
            found.append(site)
    return sorted(found, key=lambda site: (site.first, -site.last))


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


def _nested(one: Site, other: Site) -> bool:
    if one.last < other.first or other.last < one.first:
        return True
    inner, outer = sorted((one, other), key=lambda site: site.last - site.first)
    return outer.body[0] <= inner.first and inner.last <= outer.body[1] and inner.body != outer.body


def _end(parse: Parse) -> int:
    """The last token before the final stop."""
    return len(parse.tokens) - 1 - (parse.tokens[-1].text in ".!?")


def _brackets(parse: Parse) -> Iterator[Site]:
    depth, start = 0, 0
    for token in parse.tokens:
        if token.text == "(":
            depth, start = depth + 1, start if depth else token.index
        elif token.text == ")" and depth:
            depth -= 1
            if not depth and parse.tokens[start].gap and token.index > start + 1:
                place = "end" if token.index == _end(parse) else "middle"
                body = start + 1, token.index - 1
                yield Site(parse.tokens[start], "brackets", start, token.index, body, "", False, place)


def _subtrees(parse: Parse) -> Iterator[Site]:
    tokens, end = parse.tokens, _end(parse)
    for token in sorted(tokens, key=lambda token: len(list(parse.ancestors(token)))):
        if token.dep not in _MODIFIERS or token.index in bracketed(parse):
            continue
        if (token.dep == "conj" and not is_verb(token)) or (token.dep == "cc" and token.index):
            continue
        members = [member.index for member in parse.subtree(token) if member.text not in ",;:." or member == token]
        first, last = start, stop = members[0], members[-1]
        between = set(range(first, last + 1)).difference(members)
        is_unbroken = all(tokens[index].pos == "PUNCT" for index in between)
        if last > end or not is_unbroken or not _balanced(tokens[first : last + 1]):
            continue
        lead = ""
        if token.dep == "conj":
            if not first or tokens[first - 1].dep != "cc":
                continue
            first, lead = first - 1, tokens[first - 1].lower
        elif token.dep == "prep":
            lead = "such" if tokens[first].lower == "such" else token.lower
        elif first < token.index and (tokens[first].dep == "mark" or tokens[first].tag in ("WDT", "WP", "WRB")):
            start, lead = first + 1, tokens[first].lower
        before = first > 0 and tokens[first - 1].text == ","
        after = last < end and tokens[last + 1].text == ","
        place = "front" if not first else "end" if last == end else "middle"
        set_off = after if place == "front" else before and (after or place == "end")
        if set_off:
            first, last = first - before, last + after
        starts_a_word = tokens[first].gap or not first or set_off
        ends_a_word = last == end or tokens[last + 1].gap or tokens[last + 1].text in ",;:"
        if starts_a_word and ends_a_word:
            yield Site(token, token.dep, first, last, (start, stop), lead, set_off, place)


def _balanced(tokens: tuple[Token, ...]) -> bool:
    text = "".join(token.text for token in tokens)
    return text.count("(") == text.count(")") and text.count("“") == text.count("”") and text.count('"') % 2 == 0
