"""GHDL's cells that compute a word from words, as gates. A word is a list of nets, low bit first."""

from __future__ import annotations

from nandnet.ir.circuit import Kind
from nandnet.ir.module import Net
from nandnet.ir.words import WordBuilder

Word = list[Net]


def operate(build: WordBuilder, kind: str, operands: list[Word], width: int) -> Word | None:
    """The result of a cell such as `$add`, or None for a kind that is not known."""
    name, a, b = kind[1:], operands[0], operands[-1]
    match name:
        case "and" | "or" | "xor" | "nand" | "nor" | "xnor" | "not":  # unfolded, as the author wrote them
            pins = zip(*operands, strict=True)
            return [build.module.add_gate(Kind(name), bits, build.position) for bits in pins]
        case "red_and" | "red_or" | "red_xor":
            return [build.gate(Kind(name.removeprefix("red_")), *a)]
        case "concat2" | "concat3" | "concat4" | "concatn":
            return [bit for word in reversed(operands) for bit in word]
        case "mux2" | "mux4":
            return build.pick(a, operands[1:])
        case "pmux":  # at most one bit of the selector is 1; the first word is for `others`
            result = operands[1]
            for is_chosen, word in zip(a, operands[2:], strict=True):
                result = build.where(is_chosen, word, result)
            return result
        case "eq" | "ne":
            return [build.equal(a, b) if name == "eq" else build.not_(build.equal(a, b))]
        case "add":
            return build.sum(operands, width)
        case "sub":
            return build.subtract(a, b)[0]
        case "neg" | "abs":
            return _negated_if(build, build.one if name == "neg" else a[-1], a)
        case "lsl":
            return build.shift_left(a, b)
        case "lsr" | "asr":
            return build.shift_right(a, b, a[-1] if name == "asr" else None)
        case "ror":
            return build.rotate_right(a, b)
        case "rol":
            return build.rotate_right(a[::-1], b)[::-1]
    return _on_numbers(build, name[1:], name[0] == "s", a, b, width) if name[0] in "us" else None


def _on_numbers(build: WordBuilder, name: str, signed: bool, a: Word, b: Word, width: int) -> Word | None:
    match name:
        case "trunc" | "extend":
            return build.resize(a, width, signed)
        case "lt" | "gt":
            return [build.less(a, b, signed) if name == "lt" else build.less(b, a, signed)]
        case "ge" | "le":
            return [build.not_(build.less(a, b, signed) if name == "ge" else build.less(b, a, signed))]
        case "min" | "max":
            return build.where(build.less(a, b, signed), *((a, b) if name == "min" else (b, a)))
        case "mul":
            return build.multiply(build.resize(a, width, signed), build.resize(b, width, signed), width)
        case "div" | "rem" | "mod":
            a, b = (build.resize(word, max(len(a), len(b), width) + 1, signed) for word in (a, b))
            return _divide(build, name, a, b)[:width]
    return None


def _divide(build: WordBuilder, name: str, a: Word, b: Word) -> Word:
    """On signed words. `rem` has the sign of a, and `mod` that of b."""
    quotient, remainder = build.divide(_negated_if(build, a[-1], a), _negated_if(build, b[-1], b))
    signs_differ = build.xor(a[-1], b[-1])
    if name == "div":
        return _negated_if(build, signs_differ, quotient)
    remainder = _negated_if(build, a[-1], remainder)
    wraps = build.and_(signs_differ, build.or_(*remainder)) if name == "mod" else build.zero
    return build.sum([remainder, [build.and_(wraps, bit) for bit in b]], len(b))


def _negated_if(build: WordBuilder, condition: Net, word: Word) -> Word:
    return build.sum([[build.xor(condition, bit) for bit in word], [condition]], len(word))
