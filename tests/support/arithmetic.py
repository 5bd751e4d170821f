"""Arithmetic circuits, and the same with nothing left of how they were written."""

import random

import nandnet
from nandnet.ir.circuit import Circuit


def disguised(circuit, seed=0):
    """As NANDs alone, with meaningless names and the ports in another order."""
    nands = nandnet.compile(circuit, optimize=0).to_circuit()
    generator, first = random.Random(seed), len(nands.inputs)
    moved = [*generator.sample(range(first), first), *range(first, len(nands.names))]
    gates = [
        gate._replace(operands=tuple(moved[operand] for operand in gate.operands), name=None, block=())
        for gate in nands.gates
    ]
    outputs = [moved[signal] for signal in generator.sample(nands.output_signals, len(nands.outputs))]
    inputs, names = (f"p{at}" for at in range(first)), (f"q{at}" for at in range(len(outputs)))
    return Circuit(tuple(inputs), tuple(names), tuple(outputs), tuple(gates))


def sha256_round(a, b, c, d, e, f, g, h, k, w, bits=32):
    mask = 2**bits - 1

    def mixed(x, *amounts):
        p, q, r = ((x >> amount % bits | x << bits - amount % bits) & mask for amount in amounts)
        return p ^ q ^ r

    first = h + mixed(e, 6, 11, 25) + (e & f ^ ~e & g) + k + w
    second = mixed(a, 2, 13, 22) + (a & b ^ a & c ^ b & c)
    state = (first + second) & mask, a, b, c, (d + first) & mask, e, f, g
    return {f"next_{name}": word for name, word in zip("abcdefgh", state, strict=True)}
