"""What the parts without state compute."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from nandnet.ir.circuit import WIDE_KINDS, Kind
from nandnet.ir.module import Net
from nandnet.ir.words import Bits
from nandnet.readers.columns import decision_diagram
from nandnet.readers.logisim.cell import Cell

GATES = {
    **{f"{kind.name} Gate": kind for kind in WIDE_KINDS},
    "Odd Parity": Kind.XOR,
    "Even Parity": Kind.XNOR,
    "NOT Gate": Kind.NOT,
    "Buffer": Kind.WIRE,
}
OPERATIONS = ("Adder", "Subtractor", "Multiplier", "Divider")


def constant(cell: Cell) -> None:
    width = cell.ports["output"].width
    value = {"Power": -1, "Ground": 0}.get(cell.part.name, cell.part.pattern("value", 1, width))
    cell.drive("output", cell.words.constant(value, width))


def extender(cell: Cell) -> None:
    word, width = cell.read("input"), cell.ports["output"].width
    how = cell.part.choice("type", ("zero", "one", "sign", "input"), "sign" if cell.part.evolution else None)
    fills = {"zero": cell.words.zero, "one": cell.words.one, "sign": word[-1]}
    fill = fills[how] if how in fills else cell.read("extension")[0]
    cell.drive("output", [*word, *[fill] * width][:width])


def gate(cell: Cell) -> None:
    part, kind, width = cell.part, GATES[cell.part.name], cell.ports["output"].width
    part.choice("out", ("01",))  # the others float for one of the two values
    inputs = []
    for number, port in enumerate(cell.numbered("input")):
        if cell.wiring.is_touched(part, port) or not part.document.ignores_open_inputs:
            word = cell.read(port)
            is_negated = part.flag(f"negate{number}")
            inputs.append([cell.gate(Kind.NOT, [bit]) for bit in word] if is_negated else word)
    if not inputs:
        return cell.fail("has no wire at any input")
    is_one_hot = part.name in ("XOR Gate", "XNOR Gate") and part.choice("xor", ("1", "odd")) == "1"
    targets = cell.bit_names(width) if part.label else [None] * width
    outputs = []
    for target, bits in zip(targets, zip(*inputs, strict=True), strict=True):
        if is_one_hot and len(bits) > 2:
            last = Kind.AND if kind is Kind.XOR else Kind.NAND
            outputs.append(cell.gate(last, _some_and_not_two(cell, bits), target))
        else:
            outputs.append(cell.gate(kind, bits, target))
    cell.drive("output", outputs)


def _some_and_not_two(cell: Cell, bits: Bits) -> list[Net]:
    """Logisim's wide XOR is 1 where exactly one input is, which is where both of these are."""
    some, pairs = bits[0], []
    for bit in bits[1:]:
        pairs.append(cell.gate(Kind.AND, [some, bit]))
        some = cell.gate(Kind.OR, [some, bit])
    return [some, cell.gate(Kind.NOR, pairs)]


def plexer(cell: Cell) -> None:
    part, words = cell.part, cell.words
    select, enable = cell.read("select"), cell.control("enable", 1)
    if part.choice("disabled", ("Z", "0"), "0" if part.evolution else "Z") == "Z" and enable != words.one:
        return cell.fail("floats while it is disabled", "set its Disabled Output to Zero")
    if part.flag("tristate"):
        return cell.fail("floats at the outputs that are not selected", "set its Three-state to No")
    if part.name == "Multiplexer":
        chosen = words.pick(select, [cell.read(port) for port in cell.numbered("input")])
        return cell.drive("output", [words.and_(enable, bit) for bit in chosen])
    word = cell.read("input") if part.name == "Demultiplexer" else [words.one]
    for port, line in zip(cell.numbered("output"), words.decode(select, enable), strict=True):
        cell.drive(port, [words.and_(line, bit) for bit in word])


def bit_selector(cell: Cell) -> None:
    select, group = cell.read("select"), cell.ports["output"].width
    word = cell.words.resize(cell.read("input"), group << len(select))
    groups = [word[at : at + group] for at in range(0, len(word), group)]
    cell.drive("output", cell.words.pick(select, groups))


def arithmetic(cell: Cell) -> None:
    part, words, width = cell.part, cell.words, cell.ports["output"].width
    carry_width = cell.ports["carry in"].width
    carry = words.constant(0, carry_width) if all(cell.open_bits("carry in")) else cell.read("carry in")
    a, b = cell.read("input a"), cell.read("input b")
    match part.name:
        case "Adder":
            result = words.sum([a, b, carry], width + 1)
        case "Subtractor":
            difference, borrow = words.subtract(a, b, carry[0])
            result = [*difference, borrow]
        case "Multiplier":
            is_java_int = width == 32 and not part.evolution
            if is_java_int or part.choice("mode", ("unsigned", "twosComplement")) != "unsigned":
                a, b, carry = (words.resize(word, 2 * width, signed=True) for word in (a, b, carry))
            result = words.multiply(a, b, 2 * width, [carry])
        case _:
            part.choice("mode", ("unsigned",))
            if width >= 32:
                return cell.fail("is too wide: from 32 bits on, Logisim may divide with a sign")
            divisor = [words.or_(b[0], words.gate(Kind.NOR, *b)), *b[1:]]  # Logisim takes 0 for 1
            quotient, remainder = words.divide([*a, *carry], divisor)
            result = quotient[:width] + remainder
    cell.drive("output", result[:width])
    cell.drive("carry out", result[width:])


def negator(cell: Cell) -> None:
    word = cell.read("input")
    cell.drive("output", cell.words.sum([cell.words.invert(word)], len(word), 1))


def comparator(cell: Cell) -> None:
    a, b = cell.read("input a"), cell.read("input b")
    is_signed = cell.part.choice("mode", ("twosComplement", "unsigned")) == "twosComplement"
    cell.drive("greater", [cell.words.less(b, a, is_signed)])
    cell.drive("equal", [cell.words.equal(a, b)])
    cell.drive("less", [cell.words.less(a, b, is_signed)])


def shifter(cell: Cell) -> None:
    how = cell.part.choice("shift", ("ll", "lr", "ar", "rl", "rr"))  # logical, arithmetic or rotating
    order = -1 if how.endswith("l") else 1  # to go left, go right in a mirror
    word, distance = cell.read("input")[::order], cell.read("distance")
    if how.startswith("r"):
        word = cell.words.rotate_right(word, distance)
    else:
        word = cell.words.shift_right(word, distance, word[-1] if how == "ar" else None)
    cell.drive("output", word[::order])


def rom(cell: Cell) -> None:
    if cell.control("enable", 1) != cell.words.one:
        return cell.fail("floats while it is not selected", "leave its sel open, or tie it to 1")
    address: list[Any] = cell.read("address")[::-1]
    values = np.zeros(1 << len(address), np.uint64)
    filled = 0
    for run in cell.part.attributes.get("contents", "").partition("\n")[2].split():
        match = re.fullmatch(r"(?:([0-9]{1,9})\*)?([0-9a-fA-F]{1,16})", run)  # 3*f is f, three times
        if not match or (end := filled + int(match[1] or 1)) > len(values):
            flaw = "do not fit" if match else "are not hexadecimal"
            raise cell.part.error(f"has contents that {flaw}: {run[:20]}")
        values[filled:end], filled = int(match[2], 16), end
    columns = np.array([values >> bit & 1 for bit in range(cell.ports["output"].width)], bool)
    word = decision_diagram(cell.module, address, columns, cell.part.position, cell.words.max_gates)
    cell.drive("output", word)
