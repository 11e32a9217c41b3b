"""Between the same items, "and" does not become "or", nor "or" "and"."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.tokens import Parse, Token


def lists(case: Case) -> Iterator[Finding]:
    shared = case.source.stems & case.candidate.stems
    before, now = _joined(case.source, shared), _joined(case.candidate, shared)
    for items, word in now.items():
        if before.get(items, word).lower != word.lower:
            yield in_text("list", f'"{before[items].lower}" became "{word.lower}"', word)


def _joined(parse: Parse, shared: frozenset[str]) -> dict[frozenset[str], Token]:
    """For "and" and "or", keyed by the two items that each joins, and by the nearest shared word on each side."""
    found = {}
    for token in parse.tokens[1:-1]:
        if token.lower in ("and", "or") and token.dep == "cc":
            first = parse.tokens[token.head]
            for second in parse.children(first, "conj"):
                found[frozenset({first.stem, second.stem})] = token
            sides = parse.tokens[token.index :: -1][:4], parse.tokens[token.index :][:7]
            near = [next((word.stem for word in side if word.is_content and word.stem in shared), "") for side in sides]
            if all(near):
                found[frozenset({" ".join(near)})] = token
    return found
