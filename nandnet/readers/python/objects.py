"""SymPy expressions and arrays of truth values. SymPy's objects are known by name, so it is not imported."""

from __future__ import annotations

import string
from collections.abc import Mapping
from typing import Any

import numpy as np

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.elaborate import elaborate
from nandnet.ir.module import Module, Net
from nandnet.readers.columns import circuit_of_columns, refuse_large_table
from nandnet.readers.logic.products import natural_order, output_name

_KINDS = {
    **{name: Kind(name.lower()) for name in ("And", "Or", "Not", "Nand", "Nor", "Xor", "Xnor")},
    "ITE": Kind.MUX,
    "BooleanTrue": Kind.ONE,
    "BooleanFalse": Kind.ZERO,
}


def is_sympy(source: object) -> bool:
    """An expression, or a dict of them by output name."""
    values = list(source.values()) if isinstance(source, Mapping) else [source]
    return bool(values) and all(type(value).__module__.startswith("sympy.") for value in values)


def from_sympy(source: Any, max_gates: int) -> Circuit:
    """SymPy keeps no order of writing, so the inputs are sorted by name."""
    results = source if isinstance(source, Mapping) else {None: source}
    module = Module()
    symbols: dict[str, Any] = {}
    nets: dict[int, Net] = {}  # by the identity of each part
    pending = list(results.values())[::-1]
    while pending:
        part = pending[-1]
        if waiting := [each for each in getattr(part, "args", ()) if id(each) not in nets]:
            pending += waiting[::-1]
        elif id(pending.pop()) in nets:
            continue
        elif getattr(part, "is_Symbol", False):
            if symbols.setdefault(name := str(part), part) != part:
                raise NandnetError(f"two different symbols are called {name}", hint="rename one of the two")
            nets[id(part)] = name
        else:
            nets[id(part)] = _add_operation(module, part, nets)
    for name in sorted(symbols, key=natural_order):
        module.add_input(name)
    for output, expression in results.items():
        module.add_output(output_name(symbols) if output is None else str(output), net=nets[id(expression)])
    return elaborate(module, {}, max_gates)


def _add_operation(module: Module, part: Any, nets: Mapping[int, Net]) -> Net:
    name, operands = type(part).__name__, [nets[id(each)] for each in getattr(part, "args", ())]
    if name in _KINDS:
        return module.add_gate(_KINDS[name], operands)
    if name == "Implies":
        return module.add_gate(Kind.OR, [module.add_gate(Kind.NOT, operands[:1]), operands[1]])
    if name == "Equivalent":  # all are 1, or none is
        return module.add_gate(Kind.OR, [module.add_gate(kind, operands) for kind in (Kind.AND, Kind.NOR)])
    hint = "join symbols with & | ^ ~ >>, Equivalent or ITE; nandnet.from_function does arithmetic"
    raise NandnetError(f"SymPy's {name} is not a logical operation", hint=hint)


def from_truth_values(source: Any, max_gates: int) -> Circuit:
    """The outputs on every row, in counting order. The inputs are a, b, c, ..., and a is the high bit."""
    hint = "give a 0 or 1 for each row, as in [0, 1, 1, 0], or an array of shape (rows, outputs)"
    try:
        values = np.asarray(source)
    except ValueError:
        raise NandnetError("the rows of truth values differ in length", hint=hint) from None
    if values.ndim not in (1, 2) or not values.size or len(values).bit_count() != 1:
        raise NandnetError(f"truth values need 2, 4, 8, ... rows, not the shape {values.shape}", hint=hint)
    refuse_large_table(width := len(values).bit_length() - 1, values.size)
    if len(others := values[(values != 0) & (values != 1)]):
        raise NandnetError(f"a truth value is 0 or 1, not {others[:1].tolist()[0]!r}", hint=hint)
    columns = np.ascontiguousarray(values.reshape(len(values), -1).T, bool)
    names = ["y"] if len(columns) == 1 else [f"y{number}" for number in range(len(columns))]
    outputs = [(name, Source("<truth values>", b"").at(0)) for name in names]
    return circuit_of_columns(string.ascii_lowercase[:width], outputs, columns, max_gates)
