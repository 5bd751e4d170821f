"""The formats that can be read, and the options for reading."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal, NamedTuple, TypedDict

from nandnet.base.limits import MAX_GATES
from nandnet.base.options import Option


class Format(NamedTuple):
    module: str
    extensions: tuple[str, ...]
    is_table: bool = False  # it lists rows, and has no gates of its own


FORMATS = {
    "logic": Format("logic", (".logic",)),
    "bench": Format("bench", (".bench",)),
    "aiger": Format("aiger", (".aig", ".aag")),
    "table": Format("table", (".csv", ".tsv", ".md", ".txt", ".tex", ".xlsx"), is_table=True),
    "truth": Format("truth", (".truth",), is_table=True),
    "pla": Format("pla", (".pla",), is_table=True),
    "blif": Format("blif", (".blif",)),
    "verilog": Format("verilog", (".v", ".sv")),
    "kiss2": Format("states.kiss", (".kiss2", ".kiss"), is_table=True),
    "hdl": Format("hdl", (".hdl",)),
    "cmp": Format("hdl.compare_file", (".cmp",)),
    "logisim": Format("logisim", (".circ",)),
    "vhdl": Format("vhdl", (".vhd", ".vhdl")),
    "json": Format("saved", (".json",)),
    "weights": Format("weights.typed", ()),
    "npz": Format("weights.npz", (".npz",)),
    "onnx": Format("weights.onnx_file", (".onnx",)),
}
EXTENSIONS = {extension: name for name, format in FORMATS.items() for extension in format.extensions}

_reading = partial(Option, heading="Reading a source")


class ReadOptions(TypedDict, total=False):
    format: Annotated[str | None, _reading(f"Read the source as {', '.join(FORMATS)}.", "NAME")]
    top: Annotated[str | None, _reading("The module, model or circuit to read.", "NAME")]
    outputs: Annotated[Sequence[str], _reading("The output columns of a truth table.", "A,B", ())]
    missing_rows_dont_care: Annotated[
        bool, _reading("Rows that a truth table lacks may be anything.", default=False)
    ]
    hidden_activation: Annotated[
        str | None, _reading("For weights that do not say: step, sign, relu, sigmoid or tanh.", "NAME")
    ]
    cutoff: Annotated[float | None, _reading("A model's output is 1 where its last sum is above this.", "Z")]
    orientation: Annotated[
        Literal["out-in", "in-out"] | None, _reading("For square weights: a neuron is a row, or a column.")
    ]
    max_gates: Annotated[int, _reading("Refuse a larger circuit.", "N", MAX_GATES)]
    siblings: Annotated[bool, _reading(None, default=True)]  # whether it may use the files beside it
    inside: Annotated[str | None, _reading(None)]  # a folder that the files which it names must be in
