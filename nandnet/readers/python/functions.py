"""Running an ordinary function on words, to get its circuit."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.limits import MAX_GATES
from nandnet.base.text import assignments, list_names
from nandnet.bits.effort import Effort
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import elaborate
from nandnet.ir.module import Module
from nandnet.ir.ports import as_numbers, bus_ports
from nandnet.ir.words import WordBuilder
from nandnet.passes.encoding import to_program
from nandnet.passes.rewrite import cone
from nandnet.proof.search import search
from nandnet.readers.python.word import Word

MAX_SIGN_PROOF_STEPS = 3e6


def from_function(function: Callable[..., Any], /, max_gates: int = MAX_GATES, **widths: int) -> Circuit:
    """The circuit of a function of integers, given each parameter's width in bits: `a=32, b=32`.

    The function returns one value, called `y`, or a dict of them. Each gets as many bits as it may need.

    It is run once, on words that stand for every value at once, so it cannot branch on them. For `if`, `min`
    and `max` use `nandnet.where`, for `table[a]` use `nandnet.lookup`, and to count ones use `a.bit_count()`.
    """
    module = Module()
    gates = WordBuilder(module, max_gates)
    try:
        result = _called(function, {name: _input(gates, name, width) for name, width in widths.items()})
        results = _named(result, Word(gates, 0, 0))
        signs = {name: word.bits()[-1] for name, word in results.items() if word.low < 0}
        for name, word in results.items():
            bits = word.bits(max(word.high, 1).bit_length())
            for port, net in zip(bus_ports(name, len(bits)), reversed(bits), strict=True):
                module.add_output(port, net=net)
        ports = [name for name, _, _ in module.outputs]
        for name, net in signs.items():
            module.add_output(f"the sign of {name}", net=net)
        circuit = elaborate(module, {}, max_gates, getattr(function, "__name__", "").strip("<>"))
    except LimitError as error:
        hint = "words never overflow, so mask those that grow, as in & 0xFFFF; max_gates= raises the limit"
        raise LimitError(error.message, hint=hint) from None
    for name in signs:
        _refuse_negative(name, cone(circuit, f"the sign of {name}", keep_inputs=True))
    return cone(circuit, ports, keep_inputs=True)


def where(condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, for words and for plain integers."""
    if isinstance(condition, Word):
        return condition.choose(then, otherwise)
    return then if condition else otherwise


def lookup(table: Sequence[Any], index: Any) -> Any:
    """`table[index]`, for words and for plain integers."""
    if not isinstance(index, Word):
        return table[index]
    if index.low < 0 or index.high >= len(table):
        message = f"the index may lie outside the table of {len(table):,}: it is {index!r}"
        raise NandnetError(message, hint="fill the table up, or write index % len(table)")
    entries = [index.like(table[at]) for at in range(index.high + 1)]
    for place in range(index.width):
        pairs = [entries[start : start + 2] for start in range(0, len(entries), 2)]
        bit = index[place]
        entries = [bit.choose(pair[-1], pair[0]) for pair in pairs]
    return entries[0]


def _input(gates: WordBuilder, name: str, width: Any) -> Word:
    if not hasattr(width, "__index__") or width < 1:
        raise NandnetError(f"the width of {name} must be a number of bits, 1 or more, not {width!r}")
    gates.reserve(len(gates.module.inputs) + width)
    ports = bus_ports(name, width)
    for port in ports:
        gates.module.add_input(port)
    return Word.of_bits(gates, ports[::-1])


def _called(function: Callable[..., Any], words: dict[str, Word]) -> Any:
    if not callable(function):
        raise NandnetError(f"from_function takes a function, not {type(function).__name__}")
    signature = inspect.signature(function)
    try:
        signature.bind(**words)
    except TypeError:
        message = f"the function takes {signature}, but the widths given are for {list_names(words)}"
        raise NandnetError(message, hint="give one for each parameter: from_function(f, a=8, b=8)") from None
    return function(**words)


def _named(result: Any, zero: Word) -> dict[str, Word]:
    results = result if isinstance(result, Mapping) else {"y": result}
    are_numbers = not any(isinstance(value, Sequence | Mapping | float | None) for value in results.values())
    if results and are_numbers and all(isinstance(name, str) for name in results):
        return {name: zero.like(value) for name, value in results.items()}
    hint = 'return one whole number, or name several: {"sum": a ^ b, "carry": a & b}'
    raise NandnetError(f"the function returned {result!r}", hint=hint)


def _refuse_negative(name: str, sign: Circuit) -> None:
    """A range is only a bound: `where(a < b, b - a, a - b)` is never negative, and that can be proved."""
    finding = search(to_program(sign), Effort(MAX_SIGN_PROOF_STEPS), False)
    if finding.row is None and not finding.open:
        return
    message = f"{name} may be negative"
    if finding.row:
        row = as_numbers(dict(zip(sign.inputs, finding.row, strict=True)), sign.input_buses)
        message += f", as it is at {assignments(row)}" if len(sign.inputs) <= 1024 else ""
    hint = "outputs have no sign: keep the low bits in two's complement, as in (a - b) & 0xFF, or use abs()"
    raise NandnetError(message, hint=hint)
