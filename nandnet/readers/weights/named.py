"""A model from arrays under names such as W1 and b1, as in `.npz`, JSON and typed text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from nandnet.base.errors import NandnetError
from nandnet.base.text import list_names
from nandnet.bits.tables import row_range
from nandnet.ir.model import Model
from nandnet.readers.options import ReadOptions
from nandnet.readers.weights.layers import Pair, as_array, misfit, model_of, stacked, transposed

MAX_COMPARED_INPUTS = 12

# Such as W1, bias_hidden and fc1.weight: a word for the role, and a label for the layer.
_ROLE = r"(?P<role>weights?|kernel|coefs?|w|bias(?:es)?|intercepts?|b)"
_NAMES = (rf"{_ROLE}_?(?P<label>\d{{0,9}}|(?<=_)\w+|h|o|hidden|out(?:put)?)", rf"(?P<label>.+)[._]{_ROLE}")
_ACTIVATION_KEYS = ("activations", "activation", "hidden_activation")
_OTHER_KEYS = r"inputs|outputs|initial|gain|names_\d+"  # our own files have the last two


class AmbiguousWeights(NandnetError):
    """The file may stand for more than one function."""


def read_named(entries: Mapping[str, Any], options: ReadOptions) -> Model:
    entries = _flattened(entries)
    pairs = _pairs(entries)
    stated = [entries[key] for key in _ACTIVATION_KEYS if key in entries]
    if len(stated) > 1:
        raise NandnetError("the activation is given twice")
    activation = stated[0] if stated else options["hidden_activation"]
    is_ours = "names_0" in entries
    orientations = {"out-in": pairs, "in-out": transposed(pairs)}
    fitting = [each for each in orientations.values() if not misfit(each)]
    if not fitting:
        raise NandnetError(misfit(orientations[options["orientation"] or "out-in"]) or "")
    if activation is None and len(pairs) > 1:
        hint = "name it with --hidden-activation: step, sign, relu, leaky_relu, sigmoid or tanh"
        raise NandnetError("the weights do not say which activation the hidden layers have", hint=hint)
    if len(fitting) > 1 and (is_ours or options["orientation"]):
        fitting = [orientations["out-in" if is_ours else options["orientation"] or ""]]
    ports = entries.get("inputs"), entries.get("outputs"), as_array(entries.get("initial", []))
    model, *others = [model_of(stacked(each, activation, *ports), options) for each in fitting]
    if others and not _agree(model, others[0]):
        message = "the shapes do not say whether a neuron's weights are a row or a column, and the two differ"
        hint = "add --orientation out-in for rows, as in W @ x, or in-out for columns, as in x @ W"
        raise AmbiguousWeights(message, hint=hint)
    return model


def _agree(model: Model, other: Model) -> bool:
    if model == other or len(model.inputs) > MAX_COMPARED_INPUTS:
        return model == other
    rows = row_range(0, 1 << len(model.inputs), len(model.inputs))
    ours, unsure = model.matrices.fired(rows, model.output_signals)
    theirs, also_unsure = other.matrices.fired(rows, other.output_signals)
    return bool((ours == theirs).all() and not (unsure | also_unsure).any())


def _pairs(entries: Mapping[str, Any]) -> list[Pair]:
    """Layers go by their numbers where each has its own, and otherwise as they are written."""
    layers: dict[str, dict[str, Any]] = {}
    for name, value in entries.items():
        if name in _ACTIVATION_KEYS or re.fullmatch(_OTHER_KEYS, name):
            continue
        match = next(filter(None, (re.fullmatch(form, name.lower()) for form in _NAMES)), None)
        if match is None:
            hint = "name the layers' weights and biases W1, b1, W2, b2 and so on"
            raise NandnetError(f"{name[:40]} is neither weights nor a bias", hint=hint)
        role = "bias" if match["role"][0] in "bi" else "weights"
        if role in layers.setdefault(match["label"], {}):
            raise NandnetError(f"{name[:40]} repeats the {role} of a layer")
        try:
            layers[match["label"]][role] = name, as_array(value)
        except NandnetError as error:
            raise NandnetError(f"in {name[:40]}, {error.message}") from None
    if lone := [name for layer in layers.values() if len(layer) < 2 for name, _ in layer.values()]:
        hint = "give W1 and b1, W2 and b2 and so on, with zeros for a layer that has no bias"
        message = f"each layer needs weights and a bias, and these lack theirs: {list_names(lone)}"
        raise NandnetError(message, hint=hint)
    labels = [*layers]
    if len({re.sub(r"\d{1,9}", "0", label) for label in labels}) == 1:
        labels.sort(key=lambda label: [*map(int, re.findall(r"\d{1,9}", label))])
    elif re.match("o|last|final", labels[0] if labels else ""):
        raise NandnetError("list the layers in order, from the inputs to the outputs")
    return [(layers[label]["weights"][1], layers[label]["bias"][1]) for label in labels]


def _flattened(entries: Mapping[str, Any]) -> dict[str, Any]:
    """With a numbered name for each array of a list of layers, or of lists of weights and of biases."""
    flat = dict(entries)
    match flat:
        case {"weights": [[[*_], *_], *_] as weights, "biases": [*biases]} if "layers" not in flat:
            del flat["weights"], flat["biases"]
            layers = [[*pair] for pair in zip_longest(weights, biases)]
        case {"layers": [*layers]}:
            del flat["layers"]
        case _:
            return flat
    activations = []
    for number, layer in enumerate(layers, 1):
        match layer:
            case [weights, bias]:
                parts: dict[Any, Any] = {"weights": weights, "bias": bias}
            case {**parts}:
                activations.append(parts.pop("activation", None))
            case _:
                raise NandnetError(f'layer {number} needs "weights" and "bias"')
        flat |= {f"layers.{number}.{key}": each for key, each in parts.items()}
    if any(activations):
        flat["activations"] = activations if activations[-1] else activations[:-1]
    return flat
