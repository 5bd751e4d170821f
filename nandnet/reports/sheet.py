"""Rows of inputs and outputs as text. Each format is a header and one line pattern, filled in by NumPy."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nandnet.base.text import printable, spreadsheet_text
from nandnet.reports import handout

DONT_CARE = 2
CELL = "\0"  # where a cell goes in a line pattern


class Sheet(handout.Handout):
    """Cells are 0, 1 or DONT_CARE: the input columns, then the output columns."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]

    blanks = ("values",)

    def chunks(self) -> Iterator[NDArray[np.uint8]]:
        raise NotImplementedError

    def _cells(self, gap: str) -> list[str]:
        return [CELL] * len(self.inputs) + [gap if self.blank else CELL] * len(self.outputs)

    def lines(self, pattern: str) -> Iterator[str]:
        """Many rows at a time, each as the ASCII pattern with its CELL marks filled in."""
        line = np.frombuffer(pattern.encode(), np.uint8)
        for chunk in self.chunks():
            text = np.tile(line, (len(chunk), 1))
            text[:, line == 0] = np.frombuffer(b"01-", np.uint8)[chunk[:, : pattern.count(CELL)]]
            yield text.tobytes().decode()

    def as_text(self) -> Iterator[str]:
        names = [*map(printable, self.inputs + self.outputs)]
        cells = [cell.center(len(name)) for cell, name in zip(self._cells("_"), names, strict=True)]
        for row in names, cells:
            row.insert(len(self.inputs), "|")
        yield " ".join(names) + "\n"
        yield from self.lines(" ".join(cells).rstrip(" ") + "\n")

    def as_csv(self) -> Iterator[str]:
        yield handout.csv_line(map(spreadsheet_text, self.inputs + self.outputs))
        yield from self.lines(",".join(self._cells("")) + "\n")

    def as_markdown(self) -> Iterator[str]:
        names = [handout.markdown_text(name).ljust(3) for name in self.inputs + self.outputs]
        yield handout.markdown_line(names)
        yield handout.markdown_line("-" * len(name) for name in names)
        yield from self.lines(handout.markdown_line(map(str.ljust, self._cells(""), map(len, names))))

    def as_latex(self) -> Iterator[str]:
        names = [*map(handout.latex_text, self.inputs + self.outputs)]
        pieces = self.lines(handout.latex_line(self._cells(handout.LATEX_GAP)))
        lines = (line for piece in pieces for line in piece.splitlines(keepends=True))
        return handout.latex_tabulars(f"{'c' * len(self.inputs)}|{'c' * len(self.outputs)}", names, lines)

    def as_json(self) -> Iterator[str]:
        """`rows` holds each row's inputs and then its outputs, with null for a don't-care."""
        yield f'{{"inputs": {json.dumps(self.inputs)}, "outputs": {json.dumps(self.outputs)}, "rows": ['
        pattern = f",\n  [{', '.join(CELL * (len(self.inputs) + len(self.outputs)))}]"
        for index, text in enumerate(self.lines(pattern)):
            yield (text if index else text.removeprefix(",")).replace("-", "null")
        yield "]}\n"


@dataclass(frozen=True, eq=False)
class ChosenRows(Sheet):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    cells: NDArray[np.uint8]

    def chunks(self) -> Iterator[NDArray[np.uint8]]:
        size = 1 << 14
        return (self.cells[start : start + size] for start in range(0, len(self.cells), size))
