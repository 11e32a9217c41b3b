"""The grammar: a table of rules with their counts, stored as tab-separated text."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from functools import cache

from plainfuse.errors import InputError
from plainfuse.models.resolver import model_bytes
from plainfuse.proposers.grammar.format_1 import current_split
from plainfuse.proposers.grammar.patterns import Pattern, check_rewrite, compiled, without_conditions
from plainfuse.text.tokens import Token

# A rule that was read starts as if it had these readings already, so that two sound uses prove less than fifty.
_PRIOR_FAULTS, _PRIOR_READ = 0.2, 8


@dataclass(frozen=True, order=True)
class Rule:
    kind: str  # delete, split, reorder or substitute; or context, a weight of the model that scores deletions
    pattern: str  # the left-hand side
    rewrite: str  # the right-hand side
    count: int  # rewrites that did this
    chances: int  # rewrites of a sentence that has the pattern
    sources: int  # different sentences in which it was done
    score: float  # count / chances; for context, the weight
    read: int = 0  # uses of the rule that were read
    faults: int = 0  # those that were read as faulty

    @property
    def name(self) -> str:
        return f"{self.kind}: {without_conditions(self.pattern)}" + (f" -> {self.rewrite}" if self.rewrite else "")

    @property
    def doubt(self) -> float:
        """The chance that a use has a fault. Unread, a rule is the more doubtful the fewer writers followed it."""
        if self.read:
            return (self.faults + _PRIOR_FAULTS) / (self.read + _PRIOR_READ)
        return 0.03 + 0.4 * (1 - self.score) ** 2


class Grammar:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules: defaultdict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._by_first_word: defaultdict[str, list[tuple[Rule, Pattern]]] = defaultdict(list)
        for rule in sorted(rules, key=lambda rule: (-rule.score, rule)):
            self._rules[rule.kind, rule.pattern].append(rule)
            if rule.kind == "substitute":
                pattern = compiled(rule.pattern)
                check_rewrite(pattern, rule.rewrite)
                for word in pattern.words[0].forms:
                    self._by_first_word[word].append((rule, pattern))

    def rules(self, kind: str, pattern: str) -> Sequence[Rule]:
        """The likeliest first."""
        return self._rules.get((kind, pattern), ())

    def substitutes_from(self, token: Token) -> Iterable[tuple[Rule, Pattern]]:
        """The substitutions whose pattern may begin at this token."""
        words = dict.fromkeys((token.lower, token.lemma))
        return dict.fromkeys(found for word in words for found in self._by_first_word.get(word, ()))

    def deletion_probability(self, context: Iterable[str]) -> float | None:
        """By logistic regression on the facts of a site; None if the grammar has no such model."""
        weights = [rule.score for fact in context for rule in self.rules("context", fact)]
        return 1 / (1 + math.exp(-sum(weights))) if weights else None


def as_table(rules: Iterable[Rule]) -> str:
    """The columns `read` and `faults` are there only if a rule was read."""
    rules = sorted(rules)
    names = [field.name for field in fields(Rule)]
    if not any(rule.read for rule in rules):
        names = names[: names.index("read")]
    text = io.StringIO()
    table = csv.writer(text, delimiter="\t", lineterminator="\n")
    table.writerows([names, *(astuple(rule)[: len(names)] for rule in rules)])
    return text.getvalue()


def read_rules(name: str) -> list[Rule]:
    stored = model_bytes(name)
    try:
        rows = csv.DictReader(io.StringIO(stored.decode("utf-8-sig")), delimiter="\t")
        rules = [_rule(row) for row in rows if any(row.values())]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{name} is not a tab-separated table of rules from `train-grammar` ({error})") from None
    for rule in rules:
        if rule.kind != "context" and not 0 < rule.score <= 1:
            raise InputError(f"in {name}, the score of {rule.name!r} must be above 0 and at most 1")
        if not 0 <= rule.faults <= rule.read:
            raise InputError(f"in {name}, the faults of {rule.name!r} must be from 0 to the number of uses read")
    return rules


def _rule(row: Mapping[str, str]) -> Rule:
    count, chances, sources = (int(row[name]) for name in ("count", "chances", "sources"))
    read, faults = (int(row.get(name) or 0) for name in ("read", "faults"))
    rule = Rule(row["kind"], row["pattern"], row["rewrite"], count, chances, sources, float(row["score"]), read, faults)
    if rule.kind == "split" and (current := current_split(rule.pattern, rule.rewrite)):
        return replace(rule, pattern=current[0], rewrite=current[1])
    return rule


@cache
def load_grammar(name: str) -> Grammar:
    rules = read_rules(name)
    try:
        return Grammar(rules)
    except InputError as error:
        raise InputError(f"in {name}, {error}") from None
