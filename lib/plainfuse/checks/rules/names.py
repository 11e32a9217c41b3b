"""Names are not invented, misspelt or mixed."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.checks.rules.movement import crossed
from plainfuse.text import thesaurus
from plainfuse.text.lexicon import data_file, word_list
from plainfuse.text.names import name_words
from plainfuse.text.quantities import CALENDAR
from plainfuse.text.tokens import Parse, Token

_Place = tuple[str, str]  # such as the subject of "pay"
_Who = frozenset[int]  # the numbers of the source's names that a name may stand for


def _names(parse: Parse) -> list[list[Token]]:
    """Runs of name words."""
    runs: list[list[Token]] = []
    for token in name_words(parse):
        if runs and runs[-1][-1].index == token.index - 1:
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def names(case: Case) -> Iterator[Finding]:
    spelt = {token.lower.strip(".") for token in case.source.tokens}
    for token in name_words(case.candidate):
        word = token.lower.strip(".")
        if not {word, word.removesuffix("s"), f"{word}s"} & spelt and not _stands_for_a_name(case, token):
            yield in_text("name", f"the name {token.text} is not in the source", token)
    had: dict[str, list[list[Token]]] = {}  # the source's names, by each of their words
    for name in _names(case.source):
        for token in name:
            had.setdefault(token.lower, []).append(name)
    for run in _names(case.candidate):
        for first, second in pairwise(run):
            homes = [had.get(token.lower, []) for token in (first, second)]
            if all(homes) and not any(name in homes[1] for name in homes[0]) and _rivals(first, second, *homes):
                yield in_text("name", f"{first.text} {second.text} joins two names", first, second)
    yield from _misplaced(case)
    yield from _swapped(case)


def _swapped(case: Case) -> Iterator[Finding]:
    """Two names after prepositions, each where the other was."""
    before, now = ({run[-1].lower: run[-1] for run in _names(parse)} for parse in (case.source, case.candidate))
    objects = [word for word in before if word in now and before[word].dep == now[word].dep == "pobj"]
    for first, second in combinations(objects, 2):
        if crossed(case.source, case.candidate, (before[first], before[second]), (now[first], now[second])):
            yield in_text("name", f"{before[first].text} and {before[second].text} traded places", now[first])


def _rivals(first: Token, second: Token, firsts: list[list[Token]], seconds: list[list[Token]]) -> bool:
    """Whether each word had another partner on the side where they now meet."""
    ended_a_name = any(name[-1].lower == first.lower for name in firsts)
    began_a_name = any(name[0].lower == second.lower for name in seconds)
    return not (ended_a_name or began_a_name)


def _stands_for_a_name(case: Case, token: Token) -> bool:
    """ "France" for "French", initials for the words that they shorten, or the other way about."""
    word = token.lower.replace(".", "")
    completes = word in word_list("kinds_of_place") and case.source.has(case.candidate.at(token.index - 1))
    if word in word_list("everyday_capitals") or (completes and case.candidate.at(token.index - 1).text.istitle()):
        return True
    if any(other.pos == "ADJ" and other.lower.startswith(word) and len(word) > 5 for other in case.lost):
        return True  # "Parliament" for "parliamentary"
    for group in data_file("plainfuse.text", "words")["same_country"]:
        if word in group.split() and any(other.lower.replace(".", "") in group.split() for other in case.source.tokens):
            return True
    for other in name_words(case.source):
        if word in thesaurus.derived(other.lower) or other.lower in thesaurus.derived(word):
            return True
        theirs = other.lower.replace(".", "")
        is_written_out = other.text.endswith(".") and word.startswith(theirs)
        is_cut_short = token.text.endswith(".") and theirs.startswith(word)
        if word == theirs or is_written_out or is_cut_short:
            return True
        if other.text.isupper() and len(theirs) > 1 and word[0] in theirs and theirs in _initials(case.candidate):
            return True
    return token.text.isupper() and len(word) > 1 and word in _initials(case.source)


def _initials(parse: Parse) -> str:
    return "".join(token.lower[0] for token in parse.tokens if token.text.istitle() and token.is_content)


def _misplaced(case: Case) -> Iterator[Finding]:
    """A name holds a place that belongs to another name: in the source, or else in most other rewrites."""
    others = [parent for parent in case.parents if parent.text not in (case.candidate.text, case.source.text)]
    now = _holders(case.source, case.candidate)
    for place, who, token in _holdings(case.source, case.candidate):
        if token.lemma in CALENDAR or (token.dep == "conj" and any(holder != who for holder in now[place])):
            continue  # dates have their own guard, and the parser loses the thread of a long list
        for texts, margin in (([case.source], 1), (others, 2)):
            held = [holder for text in texts for holder in _holders(case.source, text).get(place, ())]
            ours = sum(bool(holder & who) for holder in held)
            if len(held) - ours >= margin + 2 * ours and (not ours or texts is others):
                yield in_text("name", f"{token.text} stands where another name belongs", token)
            if ours:
                break


@lru_cache(maxsize=256)
def _holders(source: Parse, parse: Parse) -> dict[_Place, list[_Who]]:
    found: dict[_Place, list[_Who]] = {}
    for place, who, _ in _holdings(source, parse):
        found.setdefault(place, []).append(who)
    return found


@lru_cache(maxsize=256)
def _holdings(source: Parse, parse: Parse) -> list[tuple[_Place, _Who, Token]]:
    """Each place that a name holds in a text, who that is, and the name's last word."""
    people, found = [{token.lower for token in name} for name in _names(source)], []
    for run in _names(parse):
        if not (places := list(_places(parse, run))):
            continue
        words = {token.lower for token in run}
        overlaps = [len(name & words) for name in people]
        most = max(overlaps, default=0)
        who = frozenset(number for number, overlap in enumerate(overlaps) if overlap == most > 0)
        if parse is source:  # "the Minister of Defence, Smith," is one person
            inside = {token.lower for token in parse.subtree(run[-1])}
            who |= {number for number, name in enumerate(people) if name <= inside}
        found += [(place, who, run[-1]) for place in places if who]
    return found


def _places(parse: Parse, run: list[Token]) -> Iterator[_Place]:
    """A name's grammatical places, and the nouns that describe it."""
    name = run[-1]
    for word in (*run[:-1], *parse.children(name, "appos", "compound")):
        if word.pos == "NOUN" or (word in run and word.lower in word_list("titles")):
            yield "described as", word.stem
    if name.dep == "appos" and parse.tokens[name.head].pos == "NOUN":
        yield "described as", parse.tokens[name.head].stem
    while name.dep in ("conj", "appos"):
        name = parse.tokens[name.head]
    head = parse.tokens[name.head]
    if name.dep == "pobj" and head.lower in ("to", "from") and parse.tokens[head.head].dep == "ROOT":
        yield head.lower, head.lower
    if name.dep == "pobj" and head.lower in ("by", "to", "from", "against") and parse.tokens[head.head].is_content:
        yield "nsubj" if head.dep == "agent" else head.lower, parse.tokens[head.head].stem
    elif name.dep in ("nsubj", "nsubjpass", "dobj") and head.is_content and head.pos == "VERB":
        yield "nsubj" if name.dep == "nsubj" else "dobj", head.stem
