import io
import json
import pickle
import zipfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import nandnet
from nandnet import LimitError, NandnetError, Network

XOR = "W1 = [[1, 1], [1, 1]]\nb1 = [-0.5, -1.5]\nW2 = [1, -2]\nb2 = -0.5\n"
ARRAYS = {"W1": [[1, 1], [1, 1]], "b1": [-0.5, -1.5], "W2": [[1, -2]], "b2": [-0.5]}
OR_AND_NAND = "W1 = [[1, 1], [-1, -1]]\nb1 = [-0.5, 1.5]\nW2 = [1, 1]\nb2 = -1.5\n"
STEP = ("--hidden-activation", "step")


@pytest.mark.parametrize(
    "text",
    [
        XOR,
        "\ufeff" + XOR.replace("\n", "  \r\n").replace("-", "−"),
        "W1 = [1 1; 1 1];  % hidden\nb1 = [-0.5; -1.5];\nW2 = [1 -2];\nb2 = -.5;",
        "w1 = [[1. 1.]\n [1. 1.]]\nb1 = [-5e-1 -1.5]\nw2 = [[ 1.]\n [-2.]]\nb2 = [-0.5]",
        "import numpy as np\n# XOR\nW1 = np.array([[1, 1],\n  [1, 1],])\nW2 = np.array([1, -2])\n"
        "b2 = np.array([-0.5])\nb1 = np.array([[-0.5, -1.5]])",
        "W_hidden = [[1,1],[1,1]]; b_hidden = (-0.5,-1.5); W_out = [1,-2]; b_out = -0.5",
        "W10 = [1, -2]\nb10 = -0.5\nW9 = [[1, 1], [1, 1]]\nb9 = [-0.5, -1.5]",
    ],
)
def test_xor_as_students_type_it(cli, text):
    Path("answer.txt").write_bytes(text.encode())
    status, out, _ = cli("verify", "xor", "answer.txt", *STEP)
    assert status == 0
    assert "last sum is above 0" in out
    assert cli("verify", "or", "answer.txt", *STEP).status == 1


@pytest.mark.parametrize(
    "document",
    [
        ARRAYS,
        {"layers": [[ARRAYS["W1"], ARRAYS["b1"]], {"weights": ARRAYS["W2"], "bias": ARRAYS["b2"]}]},
        {"weights": [ARRAYS["W1"], ARRAYS["W2"]], "biases": [ARRAYS["b1"], ARRAYS["b2"]]},
        dict(zip(["0.weight", "0.bias", "2.weight", "2.bias"], ARRAYS.values(), strict=True)),
    ],
)
def test_json_may_name_its_activation(cli, document):
    Path("xor.json").write_text(json.dumps(document | {"activation": "step"}))
    assert cli("verify", "xor", "xor.json").status == 0


def test_layers_and_text_may_name_their_activations_and_ports():
    layers = [{"W": ARRAYS["W1"], "b": [0, -1], "activation": "relu"}, {"W": [1, -2], "b": 0}]
    assert nandnet.verify("xor", json.dumps({"layers": layers}))
    model = nandnet.load(XOR + "activation = step\ninputs = [p, 'q']", hidden_activation="relu")
    assert model(p=0, q=1) == {"y": 1}


def test_sparse_layers_and_registers(cli):
    sparse = pytest.importorskip("scipy.sparse")
    layers = nandnet.compile("y = a ^ q").layers()
    pairs = tuple(pair._replace(weights=sparse.csr_array(pair.weights)) for pair in layers)
    replace(layers, pairs=pairs).save("sparse.npz")
    assert nandnet.verify("y = a ^ q", "sparse.npz")
    np.savez("outside.npz", **{**np.load("sparse.npz"), "indices_0": np.load("sparse.npz")["indices_0"] - 1})
    assert "damaged" in cli("table", "outside.npz").err
    toggle = nandnet.compile("inputs a, q; outputs y, n; y = q; n = a ^ q").layers("relu")
    for initial, status in [(0, "equivalent"), (1, "different")]:
        replace(toggle, initial=(initial,)).save("toggle.npz")
        assert nandnet.verify("outputs y; y = q; next q = a ^ q", "toggle.npz").status == status


def test_every_job_takes_weights(cli):
    np.savez("xor.npz", **ARRAYS)
    assert cli("table", "xor.npz", *STEP, "--csv").out.split()[1:] == ["0,0,0", "0,1,1", "1,0,1", "1,1,0"]
    assert cli("eval", "xor.npz", "x1=1", "x2=0", *STEP).out == "y=1\n"
    assert cli("draw", "xor.npz", *STEP, "-o", "xor.svg").status == 0
    assert cli("compile", "xor.npz", *STEP, "--basis", "nand", "-o", "xor.json").status == 0
    assert nandnet.verify("xor", "xor.json", by_position=True)


