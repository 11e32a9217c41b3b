"""Whether words have moved, for the rules that look for two that traded places."""

from collections.abc import Mapping

from plainfuse.text.tokens import Parse, Token

Pair = tuple[Token, Token]
_DAMPING = 0.02  # so that a little evidence is no drift


def drift(own: Mapping[str, float], rival: Mapping[str, float], now: Mapping[str, float]) -> float:
    """How far a word has moved from its own surroundings into a rival's: from -1, not at all, to 1, wholly."""
    evidence = [now[stem] * (rival.get(stem, 0.0) - own.get(stem, 0.0)) for stem in sorted(now)]
    return sum(evidence) / (sum(map(abs, evidence)) + _DAMPING)


def crossed(source: Parse, candidate: Parse, before: Pair, now: Pair) -> bool:
    """Whether two words changed order while the words around and between them stayed as they were."""
    if (before[0].index < before[1].index) == (now[0].index < now[1].index):
        return False
    once = {lemma for lemma, count in source.content_lemmas.items() if count == candidate.content_lemmas[lemma] == 1}
    had, has = _landmarks(source, before, once), _landmarks(candidate, now, once)
    shared = had.keys() & has.keys()
    return any(had[word] == 1 for word in shared) and all(had[word] == has[word] for word in shared)


def _landmarks(parse: Parse, pair: Pair, lemmas: set[str]) -> dict[str, int]:
    """For each of these lemmas, how many of the pair stand before it. Numbers and the pair's own words are none."""
    found = {}
    for token in parse.tokens:
        if token.is_content and token.lemma in lemmas and token.tag != "CD":
            is_their_own = token in pair or (token.dep == "compound" and parse.tokens[token.head] in pair)
            if not is_their_own:
                found[token.lemma] = sum(token.index > word.index for word in pair)
    return found
