"""`fitting.fit` as machine code. Importing this loads numba, and compiles once for each installation."""

from __future__ import annotations

import inspect

from numba.extending import overload, register_jitable

from nandnet.base.jit import cached_jit
from nandnet.threshold import fitting, simplex

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
_ALLOCATING = (fitting.decode, simplex.new_program)  # the rest need no reference counts, which compile slowly

overload(simplex.each, strict=False)(lambda count: lambda count: range(count))
for _module in (fitting, simplex):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if inspect.getmodule(_function) is _module and _function is not simplex.each:
            register_jitable(_nrt=_function in _ALLOCATING, **_OPTIONS)(_function)

fit = cached_jit(fitting.fit, "the threshold search", inspect.getsource(simplex), **_OPTIONS)
