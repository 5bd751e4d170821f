import json
import math

import numpy as np
import pytest

from nandnet.activations import ACTIVATIONS, sigmoid, softmax
from nandnet.export.scaling import SIGMOID_ERROR

Z = np.array([-3, -0.7, 0.2, 1.5])


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_derivatives_match_finite_differences(name):
    activation = ACTIVATIONS[name]
    jacobian = np.array(
        [(activation(Z + nudge) - activation(Z - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(4)]
    )
    wanted = jacobian if activation is softmax else jacobian.diagonal()
    assert activation.derivative(Z) == pytest.approx(wanted, abs=1e-8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ACTIVATIONS)
def test_nothing_overflows(name):
    z = [-1.7e308, -1000, 0, 1000, 1.7e308]
    assert np.isfinite(ACTIVATIONS[name](z)).all()
    assert np.isfinite(ACTIVATIONS[name].derivative(z)).all()


def test_tiny_values_keep_their_digits():
    assert sigmoid(-700) == pytest.approx(math.exp(-700), rel=1e-12, abs=0)
    assert softmax([[1000, 1000], [0, math.log(3)]]) == pytest.approx(np.array([[0.5, 0.5], [0.25, 0.75]]))


def test_the_float32_sigmoid_is_as_accurate_as_the_proof_of_the_gain_assumes():
    z = np.arange(-40, 40, 2**-12, dtype=np.float32)
    assert np.abs(sigmoid(z) - 1 / (1 + np.exp(-z.astype(float)))).max() < SIGMOID_ERROR


def test_the_command(cli):
    assert json.loads(cli("activations", "Leaky-ReLU", "step", "--at", "-2,0,3", "--json").out) == {
        "z": [-2, 0, 3],
        "values": {"leaky_relu": [-0.02, 0, 3], "step": [0, 0, 1]},
        "derivatives": {"leaky_relu": [0.01, 0.01, 1], "step": [0, 0, 0]},
    }
    assert "finite numbers" in cli("activations", "--at", "1,nan").err
    assert "not 'gelu'" in cli("activations", "gelu").err
