"""Linear programs, solved by HiGHS in floating point. An answer that must be exact needs checking again."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Constraint(NamedTuple):
    """The sum of the numbered variables, each times its coefficient, lies between `low` and `high`."""

    variables: ArrayLike
    coefficients: ArrayLike
    low: float = -np.inf
    high: float = np.inf


def minimise(
    costs: NDArray[np.float64],
    constraints: Iterable[Constraint],
    *,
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
    for variables, coefficients, low, high in constraints:
        solver.addRow(low, high, np.size(variables), variables, coefficients)
    solver.run()
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal or count == 0
    return np.array(solver.getSolution().col_value) if is_solved else None
