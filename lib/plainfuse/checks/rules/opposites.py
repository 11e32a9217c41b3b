"""One word is not put in the place of its opposite, or of another thing of its kind."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text import thesaurus
from plainfuse.text.clauses import surroundings
from plainfuse.text.contrasts import same_set, same_side
from plainfuse.text.cues import cues
from plainfuse.text.lexicon import zipf
from plainfuse.text.tokens import Parse, Token


def swapped_opposites(case: Case) -> list[tuple[Token, Token]]:
    """Each lost word with a new one that is its opposite. Comparisons are left to the guard on relations."""
    compared = any(token.lower == "than" for token in case.source.tokens)
    theirs = {cue.first for cue in cues(case.source, "amount")} if compared else set()
    pairs = []
    for old in (token for token in case.lost if token not in theirs):
        if any(same_side(old, new) for new in case.new):
            continue
        if opposite := next((new for new in case.new if _opposed(case, old, new)), None):
            pairs.append((old, opposite))
    return pairs


def _opposed(case: Case, old: Token, new: Token) -> bool:
    same_use = old.pos == new.pos and (old.dep == "amod") == (new.dep == "amod")
    antonyms = old.is_content and new.is_content and same_use and thesaurus.are_opposite(old.lemma, new.lemma)
    if not (antonyms or same_set(old, new)):
        return False
    # In a long sentence, two opposites may speak of different things.
    had, has = surroundings(case.source, [old]), case.surroundings_now([new])
    shared = had.keys() & has.keys()
    return len(shared) < 6 or max(min(had[stem], has[stem]) for stem in shared) > 0.15


def other_thing(case: Case) -> Iterator[Finding]:
    """In the same place as a lost noun stands a different thing of the same kind."""
    for new in (token for token in case.new if token.pos == "NOUN"):
        for old in (token for token in case.lost if token.pos == "NOUN"):
            same_place = _neighbours(case.source, old) == _neighbours(case.candidate, new)
            plainer = zipf(new.lemma) > zipf(old.lemma) + 0.4  # a much commoner word is meant as a synonym
            if same_place and not plainer and thesaurus.are_siblings(old.lemma, new.lemma) and not same_side(old, new):
                yield in_text("other_thing", f"{old.text} became {new.text}", new)


def _neighbours(parse: Parse, token: Token) -> list[str]:
    return [other.lemma for other in parse.tokens[max(0, token.index - 1) : token.index + 2] if other != token]
