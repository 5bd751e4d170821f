"""Circuits of up to three inputs, from a table of the smallest circuit for every pair of functions.

A function of three inputs is an 8-bit truth table, and a circuit is just the set of functions that its
gates compute: `wiring` finds the connections again. So the union of two circuits is a circuit.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations, product, zip_longest
from pathlib import Path

from nandnet.ir.nand import NandGraph
from nandnet.passes.nand_builder import NandBuilder
from nandnet.synthesis.specification import Specification

INPUTS = (0xAA, 0xCC, 0xF0)
ONE = 0xFF
TABLE_FILE = Path(__file__).with_name("small_circuits.txt")
RENAMINGS = tuple(permutations(INPUTS))
CHEAPEST_TRIED = 6  # of the functions that an output with don't-cares may take, beyond two outputs
ATTEMPT_BUDGET = 100  # beyond two outputs, this many divided by the outputs is the number of attempts

Gates = frozenset[int]
Choices = Sequence[int]  # the functions that one output may take


def smallest_circuit(specification: Specification, lowered: NandGraph) -> NandGraph:
    """For one or two outputs the table has the answer. For more, the answers for pairs are extended."""
    used = specification.used_inputs
    words = dict(zip(used, INPUTS, strict=False))
    tables = specification.program.run([words.get(at, 0) for at in range(len(lowered.inputs))], ONE)
    goals = zip(tables[::2], tables[1::2], strict=True)
    choices = [[f for f in range(ONE + 1) if not (f ^ table) & care] for table, care in goals]
    wanted = [each for each in dict.fromkeys(map(tuple, choices)) if set(each).isdisjoint(INPUTS)]
    if len(wanted) <= 2:
        gates = _best_for_pair(wanted[0], wanted[-1]) if wanted else Gates()
    else:
        pairs = combinations(map(_cheapest, wanted[: ATTEMPT_BUDGET // 8]), 2)
        starts = sorted((_best_for_pair(a, b) for a, b in pairs), key=len)
        tried = starts[-1 - ATTEMPT_BUDGET // len(wanted) :]
        gates = min((_improved(start, wanted) for start in tried), key=_rank)
    builder = NandBuilder(lowered.inputs)
    signals = add_gates(builder, gates, used)
    outputs = [next(signals[f] for f in signals if f in each) for each in choices]
    return builder.finish(lowered.outputs, outputs)


def add_gates(builder: NandBuilder, gates: Gates, inputs: Sequence[int]) -> dict[int, int]:
    """Returns the signal of each function. An input that is not given is 0."""
    signals = dict(zip_longest(INPUTS, inputs, fillvalue=builder.zero))
    for function, (a, b, _) in wiring(gates).items():
        signals[function] = builder.one if function == ONE else builder.nand(signals[a], signals[b])
    return signals


def wiring(gates: Gates) -> dict[int, tuple[int, int, int]]:
    """Two operands and the least level for each function that can be built from the inputs and the others."""
    wired = {ONE: (0, 0, 1)} if ONE in gates else {}
    known, level, done = list(INPUTS), 1, 0
    while done < len(known):
        for at in range(done, done := len(known)):
            a = known[at]
            for b in known[: at + 1]:
                if (function := a & b ^ ONE) in gates and function not in wired:
                    wired[function] = (a, b, level)
        known[len(INPUTS) :] = wired
        level += 1
    return wired


@cache
def renamed(function: int, inputs: tuple[int, ...]) -> int:
    """The function with these tables in place of its inputs."""
    a, b, c = inputs
    rows = ((a >> row & 1) | (b >> row & 1) << 1 | (c >> row & 1) << 2 for row in range(8))
    return sum((function >> source & 1) << row for row, source in enumerate(rows))


def table_key(f: int, g: int) -> tuple[bytes, tuple[int, ...]]:
    """The table holds one pair for all six orders of the inputs. Returns it, and the renaming to it."""
    return min((bytes(sorted((renamed(f, inputs), renamed(g, inputs)))), inputs) for inputs in RENAMINGS)


@cache
def _table() -> dict[str, str]:
    words = TABLE_FILE.read_text(encoding="ascii").partition("\n\n")[2].split()
    return dict(zip(words[::2], words[1::2], strict=True))


@cache
def tabled_circuit(f: int, g: int) -> Gates:
    """The smallest known circuit that computes both functions."""
    key, there = table_key(f, g)
    back = tuple(INPUTS[there.index(table)] for table in INPUTS)
    return Gates(renamed(function, back) for function in bytes.fromhex(_table().get(key.hex(), "")))


def _rank(gates: Gates) -> tuple[int, int]:
    """Size, and then depth."""
    return len(gates), max((level for _, _, level in wiring(gates).values()), default=0)


def _cheapest(choices: Choices) -> Choices:
    return sorted(choices, key=lambda f: len(tabled_circuit(f, f)))[:CHEAPEST_TRIED]


def _best_for_pair(first: Choices, second: Choices) -> Gates:
    pairs = zip(first, first, strict=True) if first == second else product(first, second)
    circuits = [tabled_circuit(f, g) for f, g in pairs]
    fewest = min(map(len, circuits))  # depth is slow to find, so most are ruled out by size
    return min((gates for gates in circuits if len(gates) == fewest), key=_rank)


def _improved(start: Gates, wanted: Sequence[Choices]) -> Gates:
    """Extend a circuit to every output. Then take each output out in turn, and put it back if that pays."""
    best = _pruned(_extended(start, wanted), wanted)
    for left_out in wanted[: ATTEMPT_BUDGET // len(wanted)]:
        others = [each for each in wanted if each is not left_out]
        best = min(_pruned(_extended(_pruned(best, others), wanted), wanted), best, key=len)
    return best


def _extended(gates: Gates, wanted: Sequence[Choices]) -> Gates:
    """Add the output that needs the fewest new gates, until all are there."""
    while missing := [each for each in wanted if gates.isdisjoint(each)]:
        gates |= _fewest_additions(gates, missing)
    return gates


def _fewest_additions(gates: Gates, missing: Sequence[Choices]) -> Gates:
    targets = {f for each in missing for f in each}
    present = {*INPUTS, *gates}
    near = {a & b ^ ONE for a in present for b in present} - present
    if near & targets:
        return Gates([min(near & targets)])
    options = [
        Gates((a, b, a & b ^ ONE)) - present
        for a in sorted(near)
        for b in sorted(near | present)
        if a & b ^ ONE in targets
    ]
    if not options:
        options = [
            tabled_circuit(f, g) - gates for each in missing for f in _cheapest(each) for g in sorted(present)
        ]
    return min(options, key=len)


def _pruned(gates: Gates, wanted: Sequence[Choices]) -> Gates:
    """Drop each gate without which every output can still be built."""
    for function in reversed(wiring(gates)):
        rest = gates - {function}
        if function in gates and not any(map(rest.isdisjoint, wanted)):
            rest = Gates(wiring(rest))
            if not any(map(rest.isdisjoint, wanted)):
                gates = rest
    return gates
