"""Files of rows to evaluate: a header that names the inputs, then a 0 or 1 for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nandnet.base.source import Source
from nandnet.readers.grid import ONE, Grid, table_text
from nandnet.readers.headers import header_with
from nandnet.readers.sheets import as_text


def read_rows(source: Source, inputs: Sequence[str]) -> NDArray[np.uint8]:
    """An array of shape (rows, inputs), with its columns in the order of `inputs`. Others are ignored."""
    source = as_text(source)
    text = table_text(source)
    grid = Grid(source, text, header_with(source, text, inputs))
    columns_of = defaultdict(list)
    for column, name in enumerate(grid.header.names):
        columns_of[name].append(column)
    columns = [columns_of[name][0] for name in inputs]
    grid.refuse_values_past(ONE, columns, "an input is 0 or 1, T or F, TRUE or FALSE")
    grid.refuse_shared_names([column for name in inputs for column in columns_of[name]])
    return grid.values.take(np.array(columns, int), axis=1)
