"""Minimising a function to a sum of products, and factoring that.

A cube is a product, as an int: it has the bit of each literal that is one of its operands.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache, reduce
from operator import and_

from nandnet.bits.program import FALSE, TRUE, balanced, is_negated, literal_of, node_of
from nandnet.passes.nand_builder import NandBuilder
from nandnet.synthesis.bdd import Diagram


def irredundant_cover(diagram: Diagram, on: int, off: int) -> tuple[int, ...]:
    """Prime cubes that cover `on` and avoid `off`, none of which can be dropped (Minato and Morreale)."""

    @cache
    def cover(needed: int, allowed: int) -> tuple[tuple[int, ...], int]:
        """The cubes, and the function that they add up to."""
        if needed == FALSE:
            return (), FALSE
        if allowed == TRUE:
            return (0,), TRUE
        variable = diagram.top(needed, allowed)
        needed0, needed1 = diagram.cofactors(needed, variable)
        allowed0, allowed1 = diagram.cofactors(allowed, variable)
        cubes0, sum0 = cover(diagram.and_(needed0, allowed1 ^ 1), allowed0)
        cubes1, sum1 = cover(diagram.and_(needed1, allowed0 ^ 1), allowed1)
        rest = diagram.or_(diagram.and_(needed0, sum0 ^ 1), diagram.and_(needed1, sum1 ^ 1))
        cubes, either = cover(rest, diagram.and_(allowed0, allowed1))
        plain = 1 << literal_of(variable)  # the next bit is the negated literal's
        cubes += (*(cube | plain << 1 for cube in cubes0), *(cube | plain for cube in cubes1))
        diagram.spend(1 + len(cubes))
        return cubes, diagram.branch(variable, diagram.or_(sum0, either), diagram.or_(sum1, either))

    return cover(on, off ^ 1)[0]


def factored(builder: NandBuilder, cubes: Sequence[int]) -> int:
    """Add a sum of cubes, taking out first the operand that most of them share, and return its signal."""
    terms = []
    while cubes:
        if 0 in cubes:
            return builder.one
        commonest = Counter(bit for cube in cubes for bit in set_bits(cube)).most_common(1)[0][0]
        sharing = [cube for cube in cubes if cube >> commonest & 1]
        common = reduce(and_, sharing)
        operands = [builder.not_(node_of(x)) if is_negated(x) else node_of(x) for x in set_bits(common)]
        quotient = factored(builder, [cube ^ common for cube in sharing])
        terms.append(builder.and_(balanced(builder.and_, operands), quotient))
        cubes = [cube for cube in cubes if not cube >> commonest & 1]
    return balanced(builder.or_, terms) if terms else builder.zero


def set_bits(number: int) -> list[int]:
    """From the highest. Those of a cube are its literals."""
    bits = []
    while number:
        bits.append(number.bit_length() - 1)
        number ^= 1 << bits[-1]
    return bits
