import pickle
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError
from nandnet.bits.evaluation import llvm, native_backend
from nandnet.bits.evaluation.evaluator import COSTS, Evaluator
from nandnet.bits.evaluation.exhaustive import for_every_row
from nandnet.bits.evaluation.rows import evaluate_rows
from nandnet.passes.encoding import to_program
from tests.support import naive
from tests.support.generate import random_circuit, random_network


@pytest.fixture(params=[*COSTS, "native without AVX-512", "fused without AVX-512"])
def backend(request, monkeypatch):
    monkeypatch.setattr(native_backend, "PIECE_LOOKUPS", 7)  # so that small programs have several pieces
    if "without" in request.param:
        if not llvm.HAS_TERNARY_LOGIC:
            pytest.skip("this processor has no AVX-512 to do without")
        monkeypatch.setattr(llvm, "HAS_TERNARY_LOGIC", False)
        monkeypatch.setattr(native_backend, "_kernel", cache(native_backend._kernel.__wrapped__))
    return request.param.split()[0]


def random_words(ports, words):
    return np.random.default_rng(0).integers(0, 2**64, (ports, words), dtype=np.uint64)


@pytest.mark.parametrize("make", [random_circuit, random_network])
def test_every_back_end_agrees_with_the_naive_evaluator(make, backend):
    for seed in range(60):
        function = make(seed, 6, 40, 8)
        evaluator = Evaluator(to_program(function), backend)
        assert evaluate_rows(evaluator, naive.all_rows(6)).tolist() == naive.table(function), seed


def test_wide_neurons_agree_with_the_naive_evaluator(backend):
    rows = np.random.default_rng(0).integers(0, 2, (150, 40), dtype=np.uint8)
    for seed in range(4):
        network = random_network(seed, inputs=40, neurons=4, outputs=4, fanin=30)
        expected = [naive.outputs(network, row) for row in rows]
        assert evaluate_rows(Evaluator(to_program(network), backend), rows).tolist() == expected


@pytest.mark.parametrize("words", [0, 1, 63, 64, 65, 129, 5000, 300_001])
def test_packed_words_of_any_length(words, backend):
    evaluator = Evaluator(to_program(nandnet.compile("full_adder")), backend, threads=3)
    a, b, c = inputs = random_words(3, words)
    assert np.array_equal(evaluator.run(inputs), [a ^ b ^ c, a & b | c & (a ^ b)])


def test_packed_words_in_any_memory_layout(backend):
    evaluator = Evaluator(to_program(nandnet.compile("half_adder")), backend)
    words = random_words(4, 600)
    repeated = np.broadcast_to(words[0], (2, 600))
    for inputs in (words[::2], words[:2, ::3], words[1::-1, 7:], np.asfortranarray(words[:2]), repeated):
        a, b = inputs
        assert np.array_equal(evaluator.run(inputs), [a ^ b, a & b])


def test_packed_words_go_into_the_callers_array():
    network, out = nandnet.compile("half_adder"), np.empty((2, 600), np.uint64)
    a, b = words = random_words(2, 600)
    assert network.evaluate_packed(words, out) is out
    assert np.array_equal(out, [a ^ b, a & b])
    for unfit in (words, out[:, :599], out.astype(np.int64)):
        with pytest.raises(NandnetError, match="out must be"):
            network.evaluate_packed(words, unfit)


def test_constant_repeated_and_pass_through_outputs(backend):
    circuit = nandnet.load("inputs a, b, unused; p = a; q = ~a; r = 0; s = 1; t = a & b; u = a & b")
    evaluator = Evaluator(to_program(circuit), backend)
    assert evaluate_rows(evaluator, naive.all_rows(3)).tolist() == naive.table(circuit)


@pytest.mark.parametrize("count", [0, 1, 63, 65, 200_003])
@pytest.mark.parametrize("dtype", [np.uint8, bool, np.int64, np.float32])
def test_rows_of_any_number_and_type(count, dtype):
    rows = np.random.default_rng(1).integers(0, 2, (count, 8))
    outputs = nandnet.compile("adder:4", optimize=0).evaluate(np.asfortranarray(rows.astype(dtype)))
    assert outputs.dtype == np.uint8
    assert np.array_equal(outputs @ [16, 8, 4, 2, 1], rows @ [8, 4, 2, 1, 8, 4, 2, 1])


def test_working_memory_does_not_grow_with_the_rows():
    evaluator = Evaluator(to_program(nandnet.load("parity:32")), "numpy")
    extra = []
    for count in (2_000_000, 6_000_000):
        rows = np.zeros((count, 32), np.uint8)
        tracemalloc.start()
        outputs = evaluate_rows(evaluator, rows)
        extra.append(tracemalloc.get_traced_memory()[1] - outputs.nbytes)
        tracemalloc.stop()
    assert extra[1] < 1.2 * extra[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 2]], r"rows\[0, 1\] must be 0 or 1, not 2"),
        (np.array([[0, 0], [-1, 0]], np.int8), r"rows\[1, 0\] must be 0 or 1, not -1"),
        ([[0, 256]], "not 256"),
        ([[0.5, 1]], "not 0.5"),
        ([[float("nan"), 1]], "not nan"),
        ([["0", "1"]], "must hold the numbers"),
        ([0, 1], r"shape \(n, 2\)"),
        ([[0, 1, 1]], r"shape \(n, 2\)"),
        ([[0, 1], [1]], "every row must have 2"),
    ],
)
def test_bad_rows_are_never_coerced(rows, message):
    with pytest.raises(NandnetError, match=message):
        nandnet.compile("half_adder").evaluate(rows)


@pytest.mark.parametrize("words", [np.zeros((2, 4), np.int64), np.zeros((3, 4), np.uint64), [[1], [2]]])
def test_bad_words_are_never_coerced(words):
    with pytest.raises(NandnetError, match="packed words must"):
        nandnet.compile("half_adder").evaluate_packed(words)


def test_small_jobs_stay_on_numpy_and_long_ones_go_native():
    program = to_program(nandnet.load("multiplier:12"))
    evaluator = Evaluator(program)
    evaluator.backend_for(4)
    assert evaluator.backend_name == "numpy"
    for _ in range(2000):
        evaluator.backend_for(4)
    assert evaluator.backend_name == "native"
    evaluator.backend_for(1 << 32)
    assert evaluator.backend_name == "fused"


def test_every_row_is_visited_once(backend):
    evaluator = Evaluator(to_program(nandnet.load("comparator:11")), backend)
    counts = {}
    for_every_row(evaluator, lambda start, words: counts.update({start: np.bitwise_count(words).sum(axis=1)}))
    less = 2**11 * (2**11 - 1) // 2
    assert sum(counts.values()).tolist() == [less, 2**11, less]


def test_an_interrupt_stops_every_thread():
    def interrupt(start, words):
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        for_every_row(Evaluator(to_program(nandnet.load("parity:50")), "native", threads=2), interrupt)
    assert threading.active_count() == threads


def test_one_network_serves_several_threads_and_still_pickles():
    network = nandnet.compile("multiplier:6", optimize=0)
    words = random_words(12, 40_000)
    expected = Evaluator(to_program(network), "numpy").run(words)
    with ThreadPoolExecutor(4) as pool:
        assert all(
            np.array_equal(result, expected) for result in pool.map(network.evaluate_packed, [words] * 60)
        )
    assert np.array_equal(pickle.loads(pickle.dumps(network)).evaluate_packed(words), expected)