def test_steps_become_the_network_that_was_typed():
    net = nandnet.compile(XOR.replace("-0.5\n", "-0.1\n"), hidden_activation="step")
    assert isinstance(net, Network)
    assert [neuron.bias for neuron in net.neurons] == [Fraction(-1, 2), Fraction(-3, 2), Fraction(-1, 10)]
    [neuron] = nandnet.compile(nandnet.from_layers([(np.float32([[0.1, 1]]), [-0.1])])).neurons
    assert (neuron.edges[0][1], neuron.bias) == (Fraction(float(np.float32(0.1))), Fraction(-0.1))


def test_nothing_is_guessed(cli):
    Path("a.txt").write_text(OR_AND_NAND)
    assert "--hidden-activation" in cli("verify", "xor", "a.txt").err
    assert "--orientation" in cli("verify", "xor", "a.txt", *STEP).err
    assert cli("verify", "xor", "a.txt", *STEP, "--orientation", "out-in").status == 0
    status, out, _ = cli("verify", "xor", "a.txt", *STEP, "--orientation", "in-out")
    assert status == 1
    assert "transposed" in out
    with pytest.raises(NandnetError, match="activation"):
        nandnet.from_layers([(ARRAYS["W1"], ARRAYS["b1"]), (ARRAYS["W2"], ARRAYS["b2"])])
    with pytest.raises(NandnetError, match=r"W\.T"):
        nandnet.from_layers([(np.ones((2, 3)), np.ones(3))])


def test_grading_a_class(cli):
    answers = {"a": XOR, "b": XOR.replace("-2", "2"), "c": OR_AND_NAND, "d": XOR.replace("]]", "]")}
    for name, text in answers.items():
        Path(f"{name}.txt").write_text(text)
    marks = nandnet.grade("xor", [f"{name}.txt" for name in answers], hidden_activation="step")
    assert [mark.status for mark in marks] == ["right", "wrong", "check", "unreadable"]
    assert marks[1].failing_rows == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XOR + "W3 = open('ran', 'w')", r":5:10: cannot read"),
        (XOR.replace("[1, -2]", "[1-2]"), "cannot read"),
        (XOR.replace("[1, -2]", "[1, -2, 3]"), r"layer 2 has weights of shape \(3,\)"),
        (XOR.replace("[1, 1]]", "[1]]"), "in W1, the rows"),
        (XOR.replace("b2 = -0.5", ""), "lack theirs: W2"),
        (XOR + "b1 = [0, 0]", "b1 is given twice"),
        (XOR + "threshold = 1", "threshold is neither"),
        (XOR + "activation = 'gelu'", "activation gelu"),
        (XOR.replace("-2", "1e99999"), "digits"),
        (XOR + "W3 = " + "[" * 5000 + "1" + "]" * 5000, "W3"),
        (XOR + " " * (1 << 21), "bytes"),
    ],
    ids=range(11),
)
def test_bad_text_is_refused(cli, text, message):
    Path("bad.txt").write_text(text)
    with pytest.raises(NandnetError, match=message):
        nandnet.load("bad.txt", hidden_activation="step")
    assert not Path("ran").exists()


def test_equations_and_tables_are_not_taken_for_weights(cli):
    assert nandnet.verify("y = [1 + a] b", "y = b & (a | 1)")


def test_a_saved_network_has_no_activation(cli):
    nandnet.compile("xor").save("xor.json")
    Path("xor.json").write_text(json.dumps(json.loads(Path("xor.json").read_text()) | {"activation": "relu"}))
    assert '"activation"' in cli("table", "xor.json").err


class Trap:
    def __reduce__(self):
        return open, ("ran", "w")


def test_archives_are_never_unpickled_or_unpacked_past_the_limit(cli):
    np.savez("objects.npz", **ARRAYS | {"W1": np.array([Trap()], object)})
    Path("pickle.npz").write_bytes(pickle.dumps(Trap()))
    np.savez("nan.npz", **ARRAYS | {"b2": [np.nan]})
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**7,) * 2}
    )
    with zipfile.ZipFile("liar.npz", "w") as archive:
        archive.writestr("W1.npy", header.getvalue())
    for file in ("objects.npz", "pickle.npz", "nan.npz", "liar.npz"):
        status, _, err = cli("table", file, *STEP)
        assert (status, file in err) == (2, True)
    assert not Path("ran").exists()
    np.savez_compressed("zeros.npz", W1=np.zeros((300, 300)), b1=np.zeros(300))
    np.savez_compressed("ones.npz", W1=np.ones((50, 60), np.int8), b1=np.zeros(50))
    for file in ("zeros.npz", "ones.npz"):
        with pytest.raises(LimitError):
            nandnet.load(file, max_gates=1000)
