"""Nothing is said twice."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise, takewhile
from operator import or_

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.text.tokens import Parse, Token

_ECHO = re.compile(r"\b((?:[a-z]+ ){1,7}[a-z]+),? (?:and |or )?\1\b")


def repetition(case: Case) -> Iterator[Finding]:
    tokens, had = case.candidate.tokens, set(pairwise(token.lower for token in case.source.tokens))
    for first, second in pairwise(tokens):
        if first.lower == second.lower != "had" and first.lower.isalpha() and (first.lower, first.lower) not in had:
            yield in_text("repetition", f'"{first.lower}" is doubled', first, second)
    if (echo := _ECHO.search(case.candidate.text)) and echo.group() not in case.source.text:
        yield Finding("repetition", "text", *echo.span(), f'"{echo[1]}" is said twice')
    if case.is_fusion:  # a fusion may not use a content word more often than any one parent does
        extra = case.candidate.content_lemmas - reduce(or_, (parent.content_lemmas for parent in case.parents))
        for word in {token.lemma: token for token in tokens if token.lemma in extra}.values():
            if case.candidate.content_lemmas[word.lemma] > 1:
                yield in_text("repetition", f'"{word.text}" comes more often than any writer used it', word)
    before = _statements(case.source)
    for statement, runs in _statements(case.candidate).items():
        if len(runs) > max(1, len(before.get(statement, ()))):
            yield in_text("repetition", "this is said twice", *runs[-1])
    yield from _nothing_new(case)


def _nothing_new(case: Case) -> Iterator[Finding]:
    """An item twice in one list, or a sentence that adds nothing of the source to those before it."""
    parse = case.candidate
    for item in (token for token in parse.tokens if token.dep == "conj" and not parse.children(token)):
        earlier = takewhile(lambda word: word.pos == "NOUN", parse.ancestors(item)) if item.pos == "NOUN" else ()
        if any(word.lower == item.lower for word in earlier) and case.source.content_lemmas[item.lemma] < 2:
            yield in_text("repetition", f"{item.text} is twice in one list", item)
    said: set[str] = set()
    for root in parse.roots:
        words = {case.stands_for.get(word.stem, word.stem) for word in parse.subtree(root) if word.is_content}
        if len(words & said) >= max(3, len(words) / 2) and not (words - said) & case.source.stems and root.stem in said:
            yield in_text("repetition", "this sentence adds nothing", *parse.subtree(root))
        said |= words


def _statements(parse: Parse) -> dict[tuple[str, ...], list[tuple[Token, ...]]]:
    """Runs of three content words with a verb. A split may repeat a subject, but not these."""
    words = [token for token in parse.tokens if token.is_content]
    found: dict[tuple[str, ...], list[tuple[Token, ...]]] = {}
    for run in zip(words, words[1:], words[2:], strict=False):
        if any(token.pos == "VERB" for token in run):
            found.setdefault(tuple(token.lemma for token in run), []).append(run)
    return found
