"""Sweeping never changes a function, however poor the simulation that proposes its merges."""

import random

import pytest

from nandnet.bits.effort import Effort
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import FALSE, BitBuilder
from nandnet.bits.sweep import Sweeper
from nandnet.bits.tables import full_table, input_tables

INPUTS = 14


def miter_of_muxes(seed, fault_chance):
    """Random multiplexers, against the same spelled with XORs, some of which gain a rare fault."""
    generator, builder = random.Random(seed), BitBuilder(INPUTS)
    pins = [[generator.randrange(2 * (INPUTS + at)) for _ in range(3)] for at in range(60)]

    def with_xors(select, when_one, when_zero):
        fault = FALSE
        if generator.random() < fault_chance:
            fault = select
            for literal in generator.sample(builder.inputs, 9):
                fault = builder.and_(fault, literal ^ generator.randrange(2))
        change = builder.and_(select, builder.xor(when_one, when_zero))
        return builder.xor(builder.xor(when_zero, change), fault)

    def side(mux):
        literals = list(builder.inputs)
        for each in pins:
            literals.append(mux(*(literals[pin // 2] ^ pin % 2 for pin in each)))
        return literals[-20:]

    return builder.finish(map(builder.xor, side(builder.mux), side(with_xors)))


def swept(miter, may_solve=True, is_thorough=False):
    return Sweeper(INPUTS, Patterns(INPUTS, 16), Effort(), 100, lambda: may_solve, is_thorough).sweep(miter)


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("options", [{}, {"may_solve": False}, {"is_thorough": True}])
def test_rare_faults_survive(seed, options):
    miter, rows = miter_of_muxes(seed, fault_chance=0.1), (input_tables(INPUTS), full_table(INPUTS))
    assert swept(miter, **options).run(*rows) == miter.run(*rows)


@pytest.mark.parametrize("seed", range(5))
def test_equal_sides_are_merged(seed):
    miter = miter_of_muxes(seed, fault_chance=0)
    assert swept(miter).outputs.count(FALSE) > miter.outputs.count(FALSE) + 10
