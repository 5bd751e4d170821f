"""`fitting.fit` as machine code. Importing this loads numba, and compiles once for each installation."""

from __future__ import annotations

import inspect
from typing import Any

from numba.extending import overload, register_jitable

from nandnet.base.jit import cached_jit
from nandnet.threshold import fitting

# As loops, the two row operations need no temporary arrays and become vector instructions.


def _add_multiple(total: Any, factor: Any, row: Any) -> None:
    for at in range(len(total)):
        total[at] += factor * row[at]


def _fire(result: Any, total: Any) -> None:
    for at in range(len(total)):
        result[at] = total[at] > 0


overload(fitting.add_multiple, strict=False)(lambda total, factor, row: _add_multiple)
overload(fitting.fire, strict=False)(lambda result, total: _fire)
for _, _function in inspect.getmembers(fitting, inspect.isfunction):
    if _function.__module__ == fitting.__name__ and _function not in (fitting.add_multiple, fitting.fire):
        register_jitable(error_model="numpy")(_function)

fit = cached_jit(fitting.fit, "the threshold search", error_model="numpy")
