"""A machine's first ticks as one circuit without state: a copy of its step for each tick."""

from __future__ import annotations

from nandnet.base.errors import LimitError, NandnetError
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.ports import INDEXED


def unrolled(step: Circuit, ticks: int, max_gates: int) -> Circuit:
    """The ports are those of tick 0, then those of tick 1, and so on."""
    if not step.initial:
        raise NandnetError("this circuit has no registers, so there is nothing to unroll")
    if not isinstance(ticks, int) or ticks < 1:
        raise NandnetError(f"--unroll is a number of ticks from 1 up, not {ticks!r}")
    if ticks * (len(step.names) + len(step.outputs)) > max_gates:
        message = f"{ticks:,} ticks would pass the limit of {max_gates:,} gates and ports"
        raise LimitError(message, hint="unroll fewer, or export the machine itself as ONNX or to PyTorch")
    width, shown = len(step.outer_inputs), len(step.outer_outputs)
    first = ticks * width
    gates = [Gate(Kind.ONE if value else Kind.ZERO, ()) for value in step.initial]
    state = [*range(first, first + len(gates))]
    outputs: list[int] = []
    dont_cares: list[int | None] = []
    for tick in range(ticks):
        signals = [*range(tick * width, (tick + 1) * width), *state]  # for each of the step's
        for gate in step.gates:
            operands = tuple([signals[at] for at in gate.operands])
            signals.append(first + len(gates))
            gates.append(gate._replace(operands=operands, name=gate.name and _at_tick(gate.name, tick)))
        outputs += [signals[at] for at in step.output_signals[:shown]]
        dont_cares += [None if at is None else signals[at] for at in step.dont_cares[:shown]]
        state = [signals[at] for at in step.next_signals]

    def at_each_tick(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple([_at_tick(name, tick) for tick in range(ticks) for name in names])

    ports = at_each_tick(step.outer_inputs), at_each_tick(step.outer_outputs), tuple(outputs)
    ascending = frozenset(at_each_tick(tuple(step.ascending)))
    return Circuit(*ports, tuple(gates), tuple(dont_cares), title=step.title, ascending=ascending)


def _at_tick(name: str, tick: int) -> str:
    """`x_t0` is a name in Python and in every format, and `a_t0[3]` is still a bit of a bus."""
    bit = INDEXED.fullmatch(name)
    return f"{bit[1]}_t{tick}[{bit[2]}]" if bit else f"{name}_t{tick}"
