"""The comments in which a written netlist keeps the true name of a port that its format cannot spell."""

from __future__ import annotations

import json
import re
from dataclasses import replace

from nandnet.circuit import Circuit
from nandnet.lowering import without_wires
from nandnet.source import Source

_NOTE = re.compile(
    r' nandnet: port (.{1,1000}?) stands for ("(?:[ !#-\[\]-~]|\\["\\bfnrt]|\\u[0-9a-f]{4})+")\n'
)


def port_note(written: str, name: str) -> str:
    """The text to put after the format's comment mark."""
    return f" nandnet: port {written} stands for {json.dumps(name)}\n"


def with_noted_names(circuit: Circuit, source: Source) -> Circuit:
    """The circuit with its ports' true names, unless edits to the file have made two of them clash."""
    true_names = {written: json.loads(name) for written, name in _NOTE.findall(source.text)}
    if not true_names:
        return circuit
    inputs = tuple([true_names.get(name, name) for name in circuit.inputs])
    outputs = tuple([true_names.get(name, name) for name in circuit.outputs])
    plain = without_wires(circuit)
    distinct_outputs = set(zip(outputs, plain.output_signals, strict=True))
    if len(set(inputs)) < len(inputs) or len(set(outputs)) < len(distinct_outputs):
        return circuit
    return replace(plain, inputs=inputs, outputs=outputs)
