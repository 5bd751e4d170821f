"""Numbers with a base, such as `4'b10x1` and `'hff`."""

from __future__ import annotations

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.limits import MAX_NUMBER_DIGITS
from nandnet.base.source import Position
from nandnet.readers.verilog.constructs import NeedsYosys

INTEGER_WIDTH = 32
BITS_PER_DIGIT = {"b": 1, "o": 3, "h": 4}


def width_and_bits(text: str, position: Position) -> tuple[int, str]:
    """The high bit comes first, and there may be fewer bits than the width."""
    size, _, rest = text.partition("'")
    if not rest or rest[0] == "s":
        raise NeedsYosys("a signed number", position)
    base, digits = rest[0], rest[1:].replace("?", "z")
    if len(size) > 10 or (base == "d" and len(digits) > MAX_NUMBER_DIGITS):
        raise LimitError("this number is too long", position)
    try:
        if base == "d":
            bits = digits if digits in ("x", "z") else f"{int(digits):b}"
        else:
            per_digit = BITS_PER_DIGIT[base]
            bits = "".join(
                x * per_digit if x in "xz" else f"{int(x, 2**per_digit):0{per_digit}b}" for x in digits
            )
    except ValueError:
        raise NandnetError(f"{text[:40]} has a digit that its base lacks", position) from None
    width = int(size) if size else max(INTEGER_WIDTH, len(bits.lstrip("0")))
    if not width or not bits:
        raise NandnetError(f"{text[:40]} has no bits", position)
    return width, bits[-width:]
