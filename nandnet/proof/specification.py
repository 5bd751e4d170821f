"""Checking a circuit against a Python function of integers, such as `lambda a, b: a + b`.

A function can only be called, so this is a proof when every row is tried and a sample otherwise.
"""

from __future__ import annotations

import inspect
import operator
import re
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.progress import progress_bar
from nandnet.base.text import assignments, count, list_names
from nandnet.bits.patterns import Patterns
from nandnet.bits.tables import as_columns, as_words, row_range
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.ir.network import Network
from nandnet.ir.ports import Bus, find_buses
from nandnet.ir.verdict import Method, Verdict
from nandnet.proof.decision import proved_on_every_row
from nandnet.proof.replay import affordable_rows, signal_values

MAX_EXHAUSTIVE_INPUTS = 24
BATCH_ROWS = 1 << 14
SAMPLE_BATCHES = 16

Bits = NDArray[np.uint8]
Number = dict[int, int]  # the ports that spell it: the column of each bit

_NUMBERED = re.compile(r"(.+?)(?:\[(?=\d+\]$)|_?(?=\d+$))(\d{1,6})\]?")
_CARRY = re.compile(r"(?i)c(arry)?_?(o|out)?")


def group_ports(
    ports: Sequence[str], ascending: Container[str], whole: Container[str] = ()
) -> dict[str, Number]:
    """Ports such as `a[3]` or `a3` as numbers. Those in `whole` stay bits."""
    grouped = [port for port in ports if port not in whole or not _NUMBERED.fullmatch(port)]
    buses = find_buses(grouped, ascending, _NUMBERED)
    bus_of = {port: bus for bus in buses for port in bus.places}
    numbers: dict[str, Number] = {}
    for column, port in enumerate(ports):
        name, places = bus_of.get(port, Bus(port, {port: 0}))
        if (other := ports[numbers.setdefault(name, {}).setdefault(places[port], column)]) != port:
            raise NandnetError(f"{other} and {port} are both bit {places[port]} of {name}")
    return numbers


def verify_against_function(
    function: Callable[..., Any], candidate: Circuit | Network, by_position: bool, deadline: float
) -> Verdict:
    if candidate.initial:
        hint = "compare it with a machine, or compare one tick of it: machine.step"
        raise NandnetError("the candidate has registers, and a function has no state", hint=hint)
    arguments = _arguments(function, candidate, by_position)
    is_exhaustive = len(candidate.inputs) <= MAX_EXHAUSTIVE_INPUTS
    total = 1 << len(candidate.inputs) if is_exhaustive else SAMPLE_BATCHES * BATCH_ROWS
    method: Method = "exhaustive" if is_exhaustive else "sampling"
    done = 0
    with progress_bar("Calling the reference", total) as report:
        for rows in _batches(len(candidate.inputs), total, is_exhaustive):
            outputs = _Outputs(candidate, _replayed(candidate, rows))
            columns = [_values(rows, number) for number in arguments.values()]
            for index, values in enumerate(zip(*columns, strict=True) if columns else [()] * len(rows)):
                if time.monotonic() > deadline:
                    explanation = f"time ran out, so it was only sampled: {count(done + index, 'row')} agree"
                    return Verdict("undecided", "sampling", explanation)
                if wrong := outputs.compare(function(*values), index):
                    where = assignments(dict(zip(arguments, values, strict=True)))
                    row = dict(zip(candidate.inputs, rows[index].tolist(), strict=True))
                    explanation = f"the function disagrees at {where}"
                    return Verdict("different", method, explanation, row, *wrong, (*row,))
            report(done := done + len(rows))
    if is_exhaustive:
        return proved_on_every_row(len(candidate.inputs))
    explanation = f"only sampled: {done:,} of 2^{len(candidate.inputs)} rows were tried, and they agree"
    return Verdict("undecided", "sampling", explanation, notes=("a circuit as the reference allows a proof",))


def _arguments(
    function: Callable[..., Any], candidate: BooleanFunction, by_position: bool
) -> dict[str, Number]:
    """The number that each of the function's parameters stands for, in the function's order."""
    parameters = inspect.signature(function).parameters.values()
    positional = [x for x in parameters if x.kind in (x.POSITIONAL_ONLY, x.POSITIONAL_OR_KEYWORD)]
    names = [each.name for each in positional]
    numbers = group_ports(candidate.inputs, candidate.ascending, () if by_position else names)
    if any(each.kind is each.VAR_POSITIONAL for each in parameters) and not positional:
        return numbers
    optional = {each.name for each in positional if each.default is not each.empty} - numbers.keys()
    while names and names[-1] in optional:
        names.pop()
    if len(names) == len(numbers) if by_position else numbers.keys() >= set(names):
        rest = (name for name in numbers if name not in names)  # names that match always bind
        return {name: numbers[name] for name in [name if name in numbers else next(rest) for name in names]}
    message = f"the function takes {list_names(names)}, but the circuit's inputs are {list_names(numbers)}"
    raise NandnetError(message, hint="name the parameters after the inputs, or pass by_position=True")


