"""Content and wording chosen together under a budget of words (Woodsend and Lapata 2011).

    maximise  sum of (f_i + g_i) x_i  +  h_w  +  h_sy    subject to  words <= budget

There is one variable for each wording of each sentence that passed the guards. f is the sentence's salience, g the
ranker's score of the wording, and h_w and h_sy press the Flesch-Kincaid grade down.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from plainfuse.proposers.grammar.solver import Program

_GAP = 0.01


@dataclass(frozen=True)
class Choice:
    """A sentence or other piece, with the value and length of each way to word it."""

    values: tuple[float, ...]
    words: tuple[int, ...]
    marker_words: int = 0  # such as a list's "1.", paid by the first piece of a block that is kept
    block: int = 0
    needs: tuple[tuple[int, ...], ...] = ()  # groups of other choices; it may stay only if one of each group does


def select(choices: Sequence[Choice], budget: int, nodes: int) -> list[int | None]:
    """The wording of each choice, or None where it is dropped."""
    program = Program()
    x = [[program.variable(value) for value in choice.values] for choice in choices]
    cost: dict[int, float] = {}
    markers: dict[int, int] = {}
    for choice, own in zip(choices, x, strict=True):
        cost |= zip(own, choice.words, strict=True)
        program.require(dict.fromkeys(own, 1), high=1)
        for group in choice.needs:
            needed = (variable for other in group for variable in x[other])
            program.require(dict.fromkeys(own, -1) | dict.fromkeys(needed, 1), low=0)
        if choice.marker_words:
            if choice.block not in markers:
                markers[choice.block] = program.variable(0)
                cost[markers[choice.block]] = choice.marker_words
            program.require(dict.fromkeys(own, -1) | {markers[choice.block]: 1}, low=0)
    program.require(cost, high=budget)
    chosen = program.solve(nodes, _GAP) if choices else set()
    if chosen is None:
        return _lead(choices, budget)
    return [next((at for at, variable in enumerate(own) if variable in chosen), None) for own in x]


def _lead(choices: Sequence[Choice], budget: int) -> list[int | None]:
    """What a solver that hit its limit leaves: the source's own opening, as far as the budget goes."""
    picked: list[int | None] = []
    for choice in choices:
        budget -= choice.words[0] + choice.marker_words
        picked.append(0 if budget >= 0 else None)
    return picked
