"""An evaluator too simple to be wrong. It shares no code with the product's."""

from itertools import product

from nandnet import Network

GATES = {
    "AND": all,
    "NAND": lambda bits: not all(bits),
    "OR": any,
    "NOR": lambda bits: not any(bits),
    "XOR": lambda bits: sum(bits) % 2,
    "XNOR": lambda bits: 1 - sum(bits) % 2,
    "NOT": lambda bits: not bits[0],
    "WIRE": lambda bits: bits[0],
    "ZERO": lambda bits: 0,
    "ONE": lambda bits: 1,
    "MUX": lambda bits: bits[1] if bits[0] else bits[2],
}


def signal_values(function, row):
    values = [int(bit) for bit in row]
    if isinstance(function, Network):
        for neuron in function.neurons:
            values.append(int(neuron.bias + sum(weight * values[at] for at, weight in neuron.edges) > 0))
        return values
    for gate in function.to_circuit().gates:
        bits = [values[operand] for operand in gate.operands]
        if gate.kind.name == "STEP":
            weights, bias = gate.perceptron
            values.append(int(bias + sum(w * bit for w, bit in zip(weights, bits, strict=True)) > 0))
        else:
            values.append(int(GATES[gate.kind.name](bits)))
    return values


def outputs(function, row):
    values = signal_values(function, row)
    return [values[signal] for signal in function.output_signals]


def all_rows(input_count):
    return [list(row) for row in product((0, 1), repeat=input_count)]


def table(function):
    return [outputs(function, row) for row in all_rows(len(function.inputs))]


def columns(function):
    """Each output's column as text, such as "0110", with "-" for a don't-care."""
    rows = [signal_values(function, row) for row in all_rows(len(function.inputs))]
    dont_cares = getattr(function, "dont_cares", ()) or [None] * len(function.outputs)
    return {
        name: "".join("-" if free is not None and row[free] else str(row[signal]) for row in rows)
        for name, signal, free in zip(function.outputs, function.output_signals, dont_cares, strict=True)
    }


def tick(machine, state, row):
    """The outputs and the next state."""
    values = outputs(machine.step, [*row, *state])
    return values[: len(machine.outputs)], tuple(values[len(machine.outputs) :])


def run(machine, rows):
    state, results = tuple(machine.state.values()), []
    for row in rows:
        result, state = tick(machine, state, row)
        results.append(result)
    return results
