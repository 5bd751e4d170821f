"""Seeded random circuits and networks."""

import random
from fractions import Fraction

from nandnet import Circuit, Machine, Network, Neuron
from nandnet.ir.circuit import Gate, Kind

WIDE_KINDS = [Kind.AND, Kind.NAND, Kind.OR, Kind.NOR, Kind.XOR, Kind.XNOR]
FIXED_WIDTHS = {Kind.NOT: 1, Kind.WIRE: 1, Kind.MUX: 3, Kind.ZERO: 0, Kind.ONE: 0}


def _ports(rng, input_count, signal_count, output_count):
    """Mostly late signals as outputs, but inputs and repeats too."""
    signals = [signal_count - 1, *(_earlier(rng, signal_count) for _ in range(output_count - 1))]
    inputs = tuple(f"x{k}" for k in range(input_count))
    return inputs, tuple(f"y{k}" for k in range(output_count)), tuple(signals)


def _earlier(rng, count):
    return max(rng.randrange(count), rng.randrange(count))


def random_circuit(seed, inputs=5, gates=20, outputs=3):
    rng = random.Random(seed)
    made = []
    for signal in range(inputs, inputs + gates):
        kind = rng.choice(WIDE_KINDS * 4 + [Kind.NOT, Kind.MUX] * 2 + list(FIXED_WIDTHS))
        width = FIXED_WIDTHS.get(kind, rng.choice([1, 2, 2, 2, 2, 2, 3, 4]))
        operands = tuple(rng.randrange(signal) for _ in range(width))
        made.append(Gate(kind, operands, f"g{signal}" if rng.random() < 0.5 else None))
    return Circuit(*_ports(rng, inputs, inputs + gates, outputs), tuple(made))


def random_network(seed, inputs=5, neurons=12, outputs=3, fanin=6):
    """Small, large and fractional weights, zeros, parallel edges, and sums that land exactly on 0."""
    rng = random.Random(seed)
    made = []
    for signal in range(inputs, inputs + neurons):
        largest, unit = rng.choice([(2, 1), (5, 1), (20, Fraction(1, 10)), (1000, 1), (10**20, 1)])
        edges = tuple(
            (rng.randrange(signal), rng.randint(-largest, largest) * unit)
            for _ in range(rng.randint(0, fanin))
        )
        bias = rng.randint(-1, 1) * unit - sum(weight for _, weight in edges if rng.random() < 0.5)
        made.append(Neuron(f"n{signal}", bias, edges))
    return Network(*_ports(rng, inputs, inputs + neurons, outputs), tuple(made))


def random_machine(seed, inputs=2, registers=3, gates=15, outputs=2):
    step = random_circuit(seed, inputs + registers, gates, outputs + registers)
    initial = tuple(random.Random(seed).choices((0, 1), k=registers))
    return Machine(step.annotated(initial=initial))
