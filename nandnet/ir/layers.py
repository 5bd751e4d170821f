"""A strict multilayer perceptron, in which each layer reads only the one before."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from nandnet.activations import ACTIVATIONS, Floats
from nandnet.base.errors import NandnetError, import_extra
from nandnet.base.features import feature
from nandnet.base.files import StrPath, extension_of, write_file

if TYPE_CHECKING:
    from torch.nn import Sequential


class Layer(NamedTuple):
    """Computes `activation(x @ weights.T + bias)`, for x of shape (rows, in)."""

    weights: Floats  # shape (out, in), as in PyTorch
    bias: Floats  # shape (out,)


@dataclass(frozen=True, eq=False, repr=False)
class Layers(Sequence[Layer]):
    """(weights, bias) pairs. Layer k has the activation `activations[k]`, and its units are `names[k]`.

    The units of the last layer are the outputs, in order. `gain` is already in the weights and biases.
    """

    pairs: tuple[Layer, ...]
    activations: tuple[str, ...]
    inputs: tuple[str, ...]
    names: tuple[tuple[str, ...], ...]
    gain: float = 1.0
    initial: tuple[int, ...] = ()  # in a machine's step, the last inputs and outputs are its registers

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.names[-1]

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, index: Any) -> Any:
        return self.pairs[index]

    def __call__(self, rows: ArrayLike) -> Floats:
        """The last layer's values, with shape (rows, outputs), for any numbers of shape (rows, inputs)."""
        values: Floats = np.asarray(rows, self.pairs[0].weights.dtype)
        if values.ndim != 2 or values.shape[1] != len(self.inputs):
            raise NandnetError(f"rows must have shape (n, {len(self.inputs)}), not {values.shape}")
        for (weights, bias), activation in zip(self.pairs, self.activations, strict=True):
            values = ACTIVATIONS[activation](values @ weights.T + bias)
        return values

    def to_torch(self) -> Sequential:
        """An `nn.Sequential` of `Linear` layers, to train or to export. `verify` takes it back."""
        import_extra("torch", "torch", "to_torch()")
        return cast("Sequential", feature("sequential")(self))

    def save(self, path: StrPath) -> None:
        """Write the arrays as `.npz`."""
        extension_of(path, [".npz"], "layers")
        arrays: dict[str, Any] = {
            "inputs": np.array(self.inputs, str),
            "outputs": np.array(self.outputs, str),
            "activations": np.array(self.activations, str),
            "gain": np.array(self.gain),
        }
        for k, ((weights, bias), names) in enumerate(zip(self, self.names, strict=True)):
            if isinstance(weights, np.ndarray):
                arrays[f"weights_{k}"] = weights
            else:  # SciPy's compressed sparse rows
                for part in ("data", "indices", "indptr", "shape"):
                    arrays[f"{part}_{k}"] = getattr(weights, part)
            arrays |= {f"bias_{k}": bias, f"names_{k}": np.array(names, str)}
        if self.initial:
            arrays["initial"] = np.array(self.initial, np.float32)
        archive = io.BytesIO()
        np.savez_compressed(archive, **arrays)
        write_file(path, archive.getvalue())

    def __repr__(self) -> str:
        widths = " -> ".join(str(len(names)) for names in (self.inputs, *self.names))
        return f"<Layers: {widths}, {' and '.join(dict.fromkeys(self.activations))}>"
