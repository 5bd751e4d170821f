"""From nets to signals: putting gates in order, and refusing loops and nets that nothing drives."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Position, new_tuple
from nandnet.base.text import list_names
from nandnet.ir.circuit import PIN_COUNTS, Gate, exact_gate
from nandnet.ir.function import BlockPath
from nandnet.ir.module import ONE_CLOCK, Driver, Net

_TAKE_TWO = {kind for kind, counts in PIN_COUNTS.items() if 2 in counts}


class Inner(NamedTuple):
    """A net that is private to one instance."""

    path: BlockPath
    net: Net


FlatNet = Net | Inner


def name_of(net: FlatNet) -> str | None:
    if isinstance(net, Inner):
        return ".".join((*net.path, net.net)) if isinstance(net.net, str) else None
    return net if isinstance(net, str) else None


class Ordering:
    """Numbers the gates so that each comes after its operands, keeping the author's order where it can.

    A gate that depends on an undriven net is left out. That is an error only if an output needs it.
    """

    def __init__(
        self,
        inputs: Sequence[FlatNet],
        drivers: Mapping[FlatNet, Driver],
        blocks: Mapping[FlatNet, BlockPath],
        clock: str | None,
    ) -> None:
        self._drivers, self._blocks, self._clock = drivers, blocks, clock
        self._signals: dict[FlatNet, int] = {name: signal for signal, name in enumerate(inputs)}
        self._undriven: set[FlatNet] = set()
        self.gates: list[Gate] = []
        self._place(drivers.items())

    def _place(self, drivers: Iterable[tuple[FlatNet, Driver]]) -> None:
        """Every gate of every netlist passes through this loop, so it spells out the common cases."""
        signals, blocks, gates = self._signals, self._blocks, self.gates
        signal_of = signals.__getitem__
        for net, driver in drivers:
            if net in signals:  # an earlier gate needed it
                continue
            kind, operands, position, perceptron = driver
            try:
                if len(operands) == 2:
                    pins: tuple[int, ...] = signals[operands[0]], signals[operands[1]]
                    fits = kind in _TAKE_TWO
                else:
                    pins = (signals[operands[0]],) if len(operands) == 1 else tuple(map(signal_of, operands))
                    fits = len(pins) in PIN_COUNTS[kind]
            except KeyError:  # it reads a net that is defined further down, or nowhere
                self._place(self._operands_first(net, driver))
                continue
            signal = signals[net] = len(signals)
            name = net if type(net) is str else None if type(net) is int else name_of(net)
            block = blocks.get(net, ()) if blocks else ()
            gate = new_tuple(Gate, (kind, pins, name, block, position, perceptron))
            gates.append(gate if fits and perceptron is None else exact_gate(gate, signal))

    def _operands_first(self, net: FlatNet, driver: Driver) -> Iterator[tuple[FlatNet, Driver]]:
        """The gates that a net still waits for, and then its own. Each must be placed as it comes."""
        undriven, is_placed = self._undriven, self._signals.__contains__
        stack, waiting = [(net, driver, filterfalse(is_placed, driver.operands))], {net}
        while stack:  # each net waits for the one above it
            net, driver, missing = stack[-1]
            for operand in missing:
                if operand in waiting:
                    nets = [net for net, _, _ in stack]
                    raise self._loop_error(nets[nets.index(operand) :])
                if operand not in undriven and (above := self._drivers.get(operand)):
                    stack.append((operand, above, filterfalse(is_placed, above.operands)))
                    waiting.add(operand)
                    break
                undriven.add(operand)
            else:
                waiting.remove(stack.pop()[0])
                if undriven and not undriven.isdisjoint(driver.operands):
                    undriven.add(net)
                else:
                    yield net, driver

    def _loop_error(self, loop: list[FlatNet]) -> NandnetError:
        named = [net for net in loop if name_of(net)] or loop
        names = list_names(dict.fromkeys(name_of(net) or "unnamed gates" for net in named))
        hint = (
            "a signal cannot depend on itself within a tick, so put a register in the loop;\n"
            "      two crossed NANDs are written: qn = nand(r, q); next q = nand(s, qn)"
        )
        return NandnetError(f"loop through {names}", self._drivers[named[0]].position, hint)

    def driven_signal(self, net: FlatNet, position: Position | None) -> int:
        if net in self._signals:
            return self._signals[net]
        while net in self._drivers:
            driver = self._drivers[net]
            position = driver.position or position
            net = next(operand for operand in driver.operands if operand in self._undriven)
        name = name_of(net) or "a net"
        if net == self._clock:
            message = f"the clock {name} is also read as a value, as a latch reads it"
            raise NandnetError(message, position, ONE_CLOCK)
        driven = [other for other in self._signals if isinstance(other, str)]
        others = [other for other in driven[:5000] if other.partition("[")[0] != name.partition("[")[0]]
        hint = did_you_mean(name, others, cutoff=0.75) or "define it, or declare it as an input"
        message = f"{name} is undriven: it is not an input, and is not defined"
        raise NandnetError(message, _at_mention(name, position), hint)


def _at_mention(name: str, position: Position | None) -> Position | None:
    """Move a statement's position along its line, to the name itself."""
    if position is None:
        return None
    rest = position.line_text[position.column - 1 :]
    mention = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", rest)
    return position.source.at(position.offset + mention.start()) if mention else position
