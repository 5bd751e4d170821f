"""A circuit or network with state: one step of logic, and registers around it.

A *tick* works out the outputs from the present state and the inputs. Then every register takes its next
value. The clock is not an input.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.files import StrPath
from nandnet.base.text import count
from nandnet.bits.evaluation.sequences import run_packed
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network

Step = TypeVar("Step", Circuit, Network)

# Stands in a result type where a Machine may come instead, so that users without state need not narrow it.
OrMachine = Any

# What a machine shares with its step, since it means the same for both.
_SHARED = ("check", "depth", "edge_count", "gates", "layers", "neurons", "notes", "to_torch", "weights")


@dataclass(frozen=True, repr=False)
class Machine(Generic[Step]):
    """Passes and jobs take `looped`, which is the step with its last ports marked as the registers."""

    looped: Step

    @property
    def step(self) -> Step:
        """From the inputs and the state, to the outputs and the next state."""
        return self.looped.annotated(initial=())

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.looped.outer_inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.looped.outer_outputs

    @property
    def state(self) -> dict[str, int]:
        """Each register's name and initial value."""
        return self.looped.state

    def run(self, rows: ArrayLike) -> NDArray[np.uint8]:
        """The outputs at each tick, for 0/1 rows of shape (ticks, inputs) or (batch, ticks, inputs)."""
        return self.looped.run(rows)

    def run_packed(
        self, words: NDArray[np.uint64], out: NDArray[np.uint64] | None = None
    ) -> NDArray[np.uint64]:
        """The same for uint64 words of shape (ticks, inputs, n), with 64 sequences to a word."""
        return run_packed(self.looped.evaluator, self.looped.initial, words, out)

    def save(self, path: StrPath, **options: Any) -> None:
        self.looped.save(path, **options)

    def __getattr__(self, name: str) -> Any:
        if name not in _SHARED:
            raise AttributeError(
                f"a machine has no {name!r}: run() takes a row for each tick, and step is one tick"
            )
        return getattr(self.looped, name)

    def __str__(self) -> str:
        return str(self.looped)

    def __repr__(self) -> str:
        counts = zip((self.inputs, self.outputs, self.state), ("input", "output", "register"), strict=True)
        size = count(len(self.looped.sources), "neuron" if isinstance(self.looped, Network) else "gate")
        return f"<Machine: {', '.join(count(len(each), noun) for each, noun in counts)}, {size}>"

    def _repr_svg_(self) -> str | None:
        return self.looped._repr_svg_()


def for_users(function: Circuit | Network) -> Any:
    """A step with registers is shown to users as a Machine."""
    return Machine(cast(Any, function)) if function.initial else function
