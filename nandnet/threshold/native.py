"""`fitting.fit` as machine code. Importing this loads numba, and compiles once for each installation."""

from __future__ import annotations

import inspect
from typing import Any

from numba.extending import overload, register_jitable

from nandnet.base.jit import cached_jit
from nandnet.threshold import fitting

# As loops, the two row operations need no temporary arrays and become vector instructions.


def _add_multiple(total: Any, factor: Any, row: Any) -> Any:
    def loop(total: Any, factor: Any, row: Any) -> None:
        for at in range(len(total)):
            total[at] += factor * row[at]

    return loop


def _fire(result: Any, total: Any) -> Any:
    def loop(result: Any, total: Any) -> None:
        for at in range(len(total)):
            result[at] = total[at] > 0

    return loop


_LOOPS: dict[object, Any] = {fitting.add_multiple: _add_multiple, fitting.fire: _fire}

for _, _function in inspect.getmembers(fitting, inspect.isfunction):
    if _function in _LOOPS:
        overload(_function)(_LOOPS[_function])
    elif _function.__module__ == fitting.__name__:
        register_jitable(error_model="numpy")(_function)

fit = cached_jit(fitting.fit, "the threshold search", error_model="numpy")
