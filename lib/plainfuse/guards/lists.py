"""Between the same items, "and" does not become "or", nor "or" "and"."""

from plainfuse.guards.case import Case, Reason
from plainfuse.text.tokens import Parse


def lists(case: Case) -> Reason | None:
    shared = case.source.stems & case.candidate.stems
    before, now = _joined(case.source, shared), _joined(case.candidate, shared)
    for items, word in now.items():
        if before.get(items, word) != word:
            return Reason("list", f'"{before[items]}" became "{word}"')
    return None


def _joined(parse: Parse, shared: frozenset[str]) -> dict[frozenset[str], str]:
    """For "and" and "or", keyed by the two items that each joins, and by the nearest shared word on each side."""
    found = {}
    for token in parse.tokens[1:-1]:
        if token.lower in ("and", "or") and token.dep == "cc":
            first = parse.tokens[token.head]
            for second in parse.children(first, "conj"):
                found[frozenset({first.stem, second.stem})] = token.lower
            sides = parse.tokens[token.index :: -1][:4], parse.tokens[token.index :][:7]
            near = [next((word.stem for word in side if word.is_content and word.stem in shared), "") for side in sides]
            if all(near):
                found[frozenset({" ".join(near)})] = token.lower
    return found
