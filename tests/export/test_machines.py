import numpy as np
import pytest

import nandnet
from nandnet import LimitError, NandnetError
from tests.support import naive
from tests.support.generate import random_circuit

SERIAL_ADDER = nandnet.load("outputs s; s = a ^ b ^ c; next c = a & b | c & (a | b)")
TOGGLE = nandnet.load("outputs q; initial q = 1; next q = ~q")


def naive_run(step, rows):
    step = getattr(step, "looped", step)
    state, shown, ticks = list(step.initial), len(step.outer_outputs), []
    for row in rows:
        values = naive.outputs(step, [*map(int, row), *state])
        ticks.append(values[:shown])
        state = values[shown:]
    return ticks


@pytest.fixture(scope="module")
def cases():
    """(step, sequences, the right outputs)"""
    pairs = np.array([(a, b) for a in range(8) for b in range(8)])
    bits = np.arange(4)[:, None]  # the low bit first
    every = [(SERIAL_ADDER, pairs[:, None] >> bits & 1, pairs.sum(1)[:, None, None] >> bits & 1)]
    for step in [TOGGLE, *(random_circuit(seed, outputs=4).annotated(initial=(1, 0)) for seed in range(4))]:
        rows = np.random.default_rng(0).integers(0, 2, (3, 4, len(nandnet.load(step).inputs)))
        every.append((step, rows, np.array([naive_run(step, sequence) for sequence in rows])))
    return [(step, np.float32(rows), wanted) for step, rows, wanted in every]


@pytest.mark.parametrize("dense", [True, False])
def test_onnx_runtime_runs_sequences(cases, activation, agrees, dense, tmp_path):
    onnx, onnxruntime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    for step, rows, wanted in cases:
        nandnet.compile(step, optimize=0).save(tmp_path / "m.onnx", activation=activation, dense=dense)
        onnx.checker.check_model(tmp_path / "m.onnx", full_check=True)
        session = onnxruntime.InferenceSession(tmp_path / "m.onnx", providers=["CPUExecutionProvider"])
        assert agrees(session.run(None, {"input": rows})[0], wanted)


def test_pytorch_runs_sequences(cases, activation, agrees):
    torch = pytest.importorskip("torch")
    for step, rows, wanted in cases:
        module = nandnet.compile(step, optimize=0).to_torch(activation)
        for part in (slice(None), 1, (1, slice(0))):  # a batch, one sequence, and no ticks
            assert agrees(module(torch.from_numpy(rows[part])).detach().numpy(), wanted[part])


def test_npz_holds_the_step_and_its_start(tmp_path):
    nandnet.compile(TOGGLE).save(tmp_path / "m.npz")
    with np.load(tmp_path / "m.npz") as saved:
        assert [saved[key].tolist() for key in ("inputs", "outputs", "initial")] == [
            ["q"],
            ["q", "next_q"],
            [1],
        ]


@pytest.mark.parametrize("basis", ["nand", "threshold"])
def test_an_unrolled_machine_is_a_plain_network(cases, basis):
    for step, rows, wanted in cases:
        network = nandnet.compile(step, unroll=4, optimize=0, basis=basis)
        assert isinstance(network, nandnet.Network)
        assert np.array_equal(network.evaluate(rows.reshape(len(rows), -1)), wanted.reshape(len(rows), -1))


def test_unrolled_ports_say_their_tick_and_stay_buses():
    step = "inputs a[1:0]; outputs y; y = q; next q = a[1] & a[0]"
    network = nandnet.compile(step, unroll=2)
    assert (list(network.input_buses), network.outputs) == (["a_t0", "a_t1"], ("y_t0", "y_t1"))


def test_what_cannot_be_unrolled_is_refused():
    with pytest.raises(NandnetError, match="no registers"):
        nandnet.compile("xor", unroll=2)
    with pytest.raises(NandnetError, match="from 1 up"):
        nandnet.compile(TOGGLE, unroll=0)
    with pytest.raises(LimitError, match="ticks would pass the limit"):
        nandnet.compile(TOGGLE, unroll=10**9)


def test_the_command_counts_registers_apart(cli):
    assert "Read as 1 input, 1 output, 1 register" in cli("compile", "outputs q; next q = q ^ t").out
