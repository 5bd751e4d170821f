"""Files of rows to evaluate: a header that names the inputs, then a 0 or 1 for each."""

from __future__ import annotations

import csv
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nandnet.errors import NandnetError
from nandnet.source import Source
from nandnet.text import list_names


def read_rows(source: Source, inputs: Sequence[str]) -> NDArray[np.uint8]:
    """An array of shape (rows, inputs), with its columns in the order of `inputs`."""
    header, *rows = [*filter(None, csv.reader(source.text.split("\n")))] or [[]]
    if missing := [name for name in inputs if name not in header]:
        raise NandnetError(f"the header has no column for {list_names(missing)}", source.at(0))
    places = [header.index(name) for name in inputs]
    for number, row in enumerate(rows, 1):
        if len(row) != len(header) or any(row[place] not in ("0", "1") for place in places):
            raise NandnetError(f"{source.name}: row {number} needs a 0 or 1 for each input")
    cells = [[int(row[place]) for place in places] for row in rows]
    return np.array(cells, np.uint8).reshape(len(rows), len(inputs))
