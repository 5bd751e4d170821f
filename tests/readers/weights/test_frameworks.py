"""Models that were really trained get the verdict of their own framework's predictions."""

import numpy as np
import pytest

import nandnet
from nandnet import LimitError, NandnetError
from nandnet.bits.tables import row_range

pytestmark = pytest.mark.filterwarnings("ignore")

SOURCE = "inputs a, b, c, d, e; y = (a ^ b) & c | d & ~e"
ROWS = row_range(0, 32, 5).astype(np.float32)
TARGETS = nandnet.load(SOURCE).evaluate(ROWS)
NEARLY = TARGETS ^ (np.arange(32) == 21)[:, None]


def check(model, predictions, targets=TARGETS, source=SOURCE, **options):
    predictions = np.asarray(predictions).reshape(targets.shape)
    verdict = nandnet.verify(source, model, **options)
    assert verdict.status == ("equivalent" if (predictions == targets).all() else "different")
    assert (nandnet.load(model, **options).truth_table().values == predictions).all()
    return verdict


def train(torch, module, targets, rows=ROWS, loss="BCEWithLogitsLoss", steps=150):
    torch.set_num_threads(1)  # on so little work, threads only wait for each other
    optimizer = torch.optim.Adam(module.parameters(), 0.05)
    for _ in range(steps):
        optimizer.zero_grad()
        getattr(torch.nn, loss)()(module(torch.tensor(rows)), torch.tensor(targets).float()).backward()
        optimizer.step()


@pytest.mark.parametrize("activation", ["ReLU", "Tanh", "Sigmoid", "LeakyReLU", "Hardtanh"])
@pytest.mark.parametrize("is_right", [True, False])
def test_pytorch(activation, is_right, tmp_path):
    torch = pytest.importorskip("torch")
    pytest.importorskip("onnx")
    torch.manual_seed(0)
    nn, curve = torch.nn, getattr(torch.nn, activation)()
    logits = nn.Sequential(nn.Linear(5, 16), curve, nn.Linear(16, 16, bias=False), curve, nn.Linear(16, 1))
    train(torch, logits, TARGETS if is_right else NEARLY)
    module = nn.Sequential(nn.Flatten(), logits, nn.Dropout(), nn.Sigmoid()).eval()
    torch.onnx.export(module, (torch.tensor(ROWS),), tmp_path / "m.onnx", dynamo=False)
    for model in (module, logits, tmp_path / "m.onnx"):
        verdict = check(model, module(torch.tensor(ROWS)) > 0.5)
        assert bool(verdict) == is_right
    assert bool(nandnet.verify(module, SOURCE)) == is_right


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
@pytest.mark.parametrize("is_right", [True, False])
def test_scikit_learn(activation, is_right, tmp_path):
    skl2onnx, file = pytest.importorskip("skl2onnx"), tmp_path / "m.onnx"
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier((12,), activation, solver="lbfgs", random_state=0)
    model.fit(ROWS, (TARGETS if is_right else NEARLY).ravel())
    file.write_bytes(skl2onnx.to_onnx(model, ROWS).SerializeToString())
    arrays = nandnet.from_layers(zip([w.T for w in model.coefs_], model.intercepts_, strict=True), activation)
    assert [bool(check(each, model.predict(ROWS))) for each in (file, arrays)] == [is_right] * 2


def test_scikit_learns_other_shapes(tmp_path):
    skl2onnx, file = pytest.importorskip("skl2onnx"), tmp_path / "m.onnx"
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def fitted(model, targets, **options):
        file.write_bytes(skl2onnx.to_onnx(model.fit(ROWS, targets), ROWS, **options).SerializeToString())
        return model.predict(ROWS)

    settings = {"hidden_layer_sizes": (16,), "solver": "lbfgs", "random_state": 0}
    predictions = fitted(make_pipeline(StandardScaler(), MLPRegressor(**settings)), TARGETS.ravel())
    assert any("cutoff of 0.5" in note for note in check(file, predictions > 0).notes)
    assert check(file, predictions > 0.5, cutoff=0.5)
    source = SOURCE + "; z = a ^ e"
    both = nandnet.load(source).evaluate(ROWS).astype(int)
    assert check(file, fitted(MLPClassifier(**settings), both, options={"zipmap": False}), both, source)
    fitted(MLPClassifier(**settings), both.sum(axis=1))
    with pytest.raises(NandnetError, match="operator Softmax"):
        nandnet.load(file)


@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_our_own_module_after_training(activation):
    torch = pytest.importorskip("torch")
    module = nandnet.compile(SOURCE, optimize=0).to_torch(activation, 2 if activation == "sigmoid" else None)
    with torch.no_grad():
        module.weight += 0.3 * torch.randn(module.weight.shape, generator=torch.manual_seed(0))
    for targets in (TARGETS, NEARLY, 1 - TARGETS):
        train(torch, module, targets, loss="MSELoss", steps=30)
        check(module, module(torch.tensor(ROWS)) > 0.5)


def test_modules_that_cannot_be_read_are_named():
    nn = pytest.importorskip("torch").nn

    class Linear(nn.Linear):
        pass

    hooked = nn.Linear(2, 1)
    hooked.register_forward_hook(lambda module, rows, result: -result)
    for layer, name in [(nn.GELU(), "GELU"), (Linear(2, 1), r"\.Linear"), (hooked, "with a hook")]:
        with pytest.raises(NandnetError, match=name):
            nandnet.verify("xor", nn.Sequential(nn.Linear(2, 2), layer))


