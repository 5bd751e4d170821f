import json
import random
from itertools import product

import numpy as np
import pytest

import nandnet
from nandnet import CheckError, LimitError, NandnetError
from nandnet.threshold import separation, single_neuron
from nandnet.threshold.separation import Clash, Plane, separate
from tests.support import naive


def column_of(number, width):
    return np.array([number >> row & 1 for row in range(1 << width)], np.uint8)


def table_file(folder, column):
    width = len(column).bit_length() - 1
    rows = [",".join(map(str, [*row, cell])) for row, cell in zip(naive.all_rows(width), column, strict=True)]
    path = folder / "table.csv"
    path.write_text("\n".join([",".join([*"abcdefgh"[:width], "y"]), *rows]) + "\n")
    return path


def assert_contradiction(answer, source):
    circuit = nandnet.load(source)
    index = circuit.outputs.index(answer.output)
    assert len(answer.firing_rows) == len(answer.silent_rows) > 0
    for name in answer.firing_rows[0]:
        assert sum(row[name] for row in answer.firing_rows) == sum(row[name] for row in answer.silent_rows)
    for value, rows in ((1, answer.firing_rows), (0, answer.silent_rows)):
        for row in rows:
            assert naive.outputs(circuit, [row.get(name, 0) for name in circuit.inputs])[index] == value


@pytest.mark.parametrize(("width", "expected"), [(0, 2), (1, 4), (2, 14), (3, 104), (4, 1882)])
def test_the_known_number_of_functions_fit_one_neuron(width, expected):
    answers = [separate(column_of(number, width)) for number in range(1 << (1 << width))]
    assert sum(isinstance(answer, Plane) for answer in answers) == expected
    assert all(len(answer.ones) == 2 for answer in answers if isinstance(answer, Clash))


def test_weights_are_the_smallest_that_brute_force_finds():
    rows, least = naive.all_rows(3), {}
    for *weights, bias in product(range(-3, 4), range(-3, 4), range(-3, 4), range(-9, 10)):
        column = tuple(int(np.dot(weights, row) + bias > 0) for row in rows)
        least[column] = min(least.get(column, 99), sum(map(abs, weights)))
    assert len(least) == 104
    for column, size in least.items():
        assert sum(map(abs, separate(np.array(column, np.uint8)).weights)) == size


@pytest.mark.parametrize("width", [5, 8, 12])
def test_a_random_neuron_is_found_again_from_its_nands(width):
    rng = random.Random(width)
    weights = [rng.randint(-500, 500) for _ in range(width)]
    terms = " ".join(f"{weight:+}*x{at}" for at, weight in enumerate(weights))
    nands = nandnet.compile(f"y = step({-sum(weights) // 2} {terms})", optimize=0)
    answer = single_neuron(nands)
    assert answer and len(answer.network.neurons) == 1
    assert nandnet.verify(nands, answer.network)


@pytest.mark.parametrize(
    "source", ["xor", "mux", "y = a&b | c&d", "y = a&b&c | d&e&f", "y = a&(b|c&d) | b&c&(d|e) | a&e&f&g"]
)
def test_the_rows_of_a_refusal_contradict_each_other(source):
    answer = single_neuron(source)
    assert not answer and answer.network is None
    assert_contradiction(answer, source)


def test_dont_cares_may_come_out_either_way(tmp_path):
    assert not single_neuron(table_file(tmp_path, "0110"))
    assert naive.columns(single_neuron(table_file(tmp_path, "011-")).network) == {"y": "0111"}


def test_dont_cares_can_hide_a_clash_that_needs_six_rows(tmp_path):
    ones, zeros = ["100100", "010010", "001001"], ["100010", "010001", "001100"]
    column = ["1" if (row := f"{n:06b}") in ones else "0" if row in zeros else "-" for n in range(64)]
    path = table_file(tmp_path, column)
    answer = single_neuron(path)
    assert len(answer.firing_rows) == 3
    assert_contradiction(answer, path)


def test_a_wrong_answer_from_the_solver_is_caught(monkeypatch):
    monkeypatch.setattr(separation, "_solve", lambda column: Plane((1, 1), 0))
    with pytest.raises(CheckError):
        single_neuron("and")


def test_only_the_inputs_that_an_output_reads_count_towards_the_limit():
    assert single_neuron("adder:32", "sum[0]").firing_rows[0].keys() == {"a[0]", "b[0]"}
    with pytest.raises(LimitError, match="reads 64 inputs; the limit for one neuron is 20"):
        single_neuron("adder:32", "sum[32]")


def test_an_output_must_be_chosen_and_exist():
    with pytest.raises(NandnetError, match="choose one of sum, carry"):
        single_neuron("half_adder")
    with pytest.raises(NandnetError, match="did you mean carry"):
        single_neuron("half_adder", "cary")


def test_the_command_shows_weights_in_either_form(cli):
    assert cli("neuron", "weekend")[:2] == (
        0,
        "One neuron can compute go. With the smallest integer weights:\n"
        "  go = step(1*sunny + 2*friends + 1*lift - 1)\n",
    )
    assert "1*lift > 1)" in cli("neuron", "weekend", "--thresholds").out


def test_the_command_explains_a_refusal(cli):
    result = cli("neuron", "xor")
    assert result.status == 1
    assert "w(a) + w(b) + 2*bias   > 0" in result.out and "w(a) + w(b) + 2*bias  <= 0" in result.out


def test_the_command_answers_for_each_output(cli):
    result = cli("neuron", "half_adder", "--json")
    sum_, carry = json.loads(result.out)["outputs"]
    assert (result.status, sum_["possible"], len(sum_["firing_rows"])) == (1, False, 2)
    assert (carry["weights"], carry["bias"], carry["threshold"]) == ({"a": 1, "b": 1}, -1, 1)
    assert cli("neuron", "half_adder", "--output", "carry").status == 0
