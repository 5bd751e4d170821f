"""How long it takes to locate and repair one seeded fault, once the difference is known."""

from __future__ import annotations

import random
import time
from dataclasses import replace
from statistics import median

import nandnet
from benchmarks.common import circuit_file, print_header, print_row, print_target
from nandnet.bits.effort import Effort
from nandnet.ir.circuit import Circuit, Kind
from nandnet.proof.comparison import compare
from nandnet.proof.diagnosis import diagnose
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_ports

FAULTS = 20


def with_fault(circuit: Circuit, rng: random.Random) -> tuple[Circuit, int]:
    """Another kind of gate, or a pin on another signal."""
    gates = list(circuit.gates)
    at = rng.choice([at for at, gate in enumerate(gates) if len(gate.operands) > 1])
    signal = len(circuit.inputs) + at
    if rng.random() < 0.5:
        gates[at] = gates[at]._replace(kind=rng.choice([Kind.AND, Kind.OR, Kind.NAND, Kind.NOR, Kind.XOR]))
    else:
        gates[at] = gates[at]._replace(operands=(rng.randrange(signal), *gates[at].operands[1:]))
    return replace(circuit, gates=tuple(gates)), signal


def measure(name: str, reference: Circuit) -> list[float]:
    rng, seconds, repaired, complete = random.Random(1), [], 0, 0
    while len(seconds) < FAULTS:
        faulty, signal = with_fault(reference, rng)
        miter = Miter(reference, faulty, pair_ports(reference, faulty))
        if verdict := compare(miter, Effort()):
            continue
        start = time.process_time()
        diagnosis = diagnose(miter, verdict, Effort()).diagnosis
        seconds.append(time.process_time() - start)
        repaired += any(signal in each.signals and each.repair for each in diagnosis.suspects)
        complete += diagnosis.is_complete
    print_row(name, reference.gate_count, repaired, complete, 1000 * median(seconds), 1000 * max(seconds))
    return seconds


if __name__ == "__main__":
    print_header("circuit", "gates", f"true sites repaired, of {FAULTS}", "complete", "median CPU ms", "most")
    classroom = measure("full_adder", nandnet.load("full_adder"))
    measure("adder4", nandnet.load("adder4"))
    for name in ("c432", "c499", "c880"):
        seconds = measure(name, nandnet.load(circuit_file(name)))
    print_target(
        "a full adder takes at most 5 ms, as a median", 1000 * median(classroom), median(classroom) <= 0.005
    )
    print_target("a fault in c880 takes at most 2 s", max(seconds), max(seconds) <= 2)
