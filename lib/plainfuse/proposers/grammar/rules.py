"""The grammar: a table of rules with their counts, stored as tab-separated text."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from functools import cache

from plainfuse.errors import InputError
from plainfuse.models.resolver import model_bytes


@dataclass(frozen=True, order=True)
class Rule:
    kind: str  # delete, split, reorder or substitute; or context, a weight of the model that scores deletions
    pattern: str  # the left-hand side
    rewrite: str  # the right-hand side
    count: int  # rewrites that did this
    chances: int  # rewrites of a sentence that has the pattern
    sources: int  # different sentences in which it was done
    score: float  # count / chances; for context, the weight

    @property
    def name(self) -> str:
        return f"{self.kind}: {self.pattern}" + (f" -> {self.rewrite}" if self.rewrite else "")


class Grammar:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules: defaultdict[tuple[str, str], list[Rule]] = defaultdict(list)
        for rule in sorted(rules, key=lambda rule: (-rule.score, rule)):
            self._rules[rule.kind, rule.pattern].append(rule)

    def rules(self, kind: str, pattern: str) -> Sequence[Rule]:
        """The likeliest first."""
        return self._rules.get((kind, pattern), ())

    def deletion_probability(self, context: Iterable[str]) -> float | None:
        """By logistic regression on the facts of a site; None if the grammar has no such model."""
        weights = [rule.score for fact in context for rule in self.rules("context", fact)]
        return 1 / (1 + math.exp(-sum(weights))) if weights else None


def as_table(rules: Iterable[Rule]) -> str:
    text = io.StringIO()
    table = csv.writer(text, delimiter="\t", lineterminator="\n")
    table.writerows([[field.name for field in fields(Rule)], *map(astuple, sorted(rules))])
    return text.getvalue()


@cache
def load_grammar(name: str) -> Grammar:
    stored = model_bytes(name)
    try:
        rows = csv.DictReader(io.StringIO(stored.decode("utf-8-sig")), delimiter="\t")
        rules = [
            Rule(
                row["kind"],
                row["pattern"],
                row["rewrite"],
                int(row["count"]),
                int(row["chances"]),
                int(row["sources"]),
                float(row["score"]),
            )
            for row in rows
            if any(row.values())
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{name} is not a tab-separated table of rules from `train-grammar` ({error})") from None
    if bad := [rule.name for rule in rules if rule.kind != "context" and not 0 < rule.score <= 1]:
        raise InputError(f"in {name}, the score of {bad[0]!r} must be above 0 and at most 1")
    return Grammar(rules)
