"""A netlist as a reader finds it: named nets, in any order, with blocks not yet expanded."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position, new_tuple
from nandnet.ir.circuit import CheckedGates, Kind, Perceptron

ONE_CLOCK = "every register ticks together: use one edge of one clock input, and an enable to skip ticks"

Net = str | int  # the author's name, or a number from Module.unnamed()


class Driver(NamedTuple):
    """A gate whose operands are still nets: a module's, or after expansion any instance's."""

    kind: Kind
    operands: Sequence[Any]
    position: Position | None
    perceptron: Perceptron | None = None


class Use(NamedTuple):
    """An instance of another module. Both mappings go from its port names to our nets."""

    module: str
    name: str | None
    inputs: Mapping[str, Net]
    outputs: Mapping[str, Net]
    position: Position | None


class Register(NamedTuple):
    """Takes the value of `next` at each tick. A `clock` must be an input of the whole circuit, or its NOT."""

    next: Any  # nets, as in a Driver
    initial: int = 0
    position: Position | None = None
    clock: Any = None  # None where the format has no clock
    dont_care: Any = None  # 1 where the next value may be anything


class Module:
    """Collects ports, gates and instances, and refuses a net with two drivers at once."""

    def __init__(self, name: str = "", position: Position | None = None) -> None:
        self.name, self.position = name, position
        self.inputs: list[str] = []
        self.outputs: list[tuple[str, Net, Position | None]] = []
        self.drivers: dict[Net, Driver] = {}
        self.registers: dict[Net, Register] = {}
        self.uses: list[Use] = []
        self.dont_cares: dict[str, Net] = {}  # for an output, the net that is 1 where it may be anything
        # In place of `drivers`, where a file has its gates in order. An int net is then a signal.
        self.numbered: CheckedGates | None = None
        self._driven_outside: dict[Net, tuple[str, Position | None]] = {}
        self._unnamed_count = 0

    def unnamed(self) -> int:
        self._unnamed_count += 1
        return self._unnamed_count

    def add_input(self, name: str, position: Position | None = None) -> None:
        self._claim(name, position)
        self._driven_outside[name] = ("is an input", position)
        self.inputs.append(name)

    def add_output(self, name: str, position: Position | None = None, net: Net | None = None) -> None:
        """An output port. It reads the net of its own name, unless another is given."""
        self.outputs.append((name, name if net is None else net, position))

    def add_gate(
        self,
        kind: Kind,
        operands: Sequence[Net],
        position: Position | None = None,
        target: Net | None = None,
        perceptron: Perceptron | None = None,
    ) -> Net:
        """Drive `target`, or a new unnamed net, and return it."""
        if target is None:
            target = self._unnamed_count = self._unnamed_count + 1
        elif target in self.drivers or target in self._driven_outside:
            self._claim(target, position)
        self.drivers[target] = new_tuple(Driver, (kind, operands, position, perceptron))
        return target

    def add_register(self, net: Net, register: Register) -> None:
        self._claim(net, register.position)
        self._driven_outside[net] = ("is a register", register.position)
        self.registers[net] = register

    def add_use(self, use: Use) -> None:
        for net in use.outputs.values():
            self._claim(net, use.position)
            self._driven_outside[net] = (f"is driven by {use.module}", use.position)
        self.uses.append(use)

    def is_driven(self, net: Net) -> bool:
        return net in self.drivers or net in self._driven_outside

    def _claim(self, net: Net, position: Position | None) -> None:
        if net in self.drivers:
            role, earlier = "is defined", self.drivers[net].position
        elif net in self._driven_outside:
            role, earlier = self._driven_outside[net]
        else:
            return
        where = f" on line {earlier.line}" if earlier else ""
        hint = "a signal has one driver: rename one of the two"
        if role == "is an input":
            hint = "an input is driven from outside: rename one of the two, or look for swapped pins"
        raise NandnetError(f"{net} is driven twice: it already {role}{where}", position, hint)
