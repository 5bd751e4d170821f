"""The comments in which a written file keeps what its format cannot say: a port's name, a bus's high end."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from nandnet.base.source import Source
from nandnet.base.text import printable
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.passes.rewrite import without_wires

# For each format, the nearest name that it allows.
SPELLINGS: dict[str, Callable[[str], str]] = {
    "aiger": lambda name: printable(name).strip() or "_",
    # ABC takes any name that starts with INPUT or OUTPUT for the keyword, and defines gnd and vdd itself.
    "bench": partial(re.sub, r"[^!-~]|[=(),#]|^(?=INPUT|OUTPUT|(?:gnd|vdd)?$)", "_"),
    "blif": partial(re.sub, r"[^!-~]|[#\\=]|^(?=[.$]|$)", "_"),  # names that start with $ are Yosys's own
    # An escaped name may hold any of these marks, but preprocessors act on them all the same.
    # Icarus keeps the names # and @ for itself.
    "verilog": partial(re.sub, r'[^!-~]|[`"\\]|/(?=[/*])|\((?=\*)|^[#@]?$', "_"),
}

_QUOTED = r'("(?:[ !#-\[\]-~]|\\["\\bfnrt]|\\u[0-9a-f]{4})+")'
_PORT_NOTE = rf" nandnet: port (.{{1,1000}}?) stands for {_QUOTED}\n"
_BUS_NOTE = rf" nandnet: the high bit of {_QUOTED} has the lowest index\n"


def port_note(written: str, name: str) -> str:
    """The text to put after the format's comment mark."""
    return f" nandnet: port {written} stands for {json.dumps(name)}\n"


def bus_notes(function: BooleanFunction) -> list[str]:
    names = map(json.dumps, sorted(function.ascending))
    return [f" nandnet: the high bit of {name} has the lowest index\n" for name in names]


def with_port_notes(circuit: Circuit, source: Source, format: str) -> Circuit:
    """The circuit as its notes describe it. A note counts only where the format could not say the same."""
    if " nandnet: " not in source.text:
        return circuit
    if format in SPELLINGS:
        circuit = _with_true_names(circuit, source, SPELLINGS[format])
    buses = () if format == "verilog" else map(json.loads, re.findall(_BUS_NOTE, source.text))
    return circuit.annotated(ascending=circuit.ascending.union(buses))


def _with_true_names(circuit: Circuit, source: Source, spell: Callable[[str], str]) -> Circuit:
    """Nothing is renamed if edits to the file have made two true names clash."""
    ports = {*circuit.inputs, *circuit.outputs}
    true_names = {}
    for written, quoted in re.findall(_PORT_NOTE, source.text):
        name = json.loads(quoted)
        nearest = spell(name)
        # The writer adds a number where another port has the nearest name.
        if written == nearest or (nearest in ports and re.fullmatch(rf"{re.escape(nearest)}_\d+", written)):
            true_names[written] = name
    inputs = tuple([true_names.get(name, name) for name in circuit.inputs])
    outputs = tuple([true_names.get(name, name) for name in circuit.outputs])
    plain = without_wires(circuit)
    distinct_outputs = set(zip(outputs, plain.output_signals, strict=True))
    if not true_names or len(set(inputs)) < len(inputs) or len(set(outputs)) < len(distinct_outputs):
        return circuit
    return replace(plain, inputs=inputs, outputs=outputs)
