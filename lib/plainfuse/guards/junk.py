"""Text that is no rewrite of its source. It never wins, never votes and never enters the graph."""

import re

from plainfuse.guards.case import Reason
from plainfuse.guards.prose import is_foreign
from plainfuse.guards.verbatim import ADDRESS
from plainfuse.text.lexicon import data_file
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Parse, Token


def junk(source: Parse, rewrite: Parse) -> Reason | None:
    for pattern in data_file("plainfuse.guards", "junk")["chatter"]:
        if (found := re.search(pattern, rewrite.text, re.I)) and not re.search(pattern, source.text, re.I):
            return Reason("junk", f"talk about the task: {found.group()}")
    if ADDRESS.search(rewrite.text) and not ADDRESS.search(source.text):
        return Reason("junk", "a link or address that the source lacks")
    if is_foreign(rewrite.text):
        return Reason("junk", "not English")
    content = [token for token in rewrite.tokens if token.is_content]
    grounded = {token for token in content if _is_grounded(token, source)}
    wanted = [token for token in source.tokens if token.is_content]
    covered = sum(_is_grounded(token, rewrite) for token in wanted)
    if wanted and len(grounded) < max(1, 0.3 * len(content)) and covered < 0.3 * len(wanted):
        return Reason("junk", "it is about something else")
    for root in rewrite.roots:
        words = [token for token in content if token.sentence == root.sentence]
        if len(words) >= 3 and grounded.isdisjoint(words):
            return Reason("junk", "one of its sentences is about something else")
    return None


def _is_grounded(token: Token, other: Parse) -> bool:
    return other.has(token) or any(
        are_related(token.lemma, word.lemma) or _overlap(token.lower, word.lower)
        for word in other.tokens
        if word.is_content
    )


def _overlap(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return len(short) > 3 and short[:6] in long