EXPORTS = [("n.npz", {}), ("n.onnx", {"dense": True}), ("n.onnx", {"dense": False})]


@pytest.mark.parametrize("activation", ["step", "relu", "sigmoid"])
@pytest.mark.parametrize(("file", "options"), EXPORTS)
def test_our_exports_load_back_and_are_proved(file, options, activation, tmp_path):
    pytest.importorskip("onnx")
    odd_ports = nandnet.compile("inputs a, b, c; outputs a, y, zero, one; y = a ^ b; zero = 0; one = 1")
    repeats = nandnet.Network(("a", "b"), ("y", "y"), (2, 2), nandnet.compile("nand").neurons)
    wide = [nandnet.compile("adder:13", optimize=0, basis=basis) for basis in ("nand", "threshold")]
    heavy = nandnet.compile("y = step(" + " + ".join(f"{k * k}*x{k}" for k in range(1, 27)) + " - 3000)")
    for net in [odd_ports, repeats, heavy, *wide]:
        net.save(tmp_path / file, activation=activation, **options)
        assert nandnet.verify(net, tmp_path / file)
    assert nandnet.verify(net.without_neuron(net.neurons[3].name), tmp_path / file).status == "different"


@pytest.mark.parametrize("activation", ["step", "relu", "sigmoid"])
def test_exported_machines_load_back_and_are_proved(activation, tmp_path):
    pytest.importorskip("onnx")
    pytest.importorskip("torch")
    for source in ("counter:3", "lfsr:4"):
        machine = nandnet.compile(source, optimize=0)
        for file, options in EXPORTS:
            machine.save(tmp_path / file, activation=activation, **options)
            assert nandnet.verify(source, tmp_path / file)
        assert nandnet.verify(source, machine.to_torch(activation))
        rows = np.ones((9, len(machine.inputs)))
        assert (nandnet.load(tmp_path / file).run(rows) == machine.run(rows)).all()


def test_a_deep_export_with_loops_loads_back(tmp_path, monkeypatch):
    onnx = pytest.importorskip("onnx")
    monkeypatch.setattr("nandnet.export.onnx_graph.MAX_STEPS_WITHOUT_LOOPS", 4)
    nandnet.compile("adder:14", optimize=0).save(tmp_path / "n.onnx", dense=False)
    assert "Loop" in {node.op_type for node in onnx.load(tmp_path / "n.onnx").graph.node}
    assert nandnet.verify("adder:14", tmp_path / "n.onnx")


def onnx_file(path, body, constants=""):
    onnx = pytest.importorskip("onnx")
    text = (
        f'<ir_version: 8, opset_import: ["": 17]> g (float[N, 5] x) => (float[N, ?] y) {constants} {{{body}}}'
    )
    onnx.save(onnx.parser.parse_model(text), path / "m.onnx")
    return path / "m.onnx"


@pytest.mark.parametrize(
    "body",
    [
        "y = Gemm <alpha = 0.5, beta = -2.0> (x, w, b)",
        "t = Transpose (x) y = Gemm <transA = 1> (t, w)",
        "z = MatMul (x, w) s = Sign (z) y = Sub (s, b)",
        "z = MatMul (x, w) s = Clip (z, one) y = Div (s, b)",
        "z = MatMul (x, w) s = GreaterOrEqual (z, one) y = Cast <to = 1> (s)",
        "z = MatMul (x, w) n = Neg (z) s = Less (n, one) y = Cast <to = 1> (s)",
        "z = MatMul (x, w) s = ArgMax <axis = 1> (z) y = Cast <to = 1> (s)",
        "z = MatMul (x, w) t = Tanh (z) m = Mul (t, b) s = Greater (m, one) y = Cast <to = 1> (s)",
    ],
)
def test_operators_agree_with_onnx_runtime(body, tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    constants = (
        "<float[5, 2] w = {1, -1, 2, 1, -3, 0, 1, 1, -1, 2}, float[2] b = {0.5, -1.5}, float one = {1}>"
    )
    file = onnx_file(tmp_path, body, constants)
    [values] = runtime.InferenceSession(file).run(None, {"x": ROWS})
    assert (nandnet.load(file).evaluate(ROWS) == (values > 0)).all()


def test_onnx_files_that_are_refused(tmp_path):
    onnx = pytest.importorskip("onnx")
    for body, message in [("y = Gelu (x)", "Gelu"), ("y = Mul (x, x)", "Mul"), ("y = Relu (q)", "Relu node")]:
        with pytest.raises(NandnetError, match=message):
            nandnet.load(onnx_file(tmp_path, body))
    doubling = " ".join(f"x{k + 1} = Concat <axis = 1> (x{k}, x{k})" for k in range(60))
    with pytest.raises(LimitError):
        nandnet.load(onnx_file(tmp_path, f"x0 = Relu (x) {doubling} y = Relu (x60)"), max_gates=10_000)
    file = tmp_path / "m.onnx"
    nandnet.compile("xor").save(file)
    whole = file.read_bytes()
    onnx.save(onnx.load(file), file, save_as_external_data=True, size_threshold=0)
    with pytest.raises(NandnetError, match="another file"):
        nandnet.load(file)
    for size in range(0, len(whole) // 2, 37):
        file.write_bytes(whole[:size])
        with pytest.raises(NandnetError):
            nandnet.load(file)
