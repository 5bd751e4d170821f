"""Saved networks: the JSON format that `Network.save` writes."""

from __future__ import annotations

import json
import re
from collections import Counter
from fractions import Fraction
from typing import Any

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.exact import Number, parse_number
from nandnet.base.limits import TOO_MANY_DIGITS, fits_one_neuron
from nandnet.base.source import Position, Source
from nandnet.base.text import UniqueNames
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.ir.model import Model
from nandnet.ir.network import Network, Neuron
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import CUT_SHORT, REPLACEMENT, refuse_undecodable

FORMAT = "nandnet"
VERSIONS = (1, 2)  # without state, and with it
WHOLE = "the network"
LISTS = ("inputs", "neurons", "outputs", "state", "ascending")
ACTIVATION_KEYS = {"activation", "activations"}


def read(source: Source, options: ReadOptions) -> Network | Model:
    document = _parse(source)
    if isinstance(document, dict) and "format" not in document and _holds_weights(document):
        from nandnet.readers.weights.named import read_named

        return read_named(document, options)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        hint = f'a saved network has "format": "{FORMAT}"'
        raise NandnetError("this JSON is not a saved network", source.at(0), hint)
    return _NetworkReader(source).network(document, options["max_gates"])


def _holds_weights(document: dict[str, Any]) -> bool:
    return any(re.search("^(w|layers$|kernel|coef)|weight", key.lower()) for key in document)


def _parse(source: Source) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries = dict(pairs)
        if len(entries) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            hint = "keep one, or add the two weights up"
            raise NandnetError(f'"{key}" stands twice in one object', hint=hint)
        return entries

    try:
        return json.loads(
            source.text,
            parse_int=lambda text: int(text) if len(text) < 20 else parse_number(text),
            parse_float=parse_number,
            parse_constant=parse_number,
            object_pairs_hook=without_repeats,
        )
    except json.JSONDecodeError as error:
        refuse_undecodable(source, source.text[error.pos : error.pos + 1], error.pos)
        hint = None if source.text.rstrip().endswith("}") else CUT_SHORT
        raise NandnetError(f"this is not valid JSON: {error.msg}", source.at(error.pos), hint) from None
    except RecursionError:
        raise NandnetError("this JSON is nested too deeply to be a saved network", source.at(0)) from None


class _NetworkReader:
    """Checks a parsed document. JSON keeps no positions, so errors point at a name's first mention."""

    KINDS = {int: "a whole number", list: "a list", dict: "an object", str: "text"}  # noqa: RUF012

    def __init__(self, source: Source) -> None:
        self._source = source
        self._is_damaged = REPLACEMENT in source.text
        self._signals: dict[str, int] = {}

    def network(self, document: dict[str, Any], max_gates: int) -> Network:
        version = self._version(document)
        lists: dict[str, Any] = {"ascending": []} | document | ({"state": []} if version == 1 else {})
        inputs, entries, outputs, state, ascending = (self.field(lists, key, list, WHOLE) for key in LISTS)
        if any(isinstance(each, dict) and ACTIVATION_KEYS & each.keys() for each in (document, *entries)):
            hint = "its neurons are steps: remove the key, or give the weights as W1, b1, W2, b2"
            raise NandnetError('a saved network has no "activation"', self.find("activation"), hint)
        refuse_past_gate_limit(len(entries), max_gates, self._source.at(0))
        registers = [self.field(entry, "name", str, "a register") for entry in state]
        for name in inputs + registers:
            self._define(name)
        neurons = tuple([self._neuron(entry, number) for number, entry in enumerate(entries, 1)])
        names = [self.checked_name(self.field(entry, "name", str, "an output")) for entry in outputs]
        signals = [self._signal(self.field(x, "source", str, "an output"), "an output") for x in outputs]
        signal_of = dict(zip(names, signals, strict=True))
        for name, signal in zip(names, signals, strict=True):
            if signal_of[name] != signal:
                raise NandnetError(f"two different outputs are called {name}", self.find("outputs"))
        fresh, initial = UniqueNames(names), []
        for name, entry in zip(registers, state, strict=True):
            names.append(fresh.claim(f"next_{name}"))
            signals.append(self._signal(self.field(entry, "next", str, name), name))
            initial.append(self.field(entry, "initial", int, name))
            if initial[-1] not in (0, 1):
                raise NandnetError(f"{name} must start as 0 or 1", self.find(name))
        network = Network((*inputs, *registers), (*names,), (*signals,), neurons, initial=tuple(initial))
        return network.annotated(ascending=frozenset(map(self.checked_name, ascending)))

    def _version(self, document: dict[str, Any]) -> int:
        version: int = self.field(document, "version", int, WHOLE)
        if version not in VERSIONS:
            hint = "this release reads versions 1 and 2; a later one may read it"
            raise NandnetError(f"the network has format version {version}", self.find("version"), hint)
        if version == 1 and document.get("state"):
            raise NandnetError("a network with state has format version 2", self.find("version"))
        return version

    def _neuron(self, entry: Any, number: int) -> Neuron:
        name = self.field(entry, "name", str, f"neuron {number}")
        weights = self.field(entry, "weights", dict, name)
        edges = [(self._signal(read, name), self._number(w, name, "weight")) for read, w in weights.items()]
        bias = self._number(entry.get("bias"), name, "bias")
        if not fits_one_neuron([bias, *weights.values()]):
            raise LimitError(TOO_MANY_DIGITS, self.find(name), "round them")
        block = entry.get("block", ())
        if block != () and not (isinstance(block, list) and all(isinstance(part, str) for part in block)):
            raise NandnetError(f'the "block" of {name} must be a list of names', self.find(name))
        self._define(name)
        return Neuron(name, bias, tuple(edges), tuple(map(self.checked_name, block)))

    def field(self, entry: Any, key: str, kind: type, owner: str) -> Any:
        if not isinstance(entry, dict) or type(entry.get(key)) is not kind:
            raise NandnetError(f'{owner} needs "{key}", which is {self.KINDS[kind]}', self.find(owner))
        return entry[key]

    def _number(self, value: Any, neuron: str, role: str) -> Number:
        if type(value) is int or type(value) is Fraction:
            return value
        raise NandnetError(f"{neuron} needs a number as its {role}", self.find(neuron))

    def checked_name(self, name: Any) -> str:
        if not isinstance(name, str):
            raise NandnetError("every name must be text", self._source.at(0))
        if self._is_damaged and REPLACEMENT in name:
            raise NandnetError("this name is not UTF-8 text", self.find(name), "save the file as UTF-8")
        return name

    def _define(self, name: Any) -> None:
        if self.checked_name(name) in self._signals:
            hint = "names are unique across inputs and neurons"
            raise NandnetError(f"{name} is defined twice", self.find(name), hint)
        self._signals[name] = len(self._signals)

    def _signal(self, name: str, reader: str) -> int:
        if name not in self._signals:
            hint = "list each neuron after those that it reads; a network has no loops"
            message = f"{reader} reads {name}, which is not an input or an earlier neuron"
            raise NandnetError(message, self.find(name), hint)
        return self._signals[name]

    def find(self, name: str) -> Position:
        return self._source.at(max(0, self._source.text.find(json.dumps(name, ensure_ascii=False))))
