"""Compiling the annealer with numba, once, and keeping the result on disk."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import numba

from nandnet.base.errors import NandnetError
from nandnet.base.jit import cached_jit

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counts, which would cost more than their work.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PLAIN_TYPES = {int: numba.int64, float: numba.float64, bool: numba.boolean}
_kernels: list[Any] = []
_main: Callable[[Any, Any], None]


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
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    version = int(hashlib.sha256(sources).hexdigest()[:15], 16)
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
    return tuple(
        _PLAIN_TYPES.get(hint) or get_args(hint)[1] for name, hint in hints.items() if name != "return"
    )
