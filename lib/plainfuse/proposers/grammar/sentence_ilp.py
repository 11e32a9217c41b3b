"""The k best derivations of a forest (Woodsend and Lapata 2011).

    maximise  sum of g_i x_i  +  h_w  +  h_sy
    h_w  = words_per_sentence * sentences - words
    h_sy = syllables_per_word * words - syllables

g_i is a rule's log probability, less a price for the chance that its use has a fault. One option is taken at the
root, and one at each child of a taken option. The objective is a sum over options, so dynamic programming finds the
same answers as the ILP, far sooner.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from heapq import nlargest

from plainfuse.proposers.grammar.forest import Node, Option

Derivation = tuple[Option, ...]


@dataclass(frozen=True)
class Target:
    words_per_sentence: float
    syllables_per_word: float
    weight: float  # of h_w and h_sy against the rules' scores
    # Added to the score of each rule of a kind. Most writers leave any one thing alone, so log probabilities by
    # themselves would change nothing.
    boldness: dict[str, float]
    caution: float = 0.0  # the price of a certain fault

    def value(self, option: Option) -> float:
        h_w = self.words_per_sentence * (option.kind == "split") - option.words
        h_sy = self.syllables_per_word * option.words - option.syllables
        price = self.caution * option.use.rule.doubt if option.use else 0
        g = math.log(option.probability) + self.boldness.get(option.kind, 0) - price
        return g + self.weight * (h_w + h_sy)


def best_by_dynamic_programming(root: Node, value: Callable[[Option], float], k: int) -> list[Derivation]:
    @cache
    def best(node: Node) -> list[tuple[float, Derivation]]:
        found = []
        for option in node.options:
            partial: list[tuple[float, Derivation]] = [(value(option), (option,))]
            for child in option.children:
                joined = ((score + more, taken + below) for score, taken in partial for more, below in best(child))
                partial = nlargest(k, joined, key=lambda each: each[0])
            found += partial
        return nlargest(k, found, key=lambda each: each[0])

    return [derivation for _, derivation in best(root)]


def best_by_ilp(root: Node, value: Callable[[Option], float], k: int, nodes: int) -> list[Derivation]:
    """Each answer is cut off to get the next. A search that hits its limit gives no more."""
    from plainfuse.proposers.grammar.solver import Program

    parents: dict[Node, list[Option]] = {root: []}
    queue = [root]
    for node in queue:
        for option in node.options:
            for child in option.children:
                queue += [] if child in parents else [child]
                parents.setdefault(child, []).append(option)
    program = Program()
    x = {option: program.variable(value(option)) for node in queue for option in node.options}
    for node, above in parents.items():
        taken = float(node is root)
        program.require({x[option]: 1 for option in node.options} | {x[option]: -1 for option in above}, taken, taken)
    found: list[Derivation] = []
    while len(found) < k and (chosen := program.solve(nodes)):
        found.append(tuple(option for option in x if x[option] in chosen))
        program.require(dict.fromkeys(sorted(chosen), 1), high=len(chosen) - 1)
    return found
