"""The rewrite forest of a sentence: at each node, the ways to say its stretch of the text."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from plainfuse.proposers.grammar.deletion import deletions
from plainfuse.proposers.grammar.licence import Licence
from plainfuse.proposers.grammar.reordering import reorderings
from plainfuse.proposers.grammar.rules import Grammar
from plainfuse.proposers.grammar.splitting import splits
from plainfuse.proposers.grammar.substitution import is_likely, substitutions
from plainfuse.proposers.grammar.uses import Stretch, Use
from plainfuse.settings import Settings
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.readability import count
from plainfuse.text.tokens import Parse

_ALTERNATIVES = 2  # uses for one stretch
_PRECEDENCE = ("split", "reorder", "substitute", "delete")  # among uses that cross


@dataclass(frozen=True, eq=False)
class Option:
    """One way to say a node. Its counts leave out its children, so those of a derivation add up."""

    use: Use | None  # None keeps the text
    probability: float
    children: tuple["Node", ...] = ()
    words: int = 0
    syllables: int = 0

    @property
    def kind(self) -> str:
        return self.use.rule.kind if self.use else "keep"


@dataclass(frozen=True, eq=False)
class Node:
    start: int  # offsets in the sentence
    end: int
    options: tuple[Option, ...]  # the first keeps the text


def licensed_uses(parse: Parse, grammar: Grammar, settings: Settings, kept: Sequence[str] = ()) -> list[Use]:
    glossary = settings.glossary
    licence = Licence(parse, kept, (*glossary.protect, *glossary.replace, *glossary.replace.values()))
    uses = [
        use
        for use in substitutions(parse, grammar)
        if use.rule.read or is_likely(parse, use, load_ngrams(settings.models.ngrams))
    ]
    if licence.trusts_the_tree:
        uses += [*splits(parse, grammar), *reorderings(parse, grammar), *deletions(parse, grammar, settings)]
    return list(filter(licence.allows, uses))


def forest(text: str, uses: Sequence[Use]) -> Node:
    nodes: list[Node] = []
    for start, end, alternatives in sorted(_nested(uses), key=lambda place: place[1] - place[0]):  # inner ones first
        inside = [node for node in nodes if start <= node.start and node.end <= end]
        nodes = [*(node for node in nodes if node not in inside), _node(text, start, end, alternatives, inside)]
    return _node(text, 0, len(text), [], nodes)


def _nested(uses: Sequence[Use]) -> Iterator[tuple[int, int, list[Use]]]:
    """The uses by the stretch that they rewrite. Of two stretches that cross, one is left out."""
    places: defaultdict[tuple[int, int], list[Use]] = defaultdict(list)
    for use in sorted(uses, key=lambda use: (_PRECEDENCE.index(use.rule.kind), use.start - use.end, -use.probability)):
        places[use.start, use.end].append(use)
    taken: list[tuple[int, int]] = []
    for (start, end), alternatives in places.items():
        if not any(start < first < end < last or first < start < last < end for first, last in taken):
            taken.append((start, end))
            distinct = {use.pieces: use for use in reversed(alternatives)}  # the best of each wording
            yield start, end, list(distinct.values())[-_ALTERNATIVES:]


def _node(text: str, start: int, end: int, uses: Sequence[Use], inside: Sequence[Node]) -> Node:
    left_alone = max(0.05, 1 - math.fsum(use.probability for use in uses))
    options = [_option(text, None, left_alone, [Stretch(start, end)], inside)]
    options += [_option(text, use, use.probability, use.stretches, inside) for use in uses]
    return Node(start, end, tuple(options))


def _option(text: str, use: Use | None, probability: float, own: Sequence[Stretch], inside: Sequence[Node]) -> Option:
    said = [use.new_words] if use else []
    children = []
    for start, end in own:
        for node in sorted(inside, key=lambda node: node.start):
            if start <= node.start and node.end <= end:
                children.append(node)
                said.append(text[start : node.start])
                start = node.end
        said.append(text[start:end])
    counts = count(" ".join(said))
    return Option(use, probability, tuple(children), counts.words, counts.syllables)
