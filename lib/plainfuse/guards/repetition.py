"""Nothing is said twice."""

import re
from collections import Counter
from functools import reduce
from itertools import takewhile
from operator import or_

from plainfuse.evaluation.sari import ngrams
from plainfuse.guards.case import Case, Reason
from plainfuse.text.tokens import Parse

_ECHO = re.compile(r"\b((?:[a-z]+ ){1,7}[a-z]+),? (?:and |or )?\1\b")


def repetition(case: Case) -> Reason | None:
    words = [token.lower for token in case.candidate.tokens]
    doubled = ngrams(words, 2).keys() - ngrams([token.lower for token in case.source.tokens], 2).keys()
    if twice := sorted(first for first, second in doubled if first == second and first.isalpha() and first != "had"):
        return Reason("repetition", f"{twice[0]} {twice[0]}")
    if (echo := _ECHO.search(case.candidate.text)) and echo.group() not in case.source.text:
        return Reason("repetition", echo.group())
    if case.is_fusion:  # a fusion may not use a content word more often than any one parent does
        extra = case.candidate.content_lemmas - reduce(or_, (parent.content_lemmas for parent in case.parents))
        if again := [lemma for lemma in extra if case.candidate.content_lemmas[lemma] > 1]:
            return Reason("repetition", ", ".join(again))
    said = _statements(case.candidate)
    for statement, times in said.items():
        if times > max(1, _statements(case.source)[statement]):
            return Reason("repetition", " ".join(statement))
    return _nothing_new(case)


def _nothing_new(case: Case) -> Reason | None:
    """An item twice in one list, or a sentence that adds nothing of the source to those before it."""
    parse = case.candidate
    for item in (token for token in parse.tokens if token.dep == "conj" and not parse.children(token)):
        earlier = takewhile(lambda word: word.pos == "NOUN", parse.ancestors(item)) if item.pos == "NOUN" else ()
        if any(word.lower == item.lower for word in earlier) and case.source.content_lemmas[item.lemma] < 2:
            return Reason("repetition", item.text)
    said: set[str] = set()
    for root in parse.roots:
        words = {case.stands_for.get(word.stem, word.stem) for word in parse.subtree(root) if word.is_content}
        if len(words & said) >= max(3, len(words) / 2) and not (words - said) & case.source.stems and root.stem in said:
            return Reason("repetition", f"sentence {root.sentence + 1} adds nothing")
        said |= words
    return None


def _statements(parse: Parse) -> Counter[tuple[str, ...]]:
    """Runs of three content words with a verb. A split may repeat a subject, but not these."""
    words = [token for token in parse.tokens if token.is_content]
    runs = zip(words, words[1:], words[2:], strict=False)
    return Counter(tuple(t.lemma for t in run) for run in runs if any(t.pos == "VERB" for t in run))
