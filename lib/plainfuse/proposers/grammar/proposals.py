"""The grammar's proposals for one sentence."""

from collections.abc import Iterator, Sequence

from plainfuse.proposers.grammar.forest import forest
from plainfuse.proposers.grammar.realisation import realised
from plainfuse.proposers.grammar.sentence_ilp import Derivation, Target, best_by_dynamic_programming, best_by_ilp
from plainfuse.proposers.protocol import Brief, Proposal
from plainfuse.settings import Settings
from plainfuse.text.surface import joined
from plainfuse.text.tokens import Parse

TARGETS = (
    Target(14, 1.4, 0.05, {"substitute": 3.0, "split": 3.0, "delete": 1.5}),
    Target(20, 1.5, 0.00, {"substitute": 2.0, "delete": -3}),  # words alone
    Target(14, 1.4, 0.03, {"substitute": 3.5, "split": 4.5, "delete": -3}),  # splits, and keeps everything
    Target(10, 1.3, 0.10, {"substitute": 4.0, "split": 0.0, "delete": 3.0}),  # deletes before it splits
    Target(10, 1.3, 0.10, {"substitute": 4.0, "split": 6.5, "delete": 4.0, "reorder": 3.0}),
)


def grammar_proposals(briefs: Sequence[Brief], settings: Settings) -> list[Iterator[Proposal]]:
    """It works on the source with the glossary's terms, where that is a parent, and on one sentence alone."""
    parses = [brief.parents.get("glossary", brief.parents["source"]) for brief in briefs]
    return [proposals(parse, settings) if len(parse.roots) == 1 else iter(()) for parse in parses]


def proposals(parse: Parse, settings: Settings) -> Iterator[Proposal]:
    """The k best derivations at each target, as distinct changed texts."""
    root, seen, k = forest(parse, settings), {parse.text, ""}, settings.grammar.answers
    for target in TARGETS:
        if settings.grammar.solver == "highs":
            derivations = best_by_ilp(root, target.value, k, settings.limits.solver_nodes)
        else:
            derivations = best_by_dynamic_programming(root, target.value, k)
        for derivation in derivations:
            spans = realised(parse.text, root, derivation)
            if joined(spans) not in seen and any(option.rule for option in derivation):
                seen.add(joined(spans))
                yield Proposal(spans, "grammar", "grammar", _confidence(derivation, len(parse.tokens) + 5))


def _confidence(derivation: Derivation, size: int) -> dict[str, float]:
    features = {}
    for kind in ("delete", "split", "substitute"):
        chances = [option.probability for option in derivation if option.kind == kind]
        features[f"{kind}_rules"] = round(len(chances) / size, 6)
        features[f"{kind}_confidence"] = round(sum(chances) / size, 6)
    return features