class _Outputs:
    """A batch of the circuit's outputs, grouped in whatever way the function's results are."""

    def __init__(self, candidate: BooleanFunction, bits: Bits) -> None:
        self._bits = bits
        self._grouped = group_ports(candidate.outputs, candidate.ascending)
        self._ports = {name: {0: column} for column, name in enumerate(candidate.outputs)}
        self._joined = _as_one_number(self._grouped)
        self._numbers = self._ports | self._grouped | self._joined
        self._columns: dict[str, list[int]] = {}

    def compare(self, result: Any, index: int) -> tuple[dict[str, int | None], dict[str, int | None]] | None:
        """The expected and the actual values, if they differ on this row."""
        expected = self._named(result)
        actual: dict[str, int | None] = {}
        for name in expected:
            if name not in self._columns:
                self._columns[name] = _values(self._bits, self._numbers[name])
            actual[name] = self._columns[name][index]
        if expected == actual or all(value in (None, actual[name]) for name, value in expected.items()):
            return None
        return expected, actual

    def _named(self, result: Any) -> dict[str, int | None]:
        if type(result) is int and self._joined:
            return dict.fromkeys(self._joined, result)
        if isinstance(result, Mapping):
            covered = {column for name in result for column in self._numbers.get(name, {-1: -1}).values()}
            if covered == {column for number in self._grouped.values() for column in number.values()}:
                return {name: _whole(value) for name, value in result.items()}
        elif isinstance(result, tuple | list):
            for names in (self._grouped, self._ports):
                if len(names) == len(result):
                    return dict(zip(names, map(_whole, result), strict=True))
        elif self._joined or result is None:
            return dict.fromkeys(self._joined or self._grouped, _whole(result))
        outputs = list_names(self._grouped)
        hint = "return a value for each, as a tuple in that order or a dict by name"
        message = f"the function returned {result!r}, but the circuit's outputs are {outputs}"
        raise NandnetError(message, hint=hint)


def _as_one_number(numbers: dict[str, Number]) -> dict[str, Number]:
    """The only number, or a sum with its carry as the top bit. Empty where one integer cannot say it all."""
    if len(numbers) == 1:
        return numbers
    carries = [name for name, bits in numbers.items() if len(bits) == 1 and _CARRY.fullmatch(name)]
    if len(numbers) != 2 or len(carries) != 1:
        return {}
    [(name, bits)] = [(name, bits) for name, bits in numbers.items() if name not in carries]
    return {f"{carries[0]},{name}": bits | {max(bits) + 1: numbers[carries[0]][0]}}


def _whole(value: Any) -> int | None:
    if value is None:
        return None
    try:
        return int(value) if isinstance(value, np.bool_) else int(operator.index(value))
    except TypeError:
        message = f"the function must return integers, or None for a don't-care, not {value!r}"
        raise NandnetError(message) from None


def _values(rows: Bits, number: Number) -> list[int]:
    """The number on each row, as Python ints of any size."""
    bits = np.zeros((len(rows), max(64, max(number) + 1)), np.uint8)
    bits[:, list(number)] = rows[:, list(number.values())]
    if bits.shape[1] > 64:
        return as_words(bits.T)
    return list(np.packbits(bits, axis=1, bitorder="little").view("<u8")[:, 0].tolist())


def _batches(input_count: int, total: int, is_exhaustive: bool) -> Iterator[Bits]:
    for seed, start in enumerate(range(0, total, BATCH_ROWS)):
        if is_exhaustive:
            yield row_range(start, min(start + BATCH_ROWS, total), input_count)
        else:
            yield as_columns(Patterns(input_count, BATCH_ROWS, seed).words, BATCH_ROWS)


def _replayed(candidate: Circuit | Network, rows: Bits) -> Bits:
    """By the direct interpreter, since no other check follows. Calling the function takes far longer."""
    parts, size = [], affordable_rows(len(candidate.names))
    for part in np.split(rows, range(size, len(rows), size)):
        values = signal_values(candidate, as_words(part), (1 << len(part)) - 1)
        parts.append(as_columns([values[signal] for signal in candidate.output_signals], len(part)))
    return np.vstack(parts)
