"""A small binary program for HiGHS."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import highspy
import numpy as np


@dataclass
class Program:
    """Maximise a sum of values over variables that are 0 or 1."""

    values: list[float] = field(default_factory=list)
    rows: list[tuple[Mapping[int, float], float, float]] = field(default_factory=list)

    def variable(self, value: float) -> int:
        self.values.append(value)
        return len(self.values) - 1

    def require(self, terms: Mapping[int, float], low: float = -np.inf, high: float = np.inf) -> None:
        self.rows.append((terms, low, high))

    def solve(self, nodes: int, gap: float = 0.0) -> set[int] | None:
        """The variables that are 1. None if there is no answer, or `nodes` of search do not prove one within `gap`."""
        solver, size = highspy.Highs(), len(self.values)
        for option, value in {"output_flag": False, "threads": 1, "mip_max_nodes": nodes, "mip_rel_gap": gap}.items():
            solver.setOptionValue(option, value)
        every = np.arange(size, dtype=np.int32)
        solver.addVars(size, np.zeros(size), np.ones(size))
        solver.changeColsCost(size, every, -np.array(self.values))
        solver.changeColsIntegrality(size, every, np.full(size, highspy.HighsVarType.kInteger))
        for terms, low, high in self.rows:
            columns, factors = np.array(list(terms), dtype=np.int32), np.array(list(terms.values()), dtype=float)
            solver.addRow(low, high, len(terms), columns, factors)
        solver.run()
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return {variable for variable, value in enumerate(solver.getSolution().col_value) if value > 0.5}
