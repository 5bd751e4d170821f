"""Compiling the annealer with numba, once, and keeping the result on disk.

`numba.njit` would optimise each function and make machine code for it, and do so again in each of its
callers. Kernels are only translated to LLVM's language, and all the rest is done once, for all together.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import numba
import numpy as np
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import lower_builtin, register_jitable

from nandnet.base.errors import NandnetError
from nandnet.base.jit import cached_jit
from nandnet.bits import program

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counts, which would cost more than their work.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PLAIN_TYPES = {int: np.int64, float: np.float64, bool: np.bool_}
_main: Callable[[Any, Any], None]


class _Translator(compiler.CompilerBase):  # type: ignore[misc]
    """Only those of numba's passes that plain loops and sums need."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]


for _helper in (program.node_of, program.is_negated, program.literal_of, program.moved):
    register_jitable(pipeline_class=_Translator, **_OPTIONS)(_helper)


@cache
def _typing_context() -> Any:
    """numba's, with a memory. Otherwise it tries every meaning of an operator at each use."""
    context = copy(cpu_target.typing_context)
    resolve = context.resolve_function_type
    remembered = cache(lambda function, types: resolve(function, types, {}))
    context.resolve_function_type = lambda function, types, named: (
        resolve(function, types, named) if named else remembered(function, tuple(types))
    )
    return context


def dtype_of(hint: type) -> np.dtype[Any]:
    """A class is a record of its fields, and `Annotated[list[int], (np.uint8, 4)]` is four bytes in one."""
    if get_args(hint) or hint in _PLAIN_TYPES:
        return np.dtype(_PLAIN_TYPES.get(hint) or get_args(hint)[1])
    fields = inspect.get_annotations(hint, eval_str=True)
    return np.dtype([(name, dtype_of(field)) for name, field in fields.items()], align=True)


@cache
def _numba_type(hint: Any) -> Any:
    if get_origin(hint) is tuple:
        return numba.types.Tuple([*map(_numba_type, get_args(hint))])
    if hint is None:
        return numba.void
    return get_args(hint)[1] if get_args(hint) else numba.from_dtype(dtype_of(hint))


def _signature(function: Callable[..., Any]) -> Any:
    *arguments, result = map(_numba_type, inspect.get_annotations(function, eval_str=True).values())
    return result(*arguments)


def kernel(function: Function) -> Function:
    """Marks a function that only compiled code calls. It has exactly the types of its annotations."""
    signature = _signature(function)
    infer_global(function, numba.types.Function(make_concrete_template("kernel", function, [signature])))

    @cache
    def translated(context: Any, library: Any) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model = "numpy"
        types = signature.args, signature.return_type
        done = compiler.compile_extra(
            _typing_context(), context, function, *types, flags, {}, library, _Translator
        )
        library.get_function(done.fndesc.mangled_name).linkage = "linkonce_odr"
        return done.fndesc

    @lower_builtin(function, *signature.args)  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        description = translated(cpu_target.target_context, context.active_code_library)
        return context.call_internal_no_propagate(builder, description, signature, arguments)[1]

    return function


def entry_point(main: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    """The main kernel, made callable from Python threads. There can be only one."""
    if numba.config.DISABLE_JIT:
        raise NandnetError("the optimiser needs numba's compiler", hint="unset NUMBA_DISABLE_JIT, or use -O0")
    files = [Path(program.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    global _main
    _main = main  # not in the closure, where it would give each process a key of its own

    def enter(first: Any, second: Any) -> None:
        _main(first, second)

    compiled = cached_jit(
        enter, "the optimiser", "".join(file.read_text("utf-8") for file in files), nogil=True, **_OPTIONS
    )
    compiled.compile(_signature(main).args)
    compiled.disable_compile()
    return compiled  # type: ignore[no-any-return]
