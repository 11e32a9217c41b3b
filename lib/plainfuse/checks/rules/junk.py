"""Text that is no rewrite of its source. It never wins, never votes and never enters the graph."""

import re
from collections.abc import Iterable

from plainfuse.checks.finding import Finding, in_text, of_whole
from plainfuse.checks.vouching import is_vouched_for
from plainfuse.text.lexicon import data_file
from plainfuse.text.literals import ADDRESS
from plainfuse.text.prose import is_foreign
from plainfuse.text.surface import FINAL_STOP
from plainfuse.text.thesaurus import are_related
from plainfuse.text.tokens import Parse, Token


def unwrapped(source: str, reply: str) -> str:
    """A reply without the talk before it and after it, and without the quotes or code fence around it."""
    for pattern in data_file("plainfuse.checks.rules", "junk")["wrapping"]:
        if not re.search(pattern, source, re.I):
            reply = re.sub(pattern, r"\g<kept>", reply, flags=re.I).strip() or reply
    return reply


def junk(source: Parse, rewrite: Parse, others: Iterable[Parse] = ()) -> Finding | None:
    if not rewrite.tokens:
        return Finding("junk", "source", 0, len(source.text), "the text is empty")
    patterns = data_file("plainfuse.checks.rules", "junk")
    refusals = () if any(token.text == "I" for token in source.tokens) else patterns["refusals"]
    for pattern in (*patterns["chatter"], *refusals):
        if (found := re.search(pattern, rewrite.text, re.I)) and not re.search(pattern, source.text, re.I):
            return Finding("junk", "text", *found.span(), f"this is talk about the task: {found.group()}")
    if (link := ADDRESS.search(rewrite.text)) and not ADDRESS.search(source.text):
        return Finding("junk", "text", *link.span(), "the source has no link or address")
    if is_foreign(rewrite.text):
        return of_whole("junk", "it is not English", rewrite.text)
    if _is_cut_off(source, rewrite, others):
        return in_text("junk", "it breaks off", rewrite.at(len(rewrite.tokens) - 1))
    wanted = [token for token in source.tokens if token.is_content]
    if wanted and not any(_is_grounded(token, rewrite) or is_vouched_for(token, rewrite.tokens) for token in wanted):
        return of_whole("junk", "it is about something else", rewrite.text)
    return None


def _is_cut_off(source: Parse, rewrite: Parse, others: Iterable[Parse]) -> bool:
    """People forget the final stop. It may be put back only after the words that end a finished text."""

    def ending(parse: Parse) -> list[str]:
        return [token.lower for token in parse.tokens if token.text not in ".!?"][-2:]

    finished = [parse for parse in (source, *others) if FINAL_STOP.search(parse.text)]
    return source in finished and not FINAL_STOP.search(rewrite.text) and ending(rewrite) not in map(ending, finished)


def _is_grounded(token: Token, other: Parse) -> bool:
    return other.has(token) or any(
        are_related(token.lemma, word.lemma) or _overlap(token.lower, word.lower)
        for word in other.tokens
        if word.is_content
    )


def _overlap(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return len(short) > 3 and short[:6] in long
