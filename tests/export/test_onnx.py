import json
import os
import subprocess
import sys

import numpy as np
import pytest

import nandnet
from nandnet.export.scaling import SIGMOID_ERROR
from tests.support import naive

onnx = pytest.importorskip("onnx")
onnxruntime = pytest.importorskip("onnxruntime")


@pytest.fixture
def export(tmp_path):
    def checked_model(network, **options):
        network.save(tmp_path / "net.onnx", **options)
        model = onnx.load(tmp_path / "net.onnx")
        onnx.checker.check_model(model, full_check=True)
        return model

    return checked_model


def run(model, rows):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    (outputs,) = session.run(None, {"input": rows})
    assert outputs.dtype == np.float32
    return outputs


def operators(model):
    return [node.op_type for node in model.graph.node]


@pytest.mark.parametrize("form", ["dense", "sparse", "loops"])
def test_every_row_of_small_networks(small_cases, export, activation, agrees, form, monkeypatch):
    if form == "loops":
        monkeypatch.setattr("nandnet.export.onnx_graph.MAX_STEPS_WITHOUT_LOOPS", 0)
    for name, network, rows, wanted in small_cases:
        assert agrees(run(export(network, activation=activation, dense=form == "dense"), rows), wanted), name


def test_large_networks(large_case, export, activation, agrees):
    network, rows, wanted = large_case
    assert agrees(run(export(network, activation=activation), rows), wanted)


@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize("count", [0, 1, 3])
def test_any_number_of_rows(export, dense, count):
    model = export(nandnet.compile("half_adder"), dense=dense)
    assert run(model, np.ones((count, 2), np.float32)).tolist() == [[0, 1]] * count


def test_a_small_network_is_plain_layers_with_its_ports_named(export):
    model = export(nandnet.compile('`sum, "α"` = a ^ b; carry = a & b'))
    assert operators(model) == ["Gemm", "Relu"] * (len(model.graph.node) // 2)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    assert json.loads(metadata["inputs"]) == ["a", "b"]
    assert json.loads(metadata["outputs"]) == ['sum, "α"', "carry"]
    for (port,) in (model.graph.input, model.graph.output):
        assert [dim.dim_param or dim.dim_value for dim in port.type.tensor_type.shape.dim] == ["rows", 2]


def test_a_deep_network_is_right_and_linear_in_size(chain, export, activation, agrees):
    network = chain(4000)
    small, large = export(chain(2000), activation=activation), export(network, activation=activation)
    assert large.ByteSize() < 2.2 * small.ByteSize()
    assert len(large.graph.node) < 4000
    rows = np.ones((3, 4001), np.float32)  # a 1 makes its neuron a NOT, so that the first input matters
    rows[1, 0] = rows[2, 4000] = 0
    assert agrees(run(large, rows), np.array([naive.outputs(network, row) for row in rows]))


def test_onnx_runtimes_sigmoid_is_as_accurate_as_the_proof_assumes(export):
    model = export(nandnet.compile("y = a"), activation="sigmoid", gain=4)
    x = np.arange(-8, 8, 2**-15, dtype=np.float32)[:, None]
    assert np.abs(run(model, x) - 1 / (1 + np.exp(4 - 8 * x.astype(float)))).max() < SIGMOID_ERROR


def test_another_process_writes_the_same_bytes(tmp_path):
    nandnet.compile("multiplier:4", optimize=0).save(tmp_path / "here.onnx", dense=False)
    command = ["compile", "multiplier:4", "-O0", "--sparse", "-o", tmp_path / "there.onnx"]
    subprocess.run(
        [sys.executable, "-m", "nandnet", *command], env=os.environ | {"PYTHONHASHSEED": "7"}, check=True
    )
    assert (tmp_path / "here.onnx").read_bytes() == (tmp_path / "there.onnx").read_bytes()
