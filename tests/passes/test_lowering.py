import pytest

import nandnet
from nandnet.ir.nand import LOW
from tests.support import naive
from tests.support.generate import random_circuit, random_network


@pytest.mark.parametrize("make", [random_circuit, random_network])
def test_lowering_keeps_the_function_and_builds_a_clean_graph(make):
    for seed in range(100):
        source = make(seed)
        stages = nandnet.stages(source, optimize=0)
        assert naive.table(stages.network) == naive.table(source), seed
        assert stages.network.is_nand_only
        pins = list(zip(stages.nands.left, stages.nands.right, strict=True))
        assert len(set(pins)) == len(pins)
        inverters = {signal for signal, (a, b) in enumerate(pins, 5) if a == b != LOW}
        assert not any(a == b and a in inverters for a, b in pins)
