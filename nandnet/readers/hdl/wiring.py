"""Joining a chip's parts by the course's rules."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Note
from nandnet.base.text import count, list_names
from nandnet.ir.circuit import Kind
from nandnet.ir.module import Module, Net, Register, Use
from nandnet.ir.ports import bus_ports
from nandnet.readers.hdl.library import GATES, BuiltIn
from nandnet.readers.hdl.syntax import Chip, Part, Selection, ports_of

CONSTANTS = {"true": Kind.ONE, "false": Kind.ZERO}


class Wiring:
    """Makes `module`. An internal signal is as wide as the pin that drives it."""

    def __init__(self, chip: Chip, kinds: Mapping[str, Chip | BuiltIn]) -> None:
        self.chip, self.module = chip, Module(chip.name, chip.position)
        self.notes: list[Note] = []
        self._widths = chip.inputs | chip.outputs
        self._constant = cache(lambda kind: self.module.add_gate(kind, (), chip.position))
        for port in ports_of(chip.inputs):
            self.module.add_input(port, chip.position)
        # A part may read what a later one drives, so all outputs come first.
        outputs = [self._outputs(part, kinds[part.name]) for part in chip.parts]
        for part, targets in zip(chip.parts, outputs, strict=True):
            self._add_part(part, kinds[part.name], self._inputs(part, kinds[part.name]), targets)
        ports = ports_of(chip.outputs)
        if undriven := [port for port in ports if not self.module.is_driven(port)]:
            message = f"no part of {chip.name} drives these outputs, so they are 0: {list_names(undriven)}"
            self.notes.append(Note(message, chip.position))
        for port in undriven:
            self.module.add_gate(Kind.ZERO, (), chip.position, port)
        for port in ports:
            self.module.add_output(port, chip.position)

    def _outputs(self, part: Part, kind: Chip | BuiltIn) -> dict[str, list[Net]]:
        """The nets that each of the part's output ports drives."""
        targets: dict[str, list[Net]] = {}
        for pin, signal in part.connections:
            if pin.name in kind.inputs:
                continue
            if pin.name not in kind.outputs:
                hint = f"its inputs are {list_names(kind.inputs)}; its outputs are {list_names(kind.outputs)}"
                raise NandnetError(f"{part.name} has no pin {pin.name}", pin.position, hint)
            if signal.name in CONSTANTS or signal.name in self.chip.inputs:
                message = f"{pin.name} is an output of {part.name}, so it cannot drive {signal.name}"
                raise NandnetError(message, signal.position, "give the result a new name")
            ports = _selected(pin, kind.outputs[pin.name])
            self._widths.setdefault(signal.name, len(ports))
            for port, net in zip(ports, self._nets(signal, pin, len(ports)), strict=True):
                targets.setdefault(port, []).append(net)
        return targets

    def _inputs(self, part: Part, kind: Chip | BuiltIn) -> dict[str, Net]:
        """The net at each of the part's input ports. An open one is 0."""
        joined: dict[str, Net] = {}
        for pin, signal in part.connections:
            if pin.name not in kind.inputs:
                continue
            if signal.name in self.chip.outputs:
                hint = f"let the part that drives it name it twice, as in out={signal.name}, out=copy"
                message = f"{signal.name} is an output of {self.chip.name}, so it cannot feed a part"
                raise NandnetError(message, signal.position, hint)
            ports = _selected(pin, kind.inputs[pin.name])
            if twice := joined.keys() & ports:
                raise NandnetError(f"{min(twice)} of {part.name} is connected twice", pin.position)
            joined.update(zip(ports, self._nets(signal, pin, len(ports)), strict=True))
        open_ports = [port for port in ports_of(kind.inputs) if port not in joined]
        return joined | {port: self._constant(Kind.ZERO) for port in open_ports}

    def _nets(self, signal: Selection, pin: Selection, width: int) -> list[Net]:
        name = signal.name
        if name not in self._widths and name not in CONSTANTS:
            hint = did_you_mean(name, [*self._widths, *CONSTANTS][:5000], cutoff=0.75)
            message = f"{name} is not an input, and no part drives it"
            raise NandnetError(message, signal.position, hint or "the constants are true and false")
        if signal.places and name not in self.chip.inputs and name not in self.chip.outputs:
            hint = "take the bits at the part that drives it, as in out[0..7]=low"
            message = f"{name} is not a pin of the chip, so it cannot be sliced"
            raise NandnetError(message, signal.position, hint)
        if name in CONSTANTS:
            return [self._constant(CONSTANTS[name])] * width
        if len(nets := _selected(signal, self._widths[name])) != width:
            message = f"the widths differ: {count(width, 'bit')} of {pin.name}, and {len(nets)} of {name}"
            raise NandnetError(message, signal.position)
        return [*nets]

    def _add_part(
        self, part: Part, kind: Chip | BuiltIn, inputs: dict[str, Net], targets: dict[str, list[Net]]
    ) -> None:
        """A gate or a DFF is added as it stands, and anything else as a block."""
        module, outputs = self.module, {port: nets[0] for port, nets in targets.items()}
        if isinstance(kind, BuiltIn) and part.name in GATES:
            gate, pins = GATES[part.name]
            module.add_gate(gate, [inputs[pin] for pin in pins], part.position, outputs.get("out"))
        elif isinstance(kind, BuiltIn) and part.name == "DFF":
            register = Register(inputs["in"], position=part.position)
            module.add_register(outputs.get("out") or module.unnamed(), register)
        else:
            module.add_use(Use(part.name, None, inputs, outputs, part.position))
        for first, *copies in targets.values():
            for copy in copies:
                module.add_gate(Kind.WIRE, [first], part.position, copy)


def _selected(selection: Selection, width: int) -> list[str]:
    """Low bit first."""
    name, places = selection.name, selection.places or range(width)
    if places.stop > width:
        message = f"{name} has {count(width, 'bit')}, counted from 0, so it has no bit {places[-1]}"
        raise NandnetError(message, selection.position)
    return bus_ports(name, width)[::-1][places.start : places.stop]
