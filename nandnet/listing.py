"""Circuits and networks as lines of text, fully bracketed, for people to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from nandnet.circuit import Circuit, Gate, Kind
from nandnet.exact import format_number, format_sum
from nandnet.network import Network
from nandnet.perceptrons import signal_names
from nandnet.text import quote_name

INFIX = {Kind.AND: " & ", Kind.OR: " | ", Kind.XOR: " ^ "}
LONGEST_INLINE = 200  # characters; a longer subexpression gets a line of its own


def port_lines(inputs: Sequence[str], outputs: Sequence[str]) -> Iterator[str]:
    for keyword, names in (("inputs", inputs), ("outputs", outputs)):
        if names:
            yield f"{keyword} {', '.join(map(quote_name, names))}"


def circuit_lines(circuit: Circuit) -> Iterator[str]:
    """The ports, then one line for each named signal, with unnamed gates written inside their readers."""
    yield from port_lines(circuit.inputs, circuit.outputs)
    names = [quote_name(name) for name in signal_names(circuit)]
    readers = Counter(operand for gate in circuit.gates for operand in gate.operands)
    readers.update(signal for signal in circuit.dont_cares if signal is not None)
    is_output = set(circuit.output_signals)
    texts = names[: len(circuit.inputs)]  # what stands for each signal where it is read
    for signal, gate in enumerate(circuit.gates, len(circuit.inputs)):
        text, needs_brackets = _expression(gate, [texts[operand] for operand in gate.operands])
        is_tiny = not gate.operands or (gate.kind is Kind.NOT and text[1:] == names[gate.operands[0]])
        fits_inline = is_tiny or (readers[signal] == 1 and len(text) <= LONGEST_INLINE)
        fits_inline &= not circuit.is_nand_only  # a line for each NAND, as for each neuron that it becomes
        if gate.name is None and signal not in is_output and fits_inline:
            texts.append(f"({text})" if needs_brackets else text)
        else:
            texts.append(names[signal])
            yield f"{names[signal]} = {text}"
    yield from _output_aliases(circuit.outputs, [texts[signal] for signal in circuit.output_signals])
    for output, dont_care in zip(circuit.outputs, circuit.dont_cares, strict=False):
        if dont_care is not None:
            yield f"# {quote_name(output)} may be anything where {texts[dont_care]} is 1"


def _expression(gate: Gate, operands: list[str]) -> tuple[str, bool]:
    """The gate's text, and whether it needs brackets inside another expression."""
    if gate.kind in INFIX and len(operands) > 1:
        return INFIX[gate.kind].join(operands), True
    if gate.kind is Kind.MUX:
        return "{} ? {} : {}".format(*operands), True
    if gate.kind is Kind.NOT:
        return "~" + operands[0], False
    if gate.kind is Kind.WIRE:
        return operands[0], False
    if gate.perceptron is not None:
        terms = list(zip(gate.perceptron.weights, operands, strict=True))
        return f"step({format_sum(terms, gate.perceptron.bias)})", False
    return (f"{gate.kind.value}({', '.join(operands)})" if operands else gate.kind.value), False


def network_lines(network: Network, thresholds: bool = False) -> Iterator[str]:
    """The ports, then each neuron: with its bias, or with the threshold that is the bias's negative."""
    yield from port_lines(network.inputs, network.outputs)
    names = [quote_name(name) for name in network.names]
    for name, neuron in zip(names[len(network.inputs) :], network.neurons, strict=True):
        terms = [(weight, names[source]) for source, weight in neuron.edges]
        if thresholds:
            yield f"{name} = step({format_sum(terms)} > {format_number(-neuron.bias)})"
        else:
            yield f"{name} = step({format_sum(terms, neuron.bias)})"
    yield from _output_aliases(network.outputs, [names[signal] for signal in network.output_signals])


def _output_aliases(outputs: Sequence[str], sources: Sequence[str]) -> Iterator[str]:
    for output, source in dict(zip(map(quote_name, outputs), sources, strict=True)).items():
        if output != source:
            yield f"{output} = {source}"
