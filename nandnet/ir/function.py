"""What circuits, NAND graphs and networks have in common: ports, and a value for every row.

The convenience methods here look their features up by name, so that no value imports what is built on it.
"""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.features import feature
from nandnet.base.files import StrPath
from nandnet.base.text import list_names
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.rows import evaluate_rows
from nandnet.bits.evaluation.sequences import run_sequences
from nandnet.ir.ports import Bus, as_bits, as_numbers, whole_buses

if TYPE_CHECKING:
    from nandnet.ir.circuit import Circuit
    from nandnet.reports.table import TruthTable

# The block instances that hold a gate, outermost first. Empty at the top level.
BlockPath = tuple[str, ...]


@dataclasses.dataclass(frozen=True, repr=False)
class BooleanFunction:
    """Ordered ports around numbered signals.

    Signals 0 to len(inputs) - 1 are the inputs. Each later signal is a gate or a neuron, and reads
    only signals before it. Output k is called `outputs[k]` and reads `output_signals[k]`.
    `ascending` names the buses whose lowest index is the high bit, as in Verilog's `[0:3]`.

    The step of a machine has an `initial` value for each register. Its last inputs are then the registers,
    and its last outputs are their next values. The searches and the evaluator need not know.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    output_signals: tuple[int, ...]
    ascending: frozenset[str] = dataclasses.field(default=frozenset(), kw_only=True)
    initial: tuple[int, ...] = dataclasses.field(default=(), kw_only=True)

    def _settle(self, node_count: int, **fields: Any) -> None:
        """For `__post_init__`: store the fields in their checked form, then check the ports."""
        ports = {
            name: tuple(getattr(self, name)) for name in ("inputs", "outputs", "output_signals", "initial")
        }
        vars(self).update(fields | ports, ascending=frozenset(self.ascending))
        if not all(isinstance(name, str) for name in self.inputs + self.outputs):
            raise NandnetError("the name of every port must be text")
        refuse_repeats(self.inputs, "inputs")
        refuse_bad_registers(self.initial, min(len(self.inputs), len(self.outputs)))
        if len(self.outputs) != len(self.output_signals):
            raise NandnetError("there must be one output signal for each output")
        signals = earlier_signals(self.output_signals, len(self.inputs) + node_count, "an output")
        vars(self).update(output_signals=signals)
        refuse_repeats([name for name, _ in {*zip(self.outputs, signals, strict=True)}], "different outputs")

    def annotated(self, **fields: Any) -> Self:
        """A copy with other notes, buses, registers or verdict. Unlike `replace`, it checks no gate again."""
        copy = object.__new__(type(self))
        vars(copy).update(BooleanFunction.__getstate__(self) | fields)
        return copy

    @property
    def names(self) -> Sequence[str | None]:
        """The name of each signal, or None where it has none."""
        raise NotImplementedError

    @property
    def outer_inputs(self) -> tuple[str, ...]:
        """Without the registers."""
        return self.inputs[: len(self.inputs) - len(self.initial)]

    @property
    def outer_outputs(self) -> tuple[str, ...]:
        """Without the registers' next values."""
        return self.outputs[: len(self.outputs) - len(self.initial)]

    @property
    def state(self) -> dict[str, int]:
        """Each register's name and initial value."""
        return dict(zip(self.inputs[len(self.outer_inputs) :], self.initial, strict=True))

    @property
    def next_signals(self) -> tuple[int, ...]:
        """For each register, the signal that it takes."""
        return self.output_signals[len(self.outer_outputs) :]

    @cached_property
    def input_buses(self) -> dict[str, Bus]:
        return whole_buses(self.inputs, self.ascending)

    @cached_property
    def output_buses(self) -> dict[str, Bus]:
        return whole_buses(self.outputs, self.ascending)

    @property
    def sources(self) -> Sequence[Sequence[int]]:
        """The signals that each gate or neuron reads."""
        raise NotImplementedError

    @cached_property
    def levels(self) -> tuple[int, ...]:
        """For each signal, the most gates or neurons on any path that ends in it."""
        return tuple(longest_paths(len(self.inputs), self.sources))

    @property
    def depth(self) -> int:
        """The most gates or neurons on any path to an output."""
        return max((self.levels[signal] for signal in self.output_signals), default=0)

    def to_circuit(self) -> Circuit:
        raise NotImplementedError

    def __call__(self, row: Mapping[str, int] | None = None, /, **values: int) -> dict[str, int]:
        """The outputs for one row: `f(a=1, b=0)`, or `f({"a[3]": 1})` for other names.

        Given a number for a bus, as in `f(a=5, b=9)`, it gives each output bus as a number too.
        """
        bits = dict(zip(self.outputs, self.evaluator.program.run(self.row_bits(row, values)), strict=True))
        has_numbers = not self.input_buses.keys().isdisjoint([*(row or ()), *values])
        return as_numbers(bits, self.output_buses) if has_numbers else bits

    def evaluate(self, rows: ArrayLike) -> NDArray[np.uint8]:
        """The outputs for a 0/1 array of shape (rows, inputs), with shape (rows, outputs)."""
        return evaluate_rows(self.evaluator, rows)

    def evaluate_packed(self, words: ArrayLike, out: NDArray[np.uint64] | None = None) -> NDArray[np.uint64]:
        """The outputs for uint64 words of shape (inputs, n), with shape (outputs, n): 64 rows to a word.

        They go into `out` if it is given, which saves the time that fresh memory takes.
        """
        return self.evaluator.run(words, out)

    def run(self, rows: ArrayLike) -> NDArray[np.uint8]:
        """The outputs at each tick, for 0/1 rows of shape (ticks, inputs) or (batch, ticks, inputs)."""
        return run_sequences(self.evaluator, self.initial, rows)

    def truth_table(self) -> TruthTable:
        """Every row, with the first input as the high bit."""
        return cast("TruthTable", feature("truth_table")(self))

    def save(self, path: StrPath, **options: Any) -> None:
        """Write a file in the format that its extension names."""
        feature("save")(self, path, **options)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(feature("to_program")(self))

    def row_bits(self, row: Mapping[str, int] | None, more: Mapping[str, int]) -> list[int]:
        """One checked bit for each input, in order."""
        if not isinstance(row, Mapping | None):
            raise NandnetError("a row maps input names to 0 or 1", hint="use evaluate() for arrays")
        values = {**row, **more} if row else more
        if unknown := sorted(map(str, values.keys() - self.inputs - self.input_buses.keys())):
            known = [*self.input_buses, *self.inputs]
            hint = did_you_mean(unknown[0], known) or f"the inputs are {list_names(self.inputs)}"
            raise NandnetError(f"there is no input {unknown[0]}", hint=hint)
        bits = as_bits(values.items(), self.input_buses)
        if len(bits) < len(self.inputs):
            missing = (name for name in self.inputs if name not in bits)
            raise NandnetError(f"no value was given for {list_names(missing)}")
        return [bits[name] for name in self.inputs]

    def __getstate__(self) -> dict[str, Any]:
        """The fields alone: caches are large, and native code cannot travel."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __str__(self) -> str:
        return "\n".join(feature("source_lines")(self))

    def _repr_svg_(self) -> str | None:
        return cast("str | None", feature("notebook_svg")(self))


def longest_paths(input_count: int, sources: Iterable[Iterable[int]]) -> list[int]:
    """For each node, inputs first, the most nodes after the inputs on any path that ends in it."""
    levels = [0] * input_count
    for operands in sources:
        deepest = 0
        for operand in operands:
            if levels[operand] > deepest:
                deepest = levels[operand]
        levels.append(deepest + 1)
    return levels


def earlier_signals(signals: Iterable[Any], reader: int, who: str) -> tuple[int, ...]:
    """The signals as plain ints, each of which must come before the signal `reader`."""
    signals = tuple(signals)
    for signal in signals:
        if not isinstance(signal, int | np.integer) or not 0 <= signal < reader:
            hint = f"it may read the signals 0 to {reader - 1}: the inputs, then what stands before it"
            raise NandnetError(f"{who} cannot read signal {signal!r}", hint=hint)
    return tuple(map(int, signals))


def refuse_bad_registers(initial: Sequence[object], most: int) -> None:
    if len(initial) > most or any(bit not in (0, 1) for bit in initial):
        raise NandnetError("each register needs an input, an output, and an initial value of 0 or 1")


def refuse_repeats(names: Sequence[str], what: str) -> None:
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise NandnetError(f"two {what} are called {name}", hint="give them different names")
