"""A network that was given as weights, and the function of 0/1 rows that it stands for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.exact import Number
from nandnet.base.features import feature
from nandnet.base.files import StrPath
from nandnet.base.text import assignments, count
from nandnet.bits.effort import Effort
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.matrices import Curve, Matrices
from nandnet.bits.evaluation.rows import checked_rows
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network, NeuronGraph

# Stands in a result type where a Model may come instead, for callers that pass it on to a comparison.
OrModel = Any


class Undecidable(NandnetError):
    """A model's function cannot be worked out: a row is too close to call, or there is too much to try."""


class Conventions(NamedTuple):
    """What weights leave unsaid."""

    cutoff: Number = 0  # an output is 1 where its last sum is above this
    fire_at_zero: bool = False
    signed_inputs: bool = False  # -1 and +1 for 0 and 1
    transposed: bool = False  # each square matrix
    real_inputs: bool = False  # the neurons must be right between 0 and 1 too, as a plot needs


@dataclass(frozen=True, repr=False)
class Model(NeuronGraph):
    """Like a network, but neuron k applies `curves[k]` to its sum. Every output is a step.

    Three curves are enough, since `ModelBuilder` writes the other activations in them.
    """

    curves: tuple[Curve, ...]
    has_port_names: bool
    reading: str  # how the outputs were read, in words
    conventions: Conventions
    reread: Callable[[Conventions], Model] | None = field(default=None, compare=False)
    is_nand_only: ClassVar[bool] = False

    @cached_property
    def matrices(self) -> Matrices:
        units = [
            (curve, each.bias, each.edges) for curve, each in zip(self.curves, self.neurons, strict=True)
        ]
        return Matrices(len(self.inputs), units, self.levels)

    @property
    def has_whole_weights(self) -> bool:
        return all(type(weight) is int for neuron in self.neurons for _, weight in neuron.edges)

    @property
    def gate_count(self) -> int:
        return len(self.neurons)

    @property
    def logic(self) -> Circuit | Network:
        """Exactly the same function: a Network where the neurons come down to steps, or else a Circuit."""
        return self.logic_within(Effort())

    def logic_within(self, effort: Effort) -> Circuit | Network:
        if "_logic" not in vars(self):
            vars(self)["_logic"] = feature("exact_logic")(self, effort).annotated(initial=self.initial)
        return cast("Circuit | Network", vars(self)["_logic"])

    def under(self, conventions: Conventions) -> Model:
        """The same weights, read in another way. A model that was pickled has only its own."""
        return self.reread(conventions) if self.reread else self

    def to_circuit(self) -> Circuit:
        return self.logic.to_circuit()

    def evaluate(self, rows: ArrayLike) -> NDArray[np.uint8]:
        bits = checked_rows(rows, len(self.inputs))
        outputs, unsure = self.matrices.fired(bits, self.output_signals)
        if unsure.any():
            row = dict(zip(self.inputs, bits[unsure.argmax()].tolist(), strict=True))
            raise Undecidable(too_close(row))
        return outputs

    def __call__(self, row: Mapping[str, int] | None = None, /, **values: int) -> dict[str, int]:
        return dict(zip(self.outputs, self.evaluate([self.row_bits(row, values)])[0].tolist(), strict=True))

    @cached_property
    def evaluator(self) -> Evaluator:
        return self.logic.evaluator

    def truth_table(self) -> Any:
        return self.logic.truth_table()

    def save(self, path: StrPath, **options: Any) -> None:
        self.logic.save(path, **options)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"reread": None}

    def __str__(self) -> str:
        return f"{self!r}: {self.reading}"

    def __repr__(self) -> str:
        return f"<Model: {count(len(self.inputs), 'input')}, {count(len(self.outputs), 'output')}>"

    def _repr_svg_(self) -> str | None:
        return self.logic._repr_svg_() if {*self.curves} == {"step"} else None


def too_close(row: Mapping[str, int]) -> str:
    return f"the row {assignments(row)} is too close to call: rounding could decide it"
