"""Compiling the annealer with numba, once, and keeping the result on disk."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import numba
import numpy as np
from numba.extending import register_jitable

from nandnet.base.errors import NandnetError
from nandnet.base.jit import cached_jit
from nandnet.bits import program

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counts, which would cost more than their work.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PLAIN_TYPES = {int: np.int64, float: np.float64, bool: np.bool_}
_kernels: list[Any] = []
_main: Callable[[Any, Any], None]

for _helper in (program.node_of, program.is_negated, program.literal_of, program.moved):
    register_jitable(**_OPTIONS)(_helper)


def dtype_of(hint: type) -> np.dtype[Any]:
    """A class is a record of its fields, and `Annotated[list[int], (np.uint8, 4)]` is four bytes in one."""
    if get_args(hint) or hint in _PLAIN_TYPES:
        return np.dtype(_PLAIN_TYPES.get(hint) or get_args(hint)[1])
    fields = inspect.get_annotations(hint, eval_str=True)
    return np.dtype([(name, dtype_of(field)) for name, field in fields.items()], align=True)


def kernel(function: Function) -> Function:
    """Marks a function that only compiled code calls. Define it after the kernels that it calls."""
    _kernels.append(numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))
    compiled: Function = _kernels[-1]
    return compiled


def entry_point(main: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    """The main kernel, made callable from Python threads. There can be only one."""
    if numba.config.DISABLE_JIT:
        raise NandnetError("the optimiser needs numba's compiler", hint="unset NUMBA_DISABLE_JIT, or use -O0")
    # numba watches only the file of the cached function, but it also keys its cache on the closure.
    sources = [Path(program.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    version = int(hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:15], 16)
    global _main
    _main = main  # not in the closure, where it would give each process a key of its own

    def enter(first: Any, second: Any) -> int:
        _main(first, second)
        return version

    compiled = cached_jit(enter, "the optimiser", _compile_kernels, nogil=True, **_OPTIONS)
    compiled.compile(_argument_types(main))
    compiled.disable_compile()
    return compiled  # type: ignore[no-any-return]


def _compile_kernels() -> None:
    """Each for its annotated types. Left alone, numba makes one for each integer width."""
    for compiled in _kernels:
        compiled.compile(_argument_types(compiled))
        compiled.disable_compile()


def _argument_types(function: Any) -> tuple[Any, ...]:
    hints = inspect.get_annotations(function.py_func, eval_str=True)
    del hints["return"]
    return tuple(get_args(h)[1] if get_args(h) else numba.from_dtype(dtype_of(h)) for h in hints.values())
