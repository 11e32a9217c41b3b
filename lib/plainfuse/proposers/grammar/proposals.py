"""The grammar's proposals for one sentence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from plainfuse.proposers.grammar.forest import Node, forest, licensed_uses
from plainfuse.proposers.grammar.realisation import realised
from plainfuse.proposers.grammar.rules import load_grammar
from plainfuse.proposers.grammar.sentence_ilp import Derivation, Target, best_by_dynamic_programming, best_by_ilp
from plainfuse.proposers.grammar.uses import Use
from plainfuse.proposers.protocol import Brief, Proposal
from plainfuse.settings import Settings
from plainfuse.text.surface import joined
from plainfuse.text.tokens import Parse

SAFE = 0.15  # the most doubt that the first proposal may have
_NEVER = -1000.0


def _target(substitute: float, structure: float, caution: float, delete: float = _NEVER) -> Target:
    boldness = {"substitute": substitute, "split": structure, "reorder": structure, "delete": delete}
    return Target(14, 1.4, 0.05, boldness, caution)


BOLDEST = _target(substitute=12, structure=12, caution=80)  # takes each use whose doubt is under about 0.12
OTHERS = (
    _target(substitute=6, structure=_NEVER, caution=10),  # words alone
    _target(substitute=_NEVER, structure=6, caution=10),  # structure alone
    _target(substitute=3, structure=3, caution=100),  # what most writers do, and was seldom read as faulty
    _target(substitute=8, structure=7, caution=10, delete=8),
)


def grammar_proposals(briefs: Sequence[Brief], settings: Settings) -> list[Iterator[Proposal]]:
    """It works on the source with the glossary's terms, where that is a parent, and on one sentence alone."""
    parses = [brief.parents.get("glossary", brief.parents["source"]) for brief in briefs]
    kept = [(*brief.context.kept, *brief.context.terms) for brief in briefs]
    return [proposals(parse, settings, phrases) for parse, phrases in zip(parses, kept, strict=True)]


def proposals(parse: Parse, settings: Settings, kept: Sequence[str] = ()) -> Iterator[Proposal]:
    """Distinct changed texts that leave the `kept` phrases as they are: each target's best, then the runners-up."""
    uses = licensed_uses(parse, load_grammar(settings.models.grammar), settings, kept) if len(parse.roots) == 1 else []
    if not uses:
        return
    root, seen = forest(parse.text, uses), {parse.text}
    answers = [_boldest_safe(root, settings), *(_best(root, target, settings) for target in OTHERS)]
    for derivation in filter(None, chain.from_iterable(zip_longest(*answers))):
        spans = realised(parse.text, _uses(derivation))
        if joined(spans) not in seen and _is_consistent(_uses(derivation), uses):
            seen.add(joined(spans))
            yield Proposal(spans, "grammar", "grammar", _features(derivation, len(parse.tokens) + 5))


def _best(root: Node, target: Target, settings: Settings) -> list[Derivation]:
    """The k best, without any that takes a kind of rule that the target rules out."""
    if settings.grammar.solver == "highs":
        found = best_by_ilp(root, target.value, settings.grammar.answers, settings.limits.solver_nodes)
    else:
        found = best_by_dynamic_programming(root, target.value, settings.grammar.answers)
    return [one for one in found if all(target.boldness.get(option.kind) != _NEVER for option in one)]


def _boldest_safe(root: Node, settings: Settings) -> list[Derivation]:
    """Many small doubts add up, so caution rises until their sum is safe. In the end it rules out every use."""
    target = BOLDEST
    while (found := _best(root, target, settings)) and _doubt(found[0]) > SAFE:
        target = replace(target, caution=1.5 * target.caution)
    return found


def _uses(derivation: Derivation) -> list[Use]:
    return [option.use for option in derivation if option.use]


def _is_consistent(taken: Sequence[Use], licensed: Sequence[Use]) -> bool:
    """Whether a word that is replaced at one place is gone at each other place where its rule applies."""
    rules = {use.rule for use in taken if use.rule.kind == "substitute"}
    gone = [span for use in taken for span in use.removed]
    twins = (use for use in licensed if use.rule in rules)
    return all(any(start < twin.end and twin.start < end for start, end in gone) for twin in twins)


def _doubt(derivation: Derivation) -> float:
    return 1 - math.prod(1 - use.rule.doubt for use in _uses(derivation))


def _features(derivation: Derivation, size: int) -> dict[str, float]:
    features = {"doubt": round(_doubt(derivation), 6)}
    for kind in ("delete", "split", "substitute"):
        chances = [option.probability for option in derivation if option.kind == kind]
        features[f"{kind}_rules"] = round(len(chances) / size, 6)
        features[f"{kind}_confidence"] = round(sum(chances) / size, 6)
    return features
