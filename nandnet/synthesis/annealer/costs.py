"""Counting what a window costs as its signals gain and lose fanouts.

A gate is paid for while either of its literals is used, and an inverter while the inverted one is. The
gates that come and go with a node are its maximum fanout-free cone (MFFC). `&` and `* int(...)` stand for
`and` and `if` in the hottest kernels, since a branch that cannot be predicted costs more than the work.
"""

from __future__ import annotations

from nandnet.bits.program import is_negated, literal_of, node_of
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.state import Window

GATE_COST = 16  # costs are whole numbers, and an inverter may be given a fraction of this


@kernel
def is_unused_gate(w: Window, node: int) -> bool:
    return (node >= w.first_local_gate) & (w.uses[literal_of(node)] + w.uses[literal_of(node, True)] == 0)


@kernel
def _literal_cost(w: Window, literal: int) -> int:
    """What a literal adds to the cost of its node. With two pins to a gate, only an inverter adds any."""
    rebate = (GATE_COST - w.inner_cost) * int(node_of(literal) >= w.first_local_gate)
    return max(0, w.inverter_cost - rebate) if is_negated(literal) else rebate


@kernel
def price(w: Window, literal: int) -> int:
    """About what one more use of a literal would cost."""
    own = _literal_cost(w, literal) * int(w.uses[literal] == 0)
    return own + w.revival_cost[node_of(literal)] * int(is_unused_gate(w, node_of(literal)))


@kernel
def _add_uses(w: Window, literal: int, count: int, queued: int) -> tuple[int, int]:
    """Returns the cost that comes or goes, and the new length of the queue of gates that do."""
    node = node_of(literal)
    had_gate, had_literal = not is_unused_gate(w, node), w.uses[literal] > 0
    w.uses[literal] += count
    cost = _literal_cost(w, literal) * int(had_literal != (w.uses[literal] > 0))
    toggled = int(had_gate == is_unused_gate(w, node))
    w.queue[queued] = node
    return cost + w.inner_cost * toggled, queued + toggled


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
        for fanin in (w.left[gate], w.right[gate]):
            cost, queued = _add_uses(w, fanin, sign, queued)
            total += cost
    if sign < 0:
        for at in range(queued - 1, 0, -1):
            gate = w.queue[at]
            w.revival_cost[gate] = w.inner_cost + price(w, w.left[gate]) + price(w, w.right[gate])
    w.work += 10 * queued
    return total
