"""A network as a PyTorch module with one parameter for each edge and one for each bias."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor

from nandnet.base.errors import NandnetError
from nandnet.export.routing import routes
from nandnet.export.scaling import Scaled
from nandnet.ir.layers import Layers


def _step(z: Tensor) -> Tensor:
    return (z > 0).to(z.dtype)


def _two_relus(z: Tensor) -> Tensor:
    """For a whole number z, this is the step. It has a gradient at z = 1."""
    return torch.relu(z) - torch.relu(z - 1)


_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "step": _step,
    "relu": _two_relus,
    "sigmoid": torch.sigmoid,
}
_MODULES = {
    "relu": torch.nn.ReLU,
    "leaky_relu": torch.nn.LeakyReLU,
    "sigmoid": torch.nn.Sigmoid,
    "tanh": torch.nn.Tanh,
}


class NetworkModule(torch.nn.Module):
    """Maps (..., inputs) to (..., outputs), level by level.

    `bias[k]` belongs to the neuron `neurons[k]`, and `weight[k]` to the edge `edges[k]`, which is a
    (source, target) pair of names. A neuron computes `activation(gain * (w.x + b))`.
    """

    sources: Tensor
    targets: Tensor
    sent_rows: Tensor
    output_rows: Tensor

    def __init__(self, scaled: Scaled) -> None:
        super().__init__()
        network, signals = scaled.network, scaled.levels
        self.inputs, self.outputs = network.inputs, network.outputs
        self.output_sources = tuple(network.names[signal] for signal in network.output_signals)
        self.activation, self.gain = scaled.activation, scaled.gain
        levels = [[scaled.neuron(signal) for signal in level] for level in signals[1:]]
        neurons = [neuron for level in levels for neuron in level]
        self.neurons = tuple(neuron.name for neuron in neurons)
        self.edges = tuple((network.names[at], neuron.name) for neuron in neurons for at, _ in neuron.edges)
        self.weight = _parameter(weight for neuron in neurons for _, weight in neuron.edges)
        self.bias = _parameter(neuron.bias for neuron in neurons)

        reads = [[source for neuron in level for source, _ in neuron.edges] for level in levels]
        *senders, last = routes([*map(enumerate, signals)], [[], *reads, network.output_signals])
        self._level_sizes, self._edge_counts = [*map(len, levels)], [*map(len, reads)]
        self._sent_counts = [len(route.sent_rows) for route in senders]
        self._parcels = [(route.parcel_sizes, route.readers) for route in senders]
        indices = {
            "sources": [senders[k].arrivals[at] for k, read in enumerate(reads, 1) for at in read],
            "targets": [row for level in levels for row, neuron in enumerate(level) for _ in neuron.edges],
            "sent_rows": [row for route in senders for row in route.sent_rows],
            "output_rows": [last.arrivals[signal] for signal in network.output_signals],
        }
        for name, values in indices.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.int64), persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        if rows.shape[-1:] != (len(self.inputs),):
            raise NandnetError(f"rows must have shape (..., {len(self.inputs)}), not {tuple(rows.shape)}")
        # Inside, a signal is a row and an example is a column, so that gathering copies whole runs.
        values = rows.unsqueeze(0).flatten(0, -2).to(self.weight.dtype).T.contiguous()
        inboxes = {stage: [values[:0]] for stage in range(1, len(self._parcels) + 1)}
        sent_rows = self.sent_rows.split_with_sizes(self._sent_counts)

        def send(stage: int, results: Tensor) -> None:
            sizes, readers = self._parcels[stage]
            parcels = results.index_select(0, sent_rows[stage]).split_with_sizes(sizes)
            for reader, parcel in zip(readers, parcels, strict=True):
                inboxes[reader].append(parcel)

        send(0, values)
        levels = zip(
            self.sources.split_with_sizes(self._edge_counts),
            self.targets.split_with_sizes(self._edge_counts),
            (self.gain * self.weight)[:, None].split_with_sizes(self._edge_counts),
            (self.gain * self.bias)[:, None].split_with_sizes(self._level_sizes),
            strict=True,
        )
        for stage, (sources, targets, weight, bias) in enumerate(levels, 1):
            terms = torch.cat(inboxes.pop(stage)).index_select(0, sources) * weight
            z = bias.expand(-1, values.shape[1]).index_add(0, targets, terms)
            send(stage, _ACTIVATIONS[self.activation](z))
        outputs = torch.cat(inboxes.pop(len(self._parcels))).index_select(0, self.output_rows)
        return outputs.T.contiguous().reshape(*rows.shape[:-1], len(self.outputs))

    def extra_repr(self) -> str:
        sizes = {name: len(getattr(self, name)) for name in ("inputs", "outputs", "neurons", "edges")}
        settings = sizes | {"activation": self.activation, "gain": self.gain}
        return ", ".join(f"{name}={value}" for name, value in settings.items())


class MachineModule(torch.nn.Module):
    """Maps (..., ticks, inputs) to (..., ticks, outputs), starting from the state `initial`.

    `step` is the recurrent cell: from the inputs and the state, to the outputs and the next state.
    """

    initial: Tensor

    def __init__(self, scaled: Scaled) -> None:
        super().__init__()
        network = scaled.network
        self.inputs, self.outputs = network.outer_inputs, network.outer_outputs
        self.step = NetworkModule(scaled)
        self.register_buffer("initial", torch.tensor(network.initial, dtype=torch.float32))

    def forward(self, rows: Tensor) -> Tensor:
        if rows.dim() < 2 or rows.shape[-1] != len(self.inputs):
            raise NandnetError(
                f"rows must have shape (..., ticks, {len(self.inputs)}), not {tuple(rows.shape)}"
            )
        state = self.initial.expand(*rows.shape[:-2], -1)
        ticks = [state.new_empty(*rows.shape[:-2], 0, len(self.outputs))]
        for row in rows.to(state.dtype).unbind(-2):
            outputs, state = self.step(torch.cat([row, state], -1)).tensor_split([len(self.outputs)], -1)
            ticks.append(outputs.unsqueeze(-2))
        return torch.cat(ticks, -2)


def torch_module(scaled: Scaled) -> NetworkModule | MachineModule:
    return MachineModule(scaled) if scaled.network.initial else NetworkModule(scaled)


def sequential(layers: Layers) -> torch.nn.Sequential:
    if "step" in layers.activations:
        raise NandnetError("torch.nn has no step activation", hint='use net.layers("sigmoid").to_torch()')
    if not isinstance(layers[0].weights, np.ndarray):
        raise NandnetError("these layers are too large to be dense", hint="net.to_torch() has only the edges")
    module = torch.nn.Sequential()
    for (weights, bias), activation in zip(layers, layers.activations, strict=True):
        linear = torch.nn.Linear(weights.shape[1], len(weights), device="meta")  # it draws no random numbers
        linear.weight, linear.bias = (
            torch.nn.Parameter(torch.tensor(each).float()) for each in (weights, bias)
        )
        module.extend([linear, _MODULES[activation]()])
    vars(module)["nandnet_ports"] = layers.inputs, layers.outputs
    return module


def _parameter(values: Iterable[object]) -> torch.nn.Parameter:
    return torch.nn.Parameter(torch.tensor(list(values), dtype=torch.float32))
