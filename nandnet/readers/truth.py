"""The `.truth` files of the IWLS contests: a line of 2^k bits for each output, with row 0 last."""

from __future__ import annotations

import re

import numpy as np

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.readers.columns import circuit_of_columns, refuse_large_table
from nandnet.readers.options import ReadOptions


def read(source: Source, options: ReadOptions) -> Circuit:
    start = source.at(0)
    if wrong := re.search(r"[^01\s]|(?<=[01])[^\S\n]++[01]", source.text):
        raise NandnetError("a line of a .truth file is one run of 0s and 1s", source.at(wrong.start()))
    lines = list(re.finditer("[01]+", source.text))
    if not lines:
        raise NandnetError("there are no outputs here", start, "write a line for each, such as 0110")
    rows = len(lines[0][0])
    width = rows.bit_length() - 1
    refuse_large_table(width, rows * len(lines), start)
    refuse_past_gate_limit(len(lines), options["max_gates"], start)
    for line in lines:
        if len(line[0]) != 1 << width:
            hint = "each line has a bit for each row: 2, 4, 8 or another power of two, the same on all"
            raise NandnetError(f"this line has {len(line[0]):,} bits", source.at(line.start()), hint)

    bits = np.frombuffer("".join(line[0][::-1] for line in lines).encode(), np.uint8) == ord("1")
    # As in ABC, the first input is the low bit of a row's number. In our tables it is the high bit.
    ones = bits.reshape(len(lines), *[2] * width).transpose(0, *range(width, 0, -1)).reshape(len(lines), rows)
    outputs = [(f"y{at}" if lines[1:] else "y", source.at(line.start())) for at, line in enumerate(lines)]
    return circuit_of_columns((f"x{at}" for at in range(width)), outputs, ones, options["max_gates"])
