"""A flip-flop with asynchronous inputs, as a register and gates."""

from __future__ import annotations

from collections.abc import Sequence

from nandnet.base.text import UniqueNames
from nandnet.ir.circuit import Kind
from nandnet.ir.module import Module, Net, Register


def add_flip_flop(
    module: Module, q: Net, register: Register, resets: Sequence[tuple[Net, Net]], names: UniqueNames
) -> None:
    """Each reset is a condition and a value, and the last one wins.

    It acts on `q` at once, and on the next state. So the register is then a net of its own, `q_stored`.
    """
    if not resets:
        module.add_register(q, register)
        return
    stem, bracket, index = str(q).partition("[")
    stored: Net = names.claim(f"{stem}_stored{bracket}{index}") if isinstance(q, str) else module.unnamed()
    shown, following = stored, register.next
    for condition, value in resets:
        shown = module.add_gate(Kind.MUX, (condition, value, shown), register.position)
        following = module.add_gate(Kind.MUX, (condition, value, following), register.position)
    module.add_gate(Kind.WIRE, (shown,), register.position, q)
    module.add_register(stored, register._replace(next=following))
