from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nandnet.bits import weighted_sum
from tests.support import naive


@pytest.mark.parametrize("diagram_budget", [0, 1000])
@given(
    st.lists(st.integers(-40, 40), max_size=8),
    st.integers(-80, 80),
    st.sampled_from([1, Fraction(1, 10), 10**30]),
)
def test_a_weighted_sum_is_encoded_exactly_by_diagram_and_by_adders(diagram_budget, weights, bias, unit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(weighted_sum, "DIAGRAM_NODES_PER_WEIGHT_BIT", diagram_budget)
        program = weighted_sum.perceptron_program.__wrapped__(tuple(w * unit for w in weights), bias * unit)
    for row in naive.all_rows(len(weights)):
        assert program.run(row) == [int(bias + sum(w * bit for w, bit in zip(weights, row, strict=True)) > 0)]


def test_a_wide_majority_stays_linear():
    assert len(weighted_sum.perceptron_program((1,) * 2001, -1000).operations) < 6 * 2001
