"""Counting what a window costs as its signals gain and lose readers.

A gate is paid for while either of its literals is used, and an inverter while the inverted one is.
"""

from __future__ import annotations

from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.state import GATE_COST, Window


@kernel
def is_unused_gate(w: Window, node: int) -> bool:
    return bool((node >= w.first_local_gate) & (w.uses[2 * node] + w.uses[2 * node + 1] == 0))


@kernel
def price(w: Window, literal: int) -> int:
    """About what one more use of a literal would cost."""
    inverter: int = w.inverter_cost * (literal & 1) * (w.uses[literal] == 0)
    gates: int = w.revival_cost[literal >> 1] * is_unused_gate(w, literal >> 1)
    return inverter + gates


@kernel
def _add_uses(w: Window, literal: int, count: int, queued: int) -> tuple[int, int]:
    """Returns the cost that comes or goes, and the new length of the queue of gates that do."""
    node = literal >> 1
    had_gate, had_literal = not is_unused_gate(w, node), w.uses[literal] > 0
    w.uses[literal] += count
    cost: int = w.inverter_cost * (literal & 1) * (had_literal != (w.uses[literal] > 0))
    toggled = int(had_gate == is_unused_gate(w, node))
    w.queue[queued] = node
    return cost + GATE_COST * toggled, queued + toggled


@kernel
def change_uses(w: Window, literal: int, plain: int, inverted: int) -> int:
    """Add uses of a literal and of its inverse, or remove them. Returns the exact cost or saving."""
    sign = 1 if plain + inverted > 0 else -1
    total, queued = _add_uses(w, literal, plain, 0)
    cost, queued = _add_uses(w, literal ^ 1, inverted, queued)
    total += cost
    done = 0
    while done < queued:
        gate = w.queue[done]
        done += 1
        for pin in (w.left[gate], w.right[gate]):
            cost, queued = _add_uses(w, pin, sign, queued)
            total += cost
    if sign < 0:
        for at in range(queued - 1, 0, -1):
            gate = w.queue[at]
            w.revival_cost[gate] = GATE_COST + price(w, w.left[gate]) + price(w, w.right[gate])
    w.work += 10 * queued
    return total
