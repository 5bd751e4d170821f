"""From the one-bit cells in Yosys's JSON to modules. Yosys flattens nothing, so blocks keep their paths."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.base.text import UniqueNames
from nandnet.ir.circuit import OPPOSITE, Kind
from nandnet.ir.module import ONE_CLOCK, Module, Net, Register, Use
from nandnet.readers.flip_flops import add_flip_flop
from nandnet.readers.unknowns import FLOATING, Unknowns, latch
from nandnet.readers.verilog.tree import ASSIGNMENTS, Node
from nandnet.readers.verilog.yosys import Handover
from nandnet.readers.verilog.yosys_child import HIDDEN, TOP

# The gate of each cell, and its pins in the order of our operands.
GATES = {
    "$_AND_": (Kind.AND, "AB"),
    "$_OR_": (Kind.OR, "AB"),
    "$_XOR_": (Kind.XOR, "AB"),
    "$_XNOR_": (Kind.XNOR, "AB"),
    "$_NOT_": (Kind.NOT, "A"),
    "$_BUF_": (Kind.WIRE, "A"),
    "$_MUX_": (Kind.MUX, "SBA"),
}
# A letter for the active level of each control pin, and then the value of a lone reset.
STATE = re.compile(r"\$_(DLATCH|DFF|DFFSR|ALDFF)_([NP]+)([01]?)_")
CONTROLS = {"DLATCH": "E", "DFF": "CR", "DFFSR": "CSR", "ALDFF": "CL"}
FLAWS = {HIDDEN["x"]: None, HIDDEN["z"]: FLOATING}

Bit = int | str  # the number of a net, or "0", "1" or "x"
CONSTANTS: dict[Bit, Kind] = {"0": Kind.ZERO, "1": Kind.ONE}


def modules_of(
    netlist: dict[str, Any], tree: Node, handover: Handover, unknowns: Unknowns
) -> dict[str, Module]:
    _place_each_z(netlist, tree)
    ports = {
        name: {port: _bit_names(port, module["netnames"][port]) for port in module["ports"]}
        for name, module in netlist.items()
    }
    return {
        name.removeprefix("\\"): _Builder(name, module, ports, handover, unknowns).module
        for name, module in netlist.items()
        if "blackbox" not in module["attributes"]
    }


def _place_each_z(netlist: dict[str, Any], tree: Node) -> None:
    """A z has only the place of the cell or the port that reads it. Move it to the next z in the text."""

    def line(place: str) -> int:
        return int(found[1]) if (found := re.search(r":(\d+)", place)) else 0

    places = [
        assignment.place
        for assignment in tree.all(*ASSIGNMENTS)
        if any("z" in each.bits for each in assignment.children[-1].all("CONSTANT"))
    ]
    for cell in (cell for module in netlist.values() for cell in module["cells"].values()):
        if cell["type"] == HIDDEN["z"]:
            own = cell["attributes"]["src"]
            cell["attributes"]["src"] = next((each for each in places if line(each) >= line(own)), own)


def _starting_high(netlist: dict[str, Any]) -> set[Bit]:
    return {
        bit
        for wire in netlist["netnames"].values()
        for bit, digit in zip(wire["bits"], wire["attributes"].get("init", "")[::-1], strict=False)
        if digit == "1"
    }


def ascending_ports(module: dict[str, Any]) -> frozenset[str]:
    return frozenset(name for name, port in module["ports"].items() if port.get("upto"))


def _bit_names(name: str, wire: dict[str, Any]) -> list[str]:
    """The low bit first."""
    if len(wire["bits"]) == 1 and "offset" not in wire and "single_bit_vector" not in wire["attributes"]:
        return [name]
    span = range(wire.get("offset", 0), wire.get("offset", 0) + len(wire["bits"]))
    return [f"{name}[{index}]" for index in (reversed(span) if wire.get("upto") else span)]


class _Builder:
    def __init__(
        self,
        name: str,
        netlist: dict[str, Any],
        ports: dict[str, dict[str, list[str]]],
        handover: Handover,
        unknowns: Unknowns,
    ) -> None:
        self._ports, self._handover, self._unknowns = ports, handover, unknowns
        self._position = handover.position(netlist["attributes"].get("src", "")) or handover.top.position
        title = handover.top.name if name == TOP else netlist["attributes"].get("hdlname", name)
        self.module = Module(title.removeprefix("\\").partition(f"${TOP}")[0], self._position)
        self._nets: dict[Bit, Net] = {}
        self._names, self._starting_high = UniqueNames(), _starting_high(netlist)
        self._name_nets(netlist)
        cells = {label: cell for label, cell in netlist["cells"].items() if cell["type"] != "$scopeinfo"}
        self._fuse_negations(cells)
        places = {bit: place for place, bit in enumerate(self._nets)}
        stored = {
            label: cell["connections"]["Q"][0]
            for label, cell in cells.items()
            if STATE.fullmatch(cell["type"])
        }
        for label in sorted(cells, key=lambda label: places.get(stored.get(label, ""), len(places))):
            self._add_cell(label, cells[label])  # so registers are in the order of their names
        for port, wire in netlist["ports"].items():
            position = self._position_of(netlist["netnames"][port])
            for bit_name, bit in zip(ports[name][port][::-1], wire["bits"][::-1], strict=True):
                if wire["direction"] == "input":
                    self.module.add_input(bit_name, position)
                    continue
                if self._nets.get(bit) != bit_name:
                    self.module.add_gate(Kind.WIRE, [self._net(bit, position)], position, bit_name)
                self.module.add_output(bit_name, position)

    def _name_nets(self, netlist: dict[str, Any]) -> None:
        """A net takes an input's name before an output's, and either before an inner wire's."""
        ports, wires = netlist["ports"], netlist["netnames"]
        inputs = [name for name, port in ports.items() if port["direction"] == "input"]
        for name in dict.fromkeys([*inputs, *ports, *wires]):
            if (not wires[name]["hide_name"] and "$" not in name[1:]) or name in ports:
                named = zip(_bit_names(name, wires[name]), wires[name]["bits"], strict=True)
                for bit_name, bit in reversed([*named]):
                    unique = self._names.claim(bit_name)
                    if isinstance(bit, int):
                        self._nets.setdefault(bit, unique)

    def _fuse_negations(self, cells: dict[str, Any]) -> None:
        """Yosys spells a NAND as an AND that only a NOT reads. Make them one cell again, and so for NOR."""
        mentions = Counter(
            bit for cell in cells.values() for bits in cell["connections"].values() for bit in bits
        )
        nots = {
            cell["connections"]["A"][0]: label for label, cell in cells.items() if cell["type"] == "$_NOT_"
        }
        for cell in list(cells.values()):
            if cell["type"] in ("$_AND_", "$_OR_", "$_XOR_"):
                [bit] = cell["connections"]["Y"]
                if bit in nots and mentions[bit] == 2 and bit not in self._nets:
                    cell["connections"]["Y"] = cells.pop(nots[bit])["connections"]["Y"]
                    cell["is_negated"] = True

    def _position_of(self, item: dict[str, Any]) -> Position:
        return self._handover.position(item["attributes"].get("src", "")) or self._position

    def _net(self, bit: Bit, position: Position) -> Net:
        if bit == "x":
            return self._unknowns.add(self.module, position)
        if bit not in self._nets:
            kind = CONSTANTS.get(bit)
            self._nets[bit] = self.module.add_gate(kind, (), position) if kind else self.module.unnamed()
        return self._nets[bit]

    def _add_cell(self, label: str, cell: dict[str, Any]) -> None:
        position, cell_type = self._position_of(cell), cell["type"]
        pins = {pin: [self._net(bit, position) for bit in bits] for pin, bits in cell["connections"].items()}
        if cell_type in GATES:
            kind, order = GATES[cell_type]
            kind = OPPOSITE[kind] if "is_negated" in cell else kind
            self.module.add_gate(kind, [pins[pin][0] for pin in order], position, pins["Y"][0])
        elif cell_type in self._ports:
            bound: dict[str, dict[str, Net]] = {"input": {}, "output": {}}
            for pin, nets in pins.items():
                ports = self._ports[cell_type][pin]
                bound[cell["port_directions"][pin]].update(zip(ports, nets, strict=False))
            module, name = cell_type.removeprefix("\\"), None if cell["hide_name"] else label
            self.module.add_use(Use(module, name, bound["input"], bound["output"], position))
        elif cell_type == "$_TBUF_":
            floating = self._unknowns.add(self.module, position, FLOATING)
            self.module.add_gate(Kind.MUX, (*pins["E"], *pins["A"], floating), position, pins["Y"][0])
        elif cell_type in FLAWS:
            unknown = self._unknowns.add(self.module, position, FLAWS[cell_type])
            self.module.add_gate(Kind.WIRE, (unknown,), position, pins["Y"][0])
        elif state := STATE.fullmatch(cell_type):
            initial = int(cell["connections"]["Q"][0] in self._starting_high)
            self._add_state(state, {pin: nets[0] for pin, nets in pins.items()}, initial, position)
        elif cell_type.startswith("$mem"):
            raise NandnetError("there are several clocks for one memory", position, ONE_CLOCK)
        else:
            message = f"Yosys made a cell of the kind {cell_type} here, which is not a gate or a flip-flop"
            raise NandnetError(message, position)

    def _add_state(
        self, state: re.Match[str], pins: dict[str, Net], initial: int, position: Position
    ) -> None:
        family, levels, reset_value = state.groups()
        active = {
            pin: pins[pin] if level == "P" else self.module.add_gate(Kind.NOT, (pins[pin],), position)
            for pin, level in zip(CONTROLS[family], levels, strict=False)
        }
        if family == "DLATCH":
            name = pins["Q"] if isinstance(pins["Q"], str) else "this"
            held = self._unknowns.add(self.module, position, latch(name))
            self.module.add_gate(Kind.MUX, (active["E"], pins["D"], held), position, pins["Q"])
            return
        register = Register(pins["D"], initial, position, active.pop("C"))
        values = {"S": "1", "R": reset_value or "0"}
        resets = [
            (net, pins["AD"] if pin == "L" else self._net(values[pin], position))
            for pin, net in active.items()
        ]
        add_flip_flop(self.module, pins["Q"], register, resets, self._names)
