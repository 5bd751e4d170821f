"""Linear programs, solved by HiGHS in floating point. An answer that must be exact needs checking again."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Constraints(NamedTuple):
    """On each row, the numbered variables times their coefficients add up to between `low` and `high`."""

    variables: ArrayLike  # [row, term], or [term] if all rows share them
    coefficients: ArrayLike  # likewise, though one of the two must have rows
    low: ArrayLike = -np.inf
    high: ArrayLike = np.inf


def minimise(
    costs: NDArray[np.float64],
    *constraints: Constraints,
    upper: ArrayLike = np.inf,
    whole: bool = False,
    presolve: bool = True,
) -> NDArray[np.float64] | None:
    """The cheapest values from 0 to `upper`, if any meet the constraints. `whole` asks for integers."""
    import highspy

    solver, count = highspy.Highs(), len(costs)
    # Not "threads": a process has one pool of them, and HiGHS fails any solve that asks for another size.
    for option, value in {"output_flag": False, "parallel": "off", "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(option, value)
    solver.setOptionValue("presolve", "choose" if presolve else "off")
    solver.addVars(count, np.zeros(count), np.full(count, upper, float))
    solver.changeColsCost(count, np.arange(count), costs)
    if whole:
        solver.changeColsIntegrality(count, np.arange(count), np.ones(count, np.uint8))
    for block in constraints:
        variables, coefficients = np.broadcast_arrays(block.variables, block.coefficients)
        rows, terms = variables.shape
        low, high, starts = np.full(rows, block.low), np.full(rows, block.high), terms * np.arange(rows)
        solver.addRows(rows, low, high, rows * terms, starts, variables.ravel(), coefficients.ravel())
    solver.run()
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal or count == 0
    return np.array(solver.getSolution().col_value) if is_solved else None
