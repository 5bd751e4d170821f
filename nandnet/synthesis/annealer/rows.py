"""`Rows`: a set of up to 512 rows of a truth table, which compiled code keeps in vector registers.

It has `&`, `|` and `^`. LLVM splits the vector on processors whose registers are narrower.
"""

from __future__ import annotations

import operator
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WORDS = 8
ROW_BITS = 9
ROW_COUNT = 1 << ROW_BITS

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WORDS)
_EMPTY = ir.Constant(_VECTOR, [0] * WORDS)


class _RowsType(types.Type):  # type: ignore[misc]
    pass


_ROWS = _RowsType("Rows")
Rows = Annotated[Any, _ROWS]
register_model(_RowsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda context: lambda a, b: _ROWS if a == b == _ROWS else None)
    lower_builtin(operation, _ROWS, _ROWS)(
        lambda context, builder, signature, operands: getattr(builder, instruction)(*operands)
    )


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")


def _address(builder: Any, record: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(record, _VECTOR.as_pointer()), [index])


def _load(typing: Any, record: Any, index: Any) -> Any:
    """`load(record, index)` reads from the tables with which a record starts."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.load(_address(builder, *operands), align=8)

    return _ROWS(record, types.int64), emit


def _store(typing: Any, record: Any, index: Any, rows: Any) -> Any:
    """`store(record, index, rows)` writes what `load` reads."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        builder.store(operands[2], _address(builder, *operands[:2]), align=8)

    return types.void(record, types.int64, _ROWS), emit


def _filled(typing: Any, bit: Any) -> Any:
    """`filled(bit)` is every row if the lowest bit is 1, and no row otherwise."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        word = builder.neg(builder.and_(operands[0], _WORD(1)))
        lane = ir.IntType(32)
        first = builder.insert_element(_EMPTY, word, lane(0))
        return builder.shuffle_vector(first, _EMPTY, ir.Constant(ir.VectorType(lane, WORDS), [0] * WORDS))

    return _ROWS(types.int64), emit


def _is_empty(typing: Any, rows: Any) -> Any:
    """`is_empty(rows)` tells whether there is no row."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        lanes = builder.bitcast(builder.icmp_unsigned("!=", operands[0], _EMPTY), ir.IntType(WORDS))
        return builder.icmp_unsigned("==", lanes, lanes.type(0))

    return types.boolean(_ROWS), emit


def _has_row(typing: Any, rows: Any, row: Any) -> Any:
    """`has_row(rows, row)` is 1 or 0."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        word = builder.extract_element(operands[0], builder.lshr(operands[1], _WORD(6)))
        return builder.and_(builder.lshr(word, builder.and_(operands[1], _WORD(63))), _WORD(1))

    return types.int64(_ROWS, types.int64), emit


load, store, filled, is_empty, has_row = map(intrinsic, (_load, _store, _filled, _is_empty, _has_row))
