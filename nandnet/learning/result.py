"""What a run of either method leaves: a model, how it got there, and whether it is right."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.exact import Number
from nandnet.base.files import StrPath
from nandnet.base.text import assignments, columns, count, printable
from nandnet.bits.effort import Effort
from nandnet.ir.layers import Layers
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict
from nandnet.learning.data import Dataset
from nandnet.proof.comparison import compare
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_as_they_stand
from nandnet.readers.weights.layers import from_layers
from nandnet.reports.grid import show_number
from nandnet.reports.listing import network_lines
from nandnet.reports.sheet import DONT_CARE

if TYPE_CHECKING:
    from nandnet.drawing.plots.regions import Units

MAX_MOMENTS = 4
MAX_EPOCHS_SHOWN = 20
MAX_WRONG_ROWS_SHOWN = 16

Row = Sequence[str | Number | float]


@dataclass(frozen=True, eq=False, repr=False)
class Learned:
    """True when every row is right.

    `layers` is the model in floating point. `network` is its exact form, which only step neurons on
    0/1 inputs have. `verdict` is the check against the circuit, of that network or else of the layers.
    """

    data: Dataset
    layers: Layers
    network: Network | None
    is_compiled: bool = field(default=False, kw_only=True)  # `network` was compiled from the learned one

    @cached_property
    def verdict(self) -> Verdict | None:
        if self.network is not None:
            return self.network.check
        if (circuit := self.data.circuit) is None:
            return None
        circuit = replace(circuit, initial=())  # a machine is checked by its step
        model: Any = from_layers(replace(self.layers, initial=()))
        return compare(Miter(circuit, model, pair_as_they_stand(circuit, model)), Effort())

    @cached_property
    def predictions(self) -> NDArray[np.uint8]:
        if self.network is not None:
            return self.network.evaluate(self.data.features)
        return (self.layers(self.data.features) > 0.5).astype(np.uint8)

    @cached_property
    def wrong_rows(self) -> NDArray[np.intp]:
        """Places in `data.features`."""
        return self.data.wrong_rows(self.predictions)

    @property
    def is_wrong(self) -> bool:
        """A network that is only not proved is neither wrong nor true."""
        return len(self.wrong_rows) > 0 or (self.verdict is not None and self.verdict.status == "different")

    def __bool__(self) -> bool:
        return not len(self.wrong_rows) and (self.verdict is None or bool(self.verdict))

    def save(self, path: StrPath, **options: Any) -> None:
        """Write the exact network in any of its formats, or else the layers as `.npz`."""
        check_format(path, self.data, is_step=self.network is not None)
        (self.network or self.layers).save(path, **options)

    def plot(self, path: StrPath, theme: str = "light") -> None:
        """Draw the errors and, for two inputs, the boundary, as PNG, SVG, PDF or TikZ."""
        from nandnet.learning.plots import learning_plot, save_plot

        save_plot(learning_plot(self), path, theme)

    def curves(self) -> dict[str, Sequence[int]]:
        """The errors in each epoch, for each part that was trained by itself."""
        raise NotImplementedError

    def losses(self) -> Sequence[float]:
        """The loss in each epoch, if the method has one."""
        return ()

    def moments(self, output: int) -> tuple[str, dict[int, Units]]:
        """The unit of time, and the output's neurons at a few moments, of which the last is the end."""
        raise NotImplementedError

    def course(self, trace: bool) -> Iterator[str]:
        """The method, its settings and its epochs, as lines."""
        raise NotImplementedError

    def worked_rows(self) -> Iterator[Row]:
        """A header, and then every step of the method."""
        raise NotImplementedError

    def advice(self) -> Iterator[str]:
        """What to try after a run that left rows wrong."""
        raise NotImplementedError

    def as_dict(self, trace: bool = False) -> dict[str, Any]:
        wrong = self.data.features[self.wrong_rows]
        return {
            "inputs": self.data.inputs,
            "outputs": self.data.outputs,
            "classes": self.data.classes,
            "learned": bool(self),
            "proved": bool(self.verdict),
            "check": None if self.verdict is None else self.verdict.as_dict(),
            "wrong_rows": wrong.astype(int if self.data.is_binary else float).tolist(),
        }

    def report(self, trace: bool = False) -> Iterator[str]:
        """With `trace`, every epoch and every update."""
        yield from self.course(trace)
        if self.network is not None and (self or self.data.circuit is None):
            heading = "Compiled to a network" if self.is_compiled else "Network"
            yield from ["", f"{heading} of {count(len(self.network.neurons), 'neuron')}, firing at z > 0:"]
            yield from indented(network_lines(self.network))
        yield ""
        rows = count(len(self.data.features), "row" if self.data.is_binary else "point")
        if len(self.wrong_rows):
            yield f"Wrong on {len(self.wrong_rows):,} of {rows}:"
            yield from indented(columns([*map(self._wrong_row, self.wrong_rows[:MAX_WRONG_ROWS_SHOWN])]))
            if len(self.wrong_rows) > MAX_WRONG_ROWS_SHOWN:
                yield "  ... (--json lists them all)"
            yield from ["", *self.advice()]
        elif self.verdict is not None:
            yield f"Check against the source: {self.verdict.explanation}."
        else:
            yield f"Right on all {rows}."

    def _wrong_row(self, row: int) -> list[str]:
        data = self.data
        wrong = np.flatnonzero(
            (data.targets[row] != self.predictions[row]) & (data.targets[row] != DONT_CARE)
        )
        given = {data.outputs[k]: printable(data.classes[self.predictions[row, k]]) for k in wrong}
        features = dict(zip(data.inputs, map(show_number, data.features[row].tolist()), strict=True))
        return [assignments(features), f"wrongly gives {assignments(given)}"]

    def __repr__(self) -> str:
        return "\n".join(self.report())

    def _repr_html_(self) -> str:
        from nandnet.learning.plots import learning_plot

        return f"<pre>{html.escape(repr(self))}</pre>{learning_plot(self)._repr_svg_()}"


