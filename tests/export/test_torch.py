import copy

import numpy as np
import pytest

import nandnet
from nandnet.export.scaling import SIGMOID_ERROR
from tests.support import naive

torch = pytest.importorskip("torch")
torch.set_num_threads(1)

ROWS = torch.tensor(naive.all_rows(2), dtype=torch.float32)


def run(network, activation, rows):
    return network.to_torch(activation)(torch.from_numpy(rows)).detach().numpy()


def test_every_row_of_small_networks(small_cases, activation, agrees):
    for name, network, rows, wanted in small_cases:
        assert agrees(run(network, activation, rows), wanted), name


def test_large_networks(large_case, activation, agrees):
    network, rows, wanted = large_case
    assert agrees(run(network, activation, rows), wanted)


def test_a_deep_network_is_right_and_has_one_parameter_for_each_edge_and_bias(chain, activation, agrees):
    network, rows = chain(2000), np.ones((2, 2001), np.float32)
    rows[1, 0] = 0
    assert sum(each.numel() for each in network.to_torch().parameters()) == 3 * 2000
    assert agrees(run(network, activation, rows), np.array([naive.outputs(network, row) for row in rows]))


def test_it_is_an_ordinary_module():
    module = nandnet.compile("half_adder").to_torch("sigmoid")
    wanted = module(ROWS)
    assert torch.equal(module(ROWS.reshape(2, 2, 2)).reshape(4, 2), wanted)
    assert torch.equal(module(ROWS[3]), wanted[3])
    assert torch.equal(module(ROWS.bool()), wanted)
    assert module(ROWS[:0]).shape == (0, 2)
    assert copy.deepcopy(module).double()(ROWS).dtype == torch.float64
    assert copy.deepcopy(module).to("meta")(ROWS.to("meta")).device.type == "meta"
    assert set(module.state_dict()) == {"weight", "bias"}
    with pytest.raises(nandnet.NandnetError, match=r"shape \(\.\.\., 2\)"):
        module(ROWS.T)


def test_parameters_are_named_after_edges():
    module = nandnet.compile("y = step(3*a - 5*b + 1)").to_torch()
    assert dict(zip(module.edges, module.weight.tolist(), strict=True)) == {("a", "y"): 6, ("b", "y"): -10}


def test_gradients_match_finite_differences():
    module = nandnet.compile("xor").to_torch("sigmoid", gain=1).double()

    def outputs(weight, bias):
        return torch.func.functional_call(module, {"weight": weight, "bias": bias}, ROWS)

    assert torch.autograd.gradcheck(outputs, (module.weight, module.bias))


@pytest.mark.parametrize("smooth", ["sigmoid", "relu"])
def test_a_nand_can_be_trained_into_a_nor(smooth):
    module, wanted = nandnet.compile("nand").to_torch(smooth), torch.tensor([[1.0], [0], [0], [0]])
    optimizer = torch.optim.Adam(module.parameters(), 0.05)
    for _ in range(100):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(module(ROWS), wanted).backward()
        optimizer.step()
    assert torch.equal(module(ROWS).round(), wanted)


def test_the_sigmoid_is_as_accurate_as_the_proof_assumes():
    z = torch.arange(-40, 40, 2**-12)
    assert (torch.sigmoid(z) - torch.sigmoid(z.double())).abs().max() < SIGMOID_ERROR


@pytest.mark.parametrize("curve", ["relu", "sigmoid"])
def test_layers_as_a_sequential_keep_their_ports_through_training(curve):
    def clock(a, b):
        return (a + b) % 5

    circuit = nandnet.from_function(clock, a=3, b=2)
    module = nandnet.compile(circuit, optimize=0).layers(curve).to_torch()
    rows = torch.tensor(naive.all_rows(5), dtype=torch.float32)
    assert type(module) is torch.nn.Sequential
    with torch.no_grad():
        module[-2].bias += 0.2  # a silent ReLU is now above 0, and still rounds to it
    assert module(rows).round().tolist() == circuit.evaluate(rows).tolist()
    assert nandnet.verify(clock, module).status == "equivalent"
    with torch.no_grad():
        module[-2].bias += 100
    assert nandnet.verify(clock, module).status == "different"


def test_a_sequential_has_no_steps():
    with pytest.raises(nandnet.NandnetError, match="no step activation"):
        nandnet.compile("nand").layers().to_torch()
