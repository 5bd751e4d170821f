"""What the netlist writers share: plain gates, and names that the format can spell."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from nandnet.base.text import UniqueNames
from nandnet.bits.program import BitProgram, is_negated, literal_of, node_of
from nandnet.bits.weighted_sum import perceptron_program
from nandnet.ir.circuit import UNNEGATED, Gate, Kind, Perceptron
from nandnet.ir.function import BooleanFunction
from nandnet.readers.port_notes import bus_notes, port_note


class Dialect(NamedTuple):
    spell: Callable[[str], str]  # the nearest name that the format allows
    widest: Mapping[Kind, int]  # for the gates whose fanin its readers limit
    ports_may_share_names: bool = True  # whether an output can be an input of the same name
    has_vectors: bool = False


class Netlist:
    """A function as gates with no MUX and no STEP, in order, on nets with distinct names.

    Every output is a net of its own name. `notes` are the comments about what the format cannot say.
    """

    def __init__(self, function: BooleanFunction, dialect: Dialect) -> None:
        circuit = function.to_circuit()
        self.gates: list[tuple[Kind, str, Sequence[str]]] = []
        self.ascending = circuit.ascending
        self.notes = [] if dialect.has_vectors else bus_notes(circuit)
        self._dialect = dialect
        self._negated: dict[str, str] = {}
        # A port whose name needs no change keeps it, whatever else would like to have it.
        self._kept = {
            name for name in circuit.outer_inputs + circuit.outer_outputs if dialect.spell(name) == name
        }
        self._names = UniqueNames(self._kept)
        self.inputs = [self._port(name) for name in circuit.outer_inputs]
        self.outputs = self._output_ports(circuit)
        self.clock = self._names.claim("clk") if circuit.initial and dialect.has_vectors else None

        nets: list[str] = self.inputs + [""] * (len(circuit.initial) + len(circuit.gates))
        ports = [*zip(self.outputs, circuit.output_signals, strict=False)]
        for output, signal in ports:
            if dialect.ports_may_share_names or signal >= len(circuit.inputs):
                nets[signal] = nets[signal] or output
        if dialect.has_vectors:  # a register named like one bit of a vector would split it
            for signal, register in enumerate(circuit.state, len(self.inputs)):
                nets[signal] = self._names.claim(re.sub(r"\W", "", register, flags=re.ASCII) + "_reg")
        for signal, name in enumerate(circuit.names):
            if name and not nets[signal]:
                nets[signal] = self._names.claim(dialect.spell(name))
        for signal, gate in enumerate(circuit.gates, len(circuit.inputs)):
            nets[signal] = self._add_any(gate, [nets[operand] for operand in gate.operands], nets[signal])
        for output, signal in ports:
            if nets[signal] != output:
                self._add(Kind.WIRE, [nets[signal]], output)
        following = [nets[signal] for signal in circuit.next_signals]
        # Each register's net, the net that it takes, and its initial value.
        self.registers = [*zip(nets[len(self.inputs) :], following, circuit.initial, strict=False)]

    def start_from_zero(self) -> None:
        """For a format with no initial values: a register that starts as 1 holds its NOT instead."""
        for at, (name, following, initial) in enumerate(self.registers):
            if initial:
                self.registers[at] = self._names.numbered("n"), self.not_(following), 0
                self._add(Kind.NOT, [self.registers[at][0]], name)

    def _port(self, name: str) -> str:
        if name in self._kept:
            self._kept.remove(name)
            return name
        written = self._names.claim(self._dialect.spell(name))
        self.notes.append(port_note(written, name))
        return written

    def _output_ports(self, function: BooleanFunction) -> list[str]:
        shared = dict(enumerate(function.outer_inputs)) if self._dialect.ports_may_share_names else {}
        ports = []
        for name, signal in zip(function.outer_outputs, function.output_signals, strict=False):
            if shared.get(signal) == name:
                del shared[signal]
                ports.append(self.inputs[signal])
            else:
                ports.append(self._port(name))
        return ports

    def _add_any(self, gate: Gate, operands: list[str], target: str) -> str:
        if gate.perceptron is not None:
            return self._add_perceptron(gate.perceptron, operands, target)
        if gate.kind is Kind.MUX:
            select, when_one, when_zero = operands
            unselected = self.not_(select)
            return self._add(Kind.OR, [self.and_(select, when_one), self.and_(unselected, when_zero)], target)
        if len(operands) == 1:
            negates = gate.kind is Kind.NOT or gate.kind in UNNEGATED
            return self._add(Kind.NOT if negates else Kind.WIRE, operands, target)
        part_kind = UNNEGATED.get(gate.kind, gate.kind)
        widest = self._dialect.widest.get(part_kind, len(operands))
        while len(operands) > widest:
            parts = [operands[start : start + widest] for start in range(0, len(operands), widest)]
            operands = [self._add(part_kind, part) if len(part) > 1 else part[0] for part in parts]
        return self._add(gate.kind, operands, target)

    def _add_perceptron(self, perceptron: Perceptron, operands: list[str], target: str) -> str:
        program = perceptron_program(*perceptron)
        [output] = program.outputs
        if node_of(output) == 0:  # no operation reads the constant
            return self._add(Kind.ONE if is_negated(output) else Kind.ZERO, (), target)
        # The last NOT is left out of the replay, so that it can drive the target itself.
        plain = BitProgram(program.input_count, program.operations, (literal_of(node_of(output)),))
        nets = plain.replay(self, "", operands)
        return self._add(Kind.NOT if is_negated(output) else Kind.WIRE, nets, target)

    def and_(self, a: str, b: str) -> str:
        return self._add(Kind.AND, [a, b])

    def xor(self, a: str, b: str) -> str:
        return self._add(Kind.XOR, [a, b])

    def not_(self, net: str) -> str:
        if net not in self._negated:
            self._negated[net] = self._add(Kind.NOT, [net])
        return self._negated[net]

    def _add(self, kind: Kind, operands: Sequence[str], target: str = "") -> str:
        target = target or self._names.numbered("n")
        self.gates.append((kind, target, operands))
        return target


def wrapped(words: Sequence[str], separator: str, line_break: str, per_line: int = 12) -> str:
    lines = (separator.join(words[start : start + per_line]) for start in range(0, len(words), per_line))
    return line_break.join(lines)
