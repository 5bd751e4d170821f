"""Truth tables."""

from __future__ import annotations

import html
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import LimitError
from nandnet.base.limits import MAX_TABLE_INPUTS
from nandnet.base.text import count
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.exhaustive import for_every_row, word_count
from nandnet.bits.evaluation.numpy_backend import Words
from nandnet.bits.program import FALSE, BitBuilder
from nandnet.bits.tables import row_range
from nandnet.ir.function import BooleanFunction
from nandnet.ir.ports import output_places
from nandnet.passes.encoding import dont_care_literals, encode
from nandnet.reports.handout import NOTEBOOK_ROWS
from nandnet.reports.sheet import DONT_CARE, Sheet

MAX_TABLE_CELLS = 1 << 33
CHUNK_CELLS = 1 << 22


@dataclass(frozen=True, eq=False, repr=False)
class TruthTable(Sheet):
    """Every row in order. `numpy.asarray(table)` has the input columns, then the output columns.

    `words` holds one bit for each row and output; `dont_care_words` is None if every row matters.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    words: Words
    dont_care_words: Words | None

    def __len__(self) -> int:
        return 1 << len(self.inputs)

    @property
    def values(self) -> NDArray[np.uint8]:
        """The outputs, with shape (rows, outputs). A don't-care is 2."""
        return self._output_cells(0, len(self))

    def column(self, output: str) -> str:
        """One output from the first row to the last, such as "0110", with `-` for a don't-care."""
        (index,) = output_places(self.outputs, [output])
        return "".join("01-"[cell] for cell in self.values[:, index])

    def chunks(self) -> Iterator[NDArray[np.uint8]]:
        size = 64 * max(1, CHUNK_CELLS // (64 * (len(self.inputs) + len(self.outputs) + 1)))
        for start in range(0, len(self), size):
            stop = min(start + size, len(self))
            yield np.hstack([row_range(start, stop, len(self.inputs)), self._output_cells(start, stop)])

    def _output_cells(self, start: int, stop: int) -> NDArray[np.uint8]:
        def bits(words: Words) -> NDArray[np.uint8]:
            part = words[:, start // 64 : -(-stop // 64)].astype("<u8").view(np.uint8)
            return np.unpackbits(part, axis=1, count=stop - start, bitorder="little").T

        cells = bits(self.words)
        if self.dont_care_words is not None:
            cells[bits(self.dont_care_words) == 1] = DONT_CARE
        return cells

    def __iter__(self) -> Iterator[tuple[int | None, ...]]:
        """Each row's inputs and then its outputs, with None for a don't-care."""
        for chunk in self.chunks():
            for row in chunk.tolist():
                yield tuple(None if cell == DONT_CARE else cell for cell in row)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(np.vstack(list(self.chunks())), dtype)

    def __repr__(self) -> str:
        return str(self) if len(self) <= NOTEBOOK_ROWS else f"<TruthTable: {count(len(self), 'row')}>"

    def _repr_html_(self) -> str:
        def row(tag: str, cells: list[str]) -> str:
            rule = {len(self.inputs): ' style="border-left: 1px solid"'}
            marked = (f"<{tag}{rule.get(k, '')}>{html.escape(cell)}</{tag}>" for k, cell in enumerate(cells))
            return f"<tr>{''.join(marked)}</tr>"

        shown = next(self.chunks())[:NOTEBOOK_ROWS]
        if self.blank:
            shown[:, len(self.inputs) :] = DONT_CARE + 1
        body = "".join(row("td", ["01-_"[cell] for cell in cells]) for cells in shown)
        is_cut = len(shown) < len(self)
        caption = f"<caption>The first {len(shown)} of {len(self):,} rows</caption>" if is_cut else ""
        return f"<table>{caption}<thead>{row('th', [*self.inputs, *self.outputs])}</thead>{body}</table>"


def truth_table(function: BooleanFunction) -> TruthTable:
    input_count, output_count = len(function.inputs), len(function.outputs)
    hint = "evaluate chosen rows with `nandnet eval`, or compare circuits with `nandnet verify`"
    if input_count > MAX_TABLE_INPUTS:
        size = f"a table of {input_count} inputs has 2^{input_count} rows"
        raise LimitError(f"{size}; the limit is 2^{MAX_TABLE_INPUTS}", hint=hint)
    if output_count << input_count > MAX_TABLE_CELLS:
        raise LimitError(f"the table has more than {MAX_TABLE_CELLS:,} output cells", hint=hint)
    builder = BitBuilder(input_count)
    literals = encode(function, builder, builder.inputs)
    wanted = [literals[signal] for signal in function.output_signals]
    dont_cares = dont_care_literals(function, literals)
    has_dont_cares = any(literal != FALSE for literal in dont_cares)
    program = builder.finish(wanted + dont_cares if has_dont_cares else wanted)
    words = np.empty((len(program.outputs), word_count(input_count)), np.uint64)

    def keep(start: int, batch: Words) -> None:
        words[:, start : start + batch.shape[1]] = batch

    for_every_row(Evaluator(program), keep)
    dont_care_words = words[output_count:] if has_dont_cares else None
    return TruthTable(function.inputs, function.outputs, words[:output_count], dont_care_words)
