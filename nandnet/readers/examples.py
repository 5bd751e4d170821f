"""The built-in circuits: the files in `circuits/`, and families that write their source for any size."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

from nandnet.base.errors import LimitError, NandnetError, did_you_mean
from nandnet.base.limits import MAX_GATES
from nandnet.base.source import Source
from nandnet.bits.tables import row_bits

EXAMPLE_HINT = "`nandnet examples` lists the built-ins"
_SIZED = re.compile(r"(\w+):(-?\w*)")

_ADDER_BLOCKS = """\
def half_adder(x, y) -> (s, c) {
    s = x ^ y
    c = x & y
}

def full_adder(x, y, cin) -> (s, cout) {
    t = x ^ y
    s = t ^ cin
    cout = (x & y) | (t & cin)
}
"""

# For each length from 2, the other stages that feed back, so that every state but 0 comes round.
_FEEDBACK = (
    "1 2 3 3 5 6 7,6,1 5 7 9 11,10,4 12,11,8 13,12,2 14 15,13,4 14 11 18,17,14 17 19 21 "
    "18 23,22,17 22 25,24,20 26,25,22 25 27 29,28,7 28 31,30,10"
)
_TAPS = {n: [*map(int, taps.split(","))] for n, taps in enumerate(_FEEDBACK.split(), 2)}


def _bus(name: str, width: int) -> str:
    return ", ".join(f"{name}[{bit}]" for bit in reversed(range(width)))


def _adder(n: int) -> Iterator[str]:
    yield f"inputs {_bus('a', n)}, {_bus('b', n)}\noutputs {_bus('sum', n + 1)}\n\n{_ADDER_BLOCKS}"
    carries = [*(f"c[{bit}]" for bit in range(1, n)), f"sum[{n}]"]
    yield f"sum[0], {carries[0]} = half_adder(a[0], b[0])"
    for bit in range(1, n):
        yield f"sum[{bit}], {carries[bit]} = full_adder(a[{bit}], b[{bit}], {carries[bit - 1]})"


def _multiplier(n: int) -> Iterator[str]:
    yield f"inputs {_bus('a', n)}, {_bus('b', n)}\noutputs {_bus('product', 2 * n)}\n\n{_ADDER_BLOCKS}"
    total = [f"a[{bit}] & b[0]" for bit in range(n)]
    for row in range(1, n):
        yield f"product[{row - 1}] = {total.pop(0)}"
        sums: list[str] = []
        carry: list[str] = []
        for bit in range(n):
            terms = [f"a[{bit}] & b[{row}]", *total[bit : bit + 1], *carry]
            sums.append(f"s{row}[{bit}]")
            carry = [f"c{row}[{bit}]"]
            block = "full_adder" if len(terms) == 3 else "half_adder"
            yield f"{sums[-1]}, {carry[0]} = {block}({', '.join(terms)})"
        total = sums + carry
    for bit, signal in enumerate([*total, "0"][: n + 1], n - 1):
        yield f"product[{bit}] = {signal}"


def _comparator(n: int) -> Iterator[str]:
    yield f"inputs {_bus('a', n)}, {_bus('b', n)}\noutputs less, equal, greater\n"
    yield "lt[0] = ~a[0] & b[0]\neq[0] = ~(a[0] ^ b[0])"
    for bit in range(1, n):
        yield f"same[{bit}] = ~(a[{bit}] ^ b[{bit}])"
        yield f"lt[{bit}] = (~a[{bit}] & b[{bit}]) | (same[{bit}] & lt[{bit - 1}])"
        yield f"eq[{bit}] = same[{bit}] & eq[{bit - 1}]"
    yield f"less = lt[{n - 1}]\nequal = eq[{n - 1}]\ngreater = ~(less | equal)"


def _parity(n: int) -> Iterator[str]:
    yield f"inputs {_bus('x', n)}\noutputs odd\n\nodd = xor({_bus('x', n)})"


def _mux(n: int) -> Iterator[str]:
    select_bits = (n - 1).bit_length()
    yield f"inputs {_bus('s', select_bits)}, {_bus('d', n)}\noutputs y\n"
    choices = [f"d[{index}]" for index in range(n)]
    for bit in range(select_bits):
        pairs = list(zip(choices[::2], [*choices[1::2], "0"], strict=False))
        choices = [f"m{bit}[{index}]" for index in range(len(pairs))] if len(pairs) > 1 else ["y"]
        for name, (low, high) in zip(choices, pairs, strict=True):
            yield f"{name} = s[{bit}] ? {high} : {low}"


def _decoder(n: int) -> Iterator[str]:
    yield f"inputs {_bus('x', n)}\noutputs {_bus('y', 2**n)}\n"
    for value in range(2**n):
        literals = (f"{'' if bit else '~'}x[{n - at}]" for at, bit in enumerate(row_bits(value, n), 1))
        yield f"y[{value}] = {' & '.join(literals)}"


def _counter(n: int) -> Iterator[str]:
    yield f"inputs enable\noutputs {_bus('q', n)}\n"
    carries = ["enable", *(f"c[{bit}]" for bit in range(1, n))]
    for bit in range(1, n):
        yield f"c[{bit}] = {carries[bit - 1]} & q[{bit - 1}]"
    for bit in reversed(range(n)):
        yield f"next q[{bit}] = q[{bit}] ^ {carries[bit]}"


def _lfsr(n: int) -> Iterator[str]:
    if n not in _TAPS:
        raise LimitError(f"lfsr has at most {max(_TAPS)} bits")
    yield f"outputs {_bus('q', n)}\n\ninitial q[0] = 1"
    for bit in reversed(range(1, n)):
        yield f"next q[{bit}] = q[{bit - 1}]"
    yield f"next q[0] = {' ^ '.join(f'q[{tap - 1}]' for tap in (n, *_TAPS[n]))}"


class Family(NamedTuple):
    summary: str
    lines: Callable[[int], Iterator[str]]
    gate_count: Callable[[int], int]  # near enough to refuse a size before writing its source
    smallest: int = 1


FAMILIES = {
    "adder": Family("Adds two N-bit numbers: sum = a + b.", _adder, lambda n: 5 * n),
    "comparator": Family("Compares two N-bit numbers.", _comparator, lambda n: 7 * n),
    "counter": Family("Counts the ticks on which enable is 1, in N bits.", _counter, lambda n: 3 * n),
    "decoder": Family("Sets one of 2^N outputs: y[x] = 1.", _decoder, lambda n: n << min(n, 64)),
    "lfsr": Family("A shift register of N bits that visits every state but 0.", _lfsr, lambda n: n, 2),
    "multiplier": Family("Multiplies two N-bit numbers: product = a * b.", _multiplier, lambda n: 6 * n * n),
    "mux": Family("Chooses one of N data inputs: y = d[s].", _mux, lambda n: 2 * n, smallest=2),
    "parity": Family("Says whether an odd number of N inputs are 1.", _parity, lambda n: n),
}


@cache
def _files() -> dict[str, str]:
    folder = resources.files("nandnet.circuits")
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".logic")), key=lambda f: f.name)
    return {file.name.removesuffix(".logic"): file.read_text(encoding="utf-8") for file in files}


def example_summaries() -> dict[str, str]:
    """Every built-in's name, and the first line of its opening comment."""
    files = {name: text.partition("\n")[0].removeprefix("# ") for name, text in _files().items()}
    return files | {f"{name}:N": family.summary for name, family in FAMILIES.items()}


def example_names() -> list[str]:
    return list(example_summaries())


def is_example(text: str) -> bool:
    """Whether the text names a built-in, or can only be an attempt to."""
    return text in _files() or text in FAMILIES or bool(_SIZED.fullmatch(text))


def example_source(name: str, max_gates: int = MAX_GATES) -> Source:
    if name in _files():
        return Source.from_text(_files()[name], name)
    family_name, _, digits = name.partition(":")
    family = FAMILIES.get(family_name)
    if family is None:
        hint = did_you_mean(name, example_names()) or EXAMPLE_HINT
        raise NandnetError(f"there is no built-in called {name}", hint=hint)
    if not re.fullmatch(r"[0-9]{1,30}", digits) or int(digits) < family.smallest:
        hint = f"for example, {family_name}:4"
        raise NandnetError(f"{family_name} needs a size of {family.smallest} or more", hint=hint)
    if family.gate_count(int(digits)) > max_gates:
        raise LimitError(f"{name} has more than {max_gates:,} gates", hint="--max-gates raises the limit")
    lines = [f"# {family.summary} Here N is {digits}.", *family.lines(int(digits))]
    return Source.from_text("\n".join(lines) + "\n", name)
