"""What no rule may change. It is checked before the ILP, so that one unsafe use does not spoil its k best answers."""

import re
from collections.abc import Iterator, Sequence

from plainfuse.proposers.grammar.uses import Use
from plainfuse.text.glossary import term_pattern
from plainfuse.text.literals import literal_spans
from plainfuse.text.tokens import Parse

_ABBREVIATION = re.compile(r"""\(["“]?([A-Z][A-Za-z]{0,6}[A-Z])s?["”]?\)""")
_DEFINED = re.compile(r"(?:An? |The (?:term )?)?((?:[\w-]+ ){1,4})(?:means|is defined as|refers to) ")
_LONGEST_TERM = 40  # characters of a quotation that may be a defined term


class Licence:
    def __init__(self, parse: Parse, kept: Sequence[str], glossary: Sequence[str]) -> None:
        text, literals = parse.text, literal_spans(parse.text)
        quoted = (text[start:end].strip("\"'“”‘’,.") for start, end, kind in literals if kind == "quotation")
        terms = {*kept, *glossary, *(term for term in quoted if len(term) <= _LONGEST_TERM)}
        if defined := _DEFINED.match(text):
            terms.add(defined[1])
        spans = [(start, end) for start, end, _ in literals]
        spans += [found.span() for term in terms if term.strip() for found in term_pattern(term).finditer(text)]
        # A kept phrase may be part of a word, as emphasis can be.
        spans += [found.span() for phrase in kept for found in re.finditer(re.escape(phrase), text)]
        spans += _spelt_out(parse)
        self._fixed = {offset for start, end in spans for offset in range(start, end)}
        self._uncut = {offset for start, end in spans for offset in range(start + 1, end)}
        # The parser has not met markup, so the tree of such a sentence is not to be trusted.
        self.trusts_the_tree = all(kind != "markup" for _, _, kind in literals)

    def allows(self, use: Use) -> bool:
        """A fixed stretch may move whole, but loses nothing and is not cut."""
        return all(self._fixed.isdisjoint(range(start, end)) and start not in self._uncut for start, end in use.removed)


def _spelt_out(parse: Parse) -> Iterator[tuple[int, int]]:
    """Each abbreviation in brackets, with the words that it stands for: back to the one that gives its first letter."""
    at = {token.start: token.index for token in parse.tokens}
    for found in _ABBREVIATION.finditer(parse.text):
        letters, bracket = found[1].lower(), at.get(found.start(), 0)
        before = parse.tokens[max(0, bracket - len(letters) - 3) : bracket]
        starts = [token.start for token in before if token.lower.startswith(letters[0])]
        yield min(starts, default=found.start()), found.end()
