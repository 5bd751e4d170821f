"""A network with a hidden layer: trained by gradient descent, hardened, and checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nandnet.base.text import count, list_names
from nandnet.ir.layers import Layers
from nandnet.learning.data import Dataset
from nandnet.learning.descent import BATCH_ROWS, Descent, descend
from nandnet.learning.hardening import harden, with_steps
from nandnet.learning.options import LearnOptions, ends_in_steps, exact_rate, hidden_activation
from nandnet.learning.result import Learned, Row, a_few, describe_classes, epoch_table

if TYPE_CHECKING:
    from nandnet.drawing.plots.regions import Units

DEFAULT_STEPS = 5_000
MIN_DEFAULT_EPOCHS = 20


@dataclass(frozen=True, eq=False, repr=False)
class LearnedByDescent(Learned):
    descent: Descent
    options: LearnOptions

    def curves(self) -> dict[str, Sequence[int]]:
        return {"errors": [epoch.errors for epoch in self.descent.epochs]}

    def losses(self) -> Sequence[float]:
        return [epoch.loss for epoch in self.descent.epochs]

    def moments(self, output: int) -> tuple[str, dict[int, Units]]:
        from nandnet.drawing.plots.regions import units_of_layers, units_of_network

        snapshots = self.descent.snapshots
        moments = {when: units_of_layers(snapshots[when], output) for when in a_few(sorted(snapshots))}
        if self.network is not None:
            moments[max(moments)] = units_of_network(self.network, output)
        return "epoch", moments

    def course(self, trace: bool) -> Iterator[str]:
        epochs, data = self.descent.epochs, self.data
        hidden = count(len(self.layers.names[0]), f"hidden {self.layers.activations[0]} neuron")
        rate = float(exact_rate(self.options))
        yield f"Gradient descent (Adam) at rate {rate:g}, from seed {self.options['seed'] or 0}."
        yield f"{count(len(data.inputs), 'input')}, {hidden}, {count(len(data.outputs), 'sigmoid output')}."
        yield from describe_classes(data, "0", "1")
        yield ""
        width = 3 if any(epoch.gain > 1 for epoch in epochs) else 2
        rows = [[f"{loss:.4f}", str(errors), f"{gain:.3g}"][:width] for loss, errors, gain in epochs]
        yield from epoch_table(["loss", "errors", "gain"][:width], rows, trace)
        if restarts := self.descent.restarts:
            yield f"Stuck, and started afresh, after epoch {list_names(map(str, restarts))}."
        hardened = "" if self.network is None else ", then hardened to steps with whole weights"
        yield f"Trained for {count(len(epochs), 'epoch')}{hardened}."

    def worked_rows(self) -> Iterator[Row]:
        yield ["epoch", "loss", "errors", "gain"]
        for epoch, (loss, errors, gain) in enumerate(self.descent.epochs, 1):
            yield [epoch, round(float(loss), 4), errors, round(float(gain), 2)]

    def advice(self) -> Iterator[str]:
        if not len(self.data.wrong_rows(self.layers(self.data.features) > 0.5)):
            yield "The smooth network was right, but hardening broke it; --smooth keeps it."
        yield f"Try --hidden {2 * len(self.layers.names[0])}, another --seed, or more --epochs."

    def as_dict(self, trace: bool = False) -> dict[str, Any]:
        losses, errors, gains = zip(*self.descent.epochs, strict=True)
        settings = {
            "method": "gradient descent",
            "rate": exact_rate(self.options),
            "seed": self.options["seed"] or 0,
            "hidden": len(self.layers.names[0]),
            "activation": self.layers.activations[0],
            "restarts": self.descent.restarts,
            "hardened": self.network is not None,
        }
        return settings | super().as_dict() | {"loss": losses, "errors": errors, "gain": gains}


def learn_by_descent(data: Dataset, hidden: int, options: LearnOptions) -> LearnedByDescent:
    def survives_hardening(layers: Layers) -> bool:
        return not len(data.wrong_rows(with_steps(layers)(data.features)))

    hardens = data.is_binary and ends_in_steps(options)
    batches = -(-len(data.features) // BATCH_ROWS)
    descent = descend(
        data,
        hidden,
        hidden_activation(options),
        float(exact_rate(options)),
        options["epochs"] or max(DEFAULT_STEPS // batches, MIN_DEFAULT_EPOCHS),
        options["seed"] or 0,
        survives_hardening if hardens else None,
    )
    network = harden(descent.layers, data.features) if hardens else None
    return LearnedByDescent(data, descent.layers, data.checked(network), descent, options)
