"""Circuits and networks as lines of text, fully bracketed. The lines read back as `.logic` source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from nandnet.base.exact import format_number, format_sum
from nandnet.base.text import quote_name
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.function import BooleanFunction
from nandnet.ir.network import Network
from nandnet.passes.perceptrons import signal_names

INFIX = {Kind.AND: " & ", Kind.OR: " | ", Kind.XOR: " ^ "}
LONGEST_INLINE = 200  # characters; a longer subexpression gets a line of its own


def source_lines(function: BooleanFunction) -> Iterator[str]:
    return network_lines(function) if isinstance(function, Network) else circuit_lines(function.to_circuit())


def circuit_lines(circuit: Circuit) -> Iterator[str]:
    """The ports, then one line for each named signal, with unnamed gates written inside their readers."""
    names = _quoted_names(circuit)
    ports, aliases = _ports(circuit, names)
    yield from ports
    fanouts = Counter(operand for gate in circuit.gates for operand in gate.operands)
    fanouts.update(signal for signal in circuit.dont_cares if signal is not None)
    fanouts.update(circuit.next_signals)
    is_output = set(circuit.output_signals[: len(circuit.outer_outputs)])
    texts = names[: len(circuit.inputs)]  # what stands for each signal where it is read
    for signal, gate in enumerate(circuit.gates, len(circuit.inputs)):
        text, needs_brackets = _expression(gate, [texts[operand] for operand in gate.operands])
        is_tiny = not gate.operands or (gate.kind is Kind.NOT and text[1:] == names[gate.operands[0]])
        fits_inline = is_tiny or (fanouts[signal] == 1 and len(text) <= LONGEST_INLINE)
        # A line for each NAND or step, as for each neuron that it becomes.
        fits_inline &= not circuit.is_nand_only and gate.perceptron is None
        if gate.name is None and signal not in is_output and fits_inline:
            texts.append(f"({text})" if needs_brackets else text)
        else:
            texts.append(names[signal])
            yield f"{names[signal]} = {text}"
    yield from aliases
    yield from _state_lines(circuit, texts)
    targets = [
        *map(quote_name, circuit.outer_outputs),
        *(f"next {quote_name(name)}" for name in circuit.state),
    ]
    for target, dont_care in dict(zip(targets, circuit.dont_cares, strict=False)).items():
        if dont_care is not None:
            yield f"dontcare {target} = {_unbracketed(texts[dont_care])}"


def _state_lines(function: BooleanFunction, texts: Sequence[str]) -> Iterator[str]:
    for (name, initial), signal in zip(function.state.items(), function.next_signals, strict=True):
        yield f"next {quote_name(name)} = {_unbracketed(texts[signal])}"
        if initial:
            yield f"initial {quote_name(name)} = 1"


def _unbracketed(text: str) -> str:
    return text[1:-1] if text.startswith("(") else text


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
    names = [quote_name(name) for name in network.names]
    ports, aliases = _ports(network, names)
    yield from ports
    for name, neuron in zip(names[len(network.inputs) :], network.neurons, strict=True):
        terms = [(weight, names[source]) for source, weight in neuron.edges]
        if thresholds:
            yield f"{name} = step({format_sum(terms)} > {format_number(-neuron.bias)})"
        else:
            yield f"{name} = step({format_sum(terms, neuron.bias)})"
    yield from aliases
    yield from _state_lines(network, names)


def _quoted_names(circuit: Circuit) -> list[str]:
    """A name for every signal. A gate that has none takes that of an output which reads it."""
    first, names = len(circuit.inputs), signal_names(circuit)
    names[:first] = circuit.inputs
    taken = set(names)
    for output, signal in reversed(list(zip(circuit.outer_outputs, circuit.output_signals, strict=False))):
        if output not in taken and circuit.names[signal] is None:
            names[signal] = output
            taken.add(output)
    return list(map(quote_name, names))


def _ports(function: BooleanFunction, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The lines that declare the ports, and the lines that define outputs as other names of signals."""
    signal_of = {name: signal for signal, name in enumerate(names)}
    outputs, aliases = [], []
    for output, signal in zip(map(quote_name, function.outer_outputs), function.output_signals, strict=False):
        if output not in signal_of:
            signal_of[output] = signal
            aliases.append(f"{output} = {names[signal]}")
        outputs.append(output if signal_of[output] == signal else f"{output} = {names[signal]}")
    declared = (("inputs", names[: len(function.outer_inputs)]), ("outputs", outputs))
    return [f"{keyword} {', '.join(ports)}" for keyword, ports in declared if ports], aliases