def a_few(moments: Sequence[int]) -> list[int]:
    """Evenly spread, in order, and ending with the last."""
    places = np.linspace(0, len(moments) - 1, MAX_MOMENTS + 1)[1:]
    return sorted({moments[round(place)] for place in places})


def check_format(path: StrPath, data: Dataset, is_step: bool) -> None:
    if Path(path).suffix.lower() != ".npz":
        require_network(data, is_step, f"written as {path}")


def require_network(data: Dataset, is_step: bool, use: str) -> None:
    if not (is_step and data.is_binary):
        cause = "keeps its smooth activation" if data.is_binary else "reads features other than 0 and 1"
        message = f"this model {cause}, so it cannot be {use}"
        raise NandnetError(message, hint="only step neurons on 0/1 inputs make a network; save it as .npz")


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def epoch_table(header: list[str], rows: Sequence[Sequence[str]], whole: bool) -> list[str]:
    """One line an epoch. A long run shows only round-numbered epochs, with the first and the last."""
    strides = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    stride = 1 if whole else next(each for each in strides if len(rows) <= each * MAX_EPOCHS_SHOWN)
    shown = sorted({1, *range(stride, len(rows), stride), len(rows)})
    lines = columns([["epoch", *header], *([str(epoch), *rows[epoch - 1]] for epoch in shown)])
    return indented(lines if stride == 1 else [*lines, "(--trace shows every epoch)"])


def describe_classes(data: Dataset, low: str, high: str) -> list[str]:
    """Which of the source's own labels became which, unless that is plain."""
    if data.classes in (("0", "1"), ("-1", "1")):
        return []
    return [f"The class {printable(data.classes[0])} is {low}, and {printable(data.classes[1])} is {high}."]
