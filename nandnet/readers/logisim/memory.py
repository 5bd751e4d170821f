"""Flip-flops, registers and counters."""

from __future__ import annotations

from collections.abc import Callable

from nandnet.ir.circuit import Kind
from nandnet.ir.module import Net, Register
from nandnet.ir.words import Bits
from nandnet.readers.flip_flops import add_flip_flop
from nandnet.readers.logisim.cell import Cell


def _store(cell: Cell, following: Callable[[Cell, Bits], Bits]) -> Bits | None:
    """Add the registers and drive the output, unless the part has no edge of a clock to tick on."""
    words, position = cell.words, cell.part.position
    trigger = cell.part.choice("trigger", ("rising", "falling", "high", "low"))
    if trigger in ("high", "low"):
        cell.fail(f"is a latch: its trigger is the {trigger} level", "set its Trigger to an edge")
        return None
    if all(cell.open_bits("clock")):
        cell.fail("has nothing that drives its clock")
        return None
    [clock] = cell.read("clock") if trigger == "rising" else words.invert(cell.read("clock"))
    resets = [(cell.control("preset", 0), words.one), (cell.control("clear", 0), words.zero)]
    resets = [(condition, value) for condition, value in resets if condition != words.zero]
    state = cell.bit_names(cell.ports["output"].width, "q")
    for name, net in zip(state, following(cell, state), strict=True):
        add_flip_flop(cell.module, name, Register(net, 0, position, clock), resets, cell.canvas.names)
    cell.canvas.stored |= dict.fromkeys(reversed(state), position)
    cell.drive("output", state)
    return state


def flip_flop(cell: Cell) -> None:
    if shown := _store(cell, _flipped):
        cell.drive("complement", cell.words.invert(shown))


def _flipped(cell: Cell, state: Bits) -> Bits:
    words, inputs = cell.words, [cell.read(port)[0] for port in cell.numbered("input")]
    first, last = inputs[0], inputs[-1]
    match cell.part.name[0]:
        case "D":
            new = first
        case "T":
            new = words.xor(first, state[0])
        case "J":
            new = words.mux(state[0], words.not_(last), first)
        case _:  # with S and R both 1, Logisim keeps the state
            new = words.mux(words.xor(first, last), first, state[0])
    return words.where(cell.control("enable", 1), [new], state)


def register(cell: Cell) -> None:
    _store(cell, lambda _, state: cell.words.where(cell.control("enable", 1), cell.read("input"), state))


def counter(cell: Cell) -> None:
    if shown := _store(cell, _counted):
        is_at_goal = cell.words.equal(shown, _goal(cell, _is_counting_up(cell)))
        cell.drive("carry", [cell.words.mux(cell.control("clear", 0), cell.words.zero, is_at_goal)])


def _is_counting_up(cell: Cell) -> Net:
    """Logisim 2.7 has no port for the direction: it counts down where load and enable are both 1."""
    if cell.part.evolution:
        return cell.control("up", 1)
    return cell.words.not_(cell.words.and_(cell.control("load", 0), cell.control("enable", 1)))


def _goal(cell: Cell, up: Net) -> Bits:
    """The maximum when counting up, and 0 when counting down."""
    width = cell.ports["output"].width
    most = cell.words.constant(cell.part.pattern("max", 0xFF, width), width)
    return [cell.words.and_(up, bit) for bit in most]


def _counted(cell: Cell, state: Bits) -> Bits:
    words, width = cell.words, len(state)
    load, enable, up = cell.control("load", 0), cell.control("enable", 1), _is_counting_up(cell)
    is_zero = all(cell.open_bits("input")) and not cell.part.evolution
    given, most = words.constant(0, width) if is_zero else cell.read("input"), _goal(cell, words.one)
    loaded = words.where(words.less(most, given), words.bitwise(Kind.AND, given, most), given)
    stepped = words.sum([state, [words.one, *[words.not_(up)] * (width - 1)]], width)
    at_goal = {"wrap": _goal(cell, words.not_(up)), "stay": state, "continue": stepped, "load": loaded}
    is_at_goal = words.equal(state, _goal(cell, up))
    counted = words.where(is_at_goal, at_goal[cell.part.choice("ongoal", at_goal)], stepped)
    if cell.part.evolution:
        return words.where(load, loaded, words.where(enable, counted, state))
    return words.where(enable, counted, words.where(load, loaded, state))
