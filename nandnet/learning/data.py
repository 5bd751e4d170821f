"""What there is to learn from: the rows of a truth table, or labelled points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.activations import Floats
from nandnet.base.errors import LimitError, NandnetError
from nandnet.bits.tables import numbered_rows
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.network import Network
from nandnet.ir.ports import output_places
from nandnet.passes.rewrite import cone
from nandnet.proof.decision import check_compiled
from nandnet.reports.sheet import DONT_CARE

MAX_LEARNED_INPUTS = 20
MAX_MINTERMS = 4096


@dataclass(frozen=True, eq=False)
class Dataset:
    """Examples in the order in which they are shown. `circuit` is what a result is proved against.

    A target is 0, 1 or DONT_CARE. `classes` are the source's own words for 0 and 1.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    features: Floats  # shape (rows, inputs)
    targets: NDArray[np.uint8]  # shape (rows, outputs)
    classes: tuple[str, str] = ("0", "1")
    circuit: Circuit | None = None

    def __post_init__(self) -> None:
        if not self.inputs or not (self.targets != DONT_CARE).any():
            raise NandnetError("there is nothing to learn without an input and a row whose output matters")

    @property
    def initial(self) -> tuple[int, ...]:
        """A machine is learned as its step, and keeps its registers."""
        return self.circuit.initial if self.circuit else ()

    @cached_property
    def is_binary(self) -> bool:
        return all(((part == 0) | (part == 1)).all() for part in (self.features[:16], self.features))

    def only(self, chosen: str | Sequence[str] | None) -> Dataset:
        """The same examples with these outputs alone, or with every output if none is chosen."""
        if not chosen:
            return self
        places = output_places(self.outputs, chosen)
        outputs, circuit = tuple(self.outputs[place] for place in places), self.circuit
        if circuit is not None:
            circuit = cone(circuit, [self.outputs[at] for at in places], keep_inputs=True)
        return replace(self, outputs=outputs, targets=self.targets[:, places], circuit=circuit)

    def rows_for(self, output: int) -> tuple[Floats, NDArray[np.bool_]]:
        """The features of the rows that matter to this output, and whether it should fire on each."""
        matters = self.targets[:, output] != DONT_CARE
        kept = slice(None) if matters.all() else matters
        return self.features[kept], self.targets[kept, output] == 1

    def wrong_rows(self, predictions: ArrayLike) -> NDArray[np.intp]:
        return np.flatnonzero(((self.targets != predictions) & (self.targets != DONT_CARE)).any(axis=1))

    def with_circuit(self) -> Dataset:
        """Points of 0s and 1s that never contradict each other are a truth table, with rows left open."""
        first = len(self.inputs)
        if not self.is_binary or first > MAX_LEARNED_INPUTS:
            return self
        rows, which = np.unique(self.features, axis=0, return_inverse=True)
        groups = [
            [np.unique(which.ravel()[column == value]) for value in (0, 1)] for column in self.targets.T
        ]
        if len(rows) > MAX_MINTERMS or any(np.isin(zeros, ones).any() for zeros, ones in groups):
            return self
        gates = [Gate(Kind.NOT, (signal,)) for signal in range(first)]
        for row in rows:
            gates.append(Gate(Kind.AND, tuple(at if bit else first + at for at, bit in enumerate(row))))
        gates.append(Gate(Kind.ZERO, ()))
        zero = first + len(gates) - 1
        for pair in groups:
            zeros, ones = ((group + 2 * first).tolist() for group in pair)
            gates += [Gate(Kind.OR, (zero, *ones)), Gate(Kind.NOR, (zero, *zeros, *ones))]
        values, open_rows = (tuple(range(zero + at, first + len(gates), 2)) for at in (1, 2))
        return replace(self, circuit=Circuit(self.inputs, self.outputs, values, tuple(gates), open_rows))

    def checked(self, network: Network | None) -> Network | None:
        """The network, with its verdict against the circuit where there is one."""
        if network is None or self.circuit is None:
            return network
        return network.annotated(
            ascending=self.circuit.ascending,
            initial=self.initial,
            check=check_compiled(self.circuit, network),
        )


def table_features(input_count: int) -> Floats:
    if input_count > MAX_LEARNED_INPUTS:
        raise LimitError(
            f"the table has 2^{input_count} rows; the limit for learning is 2^{MAX_LEARNED_INPUTS}",
            hint="learn from a CSV file of chosen rows",
        )
    return numbered_rows(np.arange(1 << input_count), input_count).astype(float)


def from_circuit(circuit: Circuit) -> Dataset:
    features = table_features(len(circuit.inputs))
    return Dataset(circuit.inputs, circuit.outputs, features, circuit.truth_table().values, circuit=circuit)


def from_arrays(features: ArrayLike, labels: ArrayLike) -> Dataset:
    """Features of shape (rows, inputs), and a label for each row: 0 and 1, or -1 and +1."""
    try:
        x, y = np.asarray(features, float, order="C"), np.asarray(labels, float)
    except (TypeError, ValueError):
        raise NandnetError("features and labels must be arrays of numbers") from None
    if x.ndim != 2 or y.shape != x.shape[:1]:
        raise NandnetError(
            f"features have shape (rows, inputs) and labels (rows,), not {x.shape} and {y.shape}"
        )
    if not np.isfinite(x).all():
        row, column = np.argwhere(~np.isfinite(x))[0]
        raise NandnetError(f"features[{row}, {column}] must be a finite number, not {x[row, column]}")
    low = -1 if (y == -1).any() else 0
    if (others := y[(y != low) & (y != 1)]).size:
        raise NandnetError(f"labels are 0 and 1, or -1 and +1, and {others[0]:g} is a class besides those")
    targets = (y == 1).astype(np.uint8)[:, None]
    return Dataset(default_names(x.shape[1]), ("y",), x, targets, (str(low), "1")).with_circuit()


def default_names(input_count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, input_count + 1))
