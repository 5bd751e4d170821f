"""Outside programs that judge our results. A test that needs a missing one skips, except in CI."""

import json
import os
import shutil
import subprocess
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import pytest


def program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    (pytest.fail if os.environ.get("NANDNET_REQUIRE_JUDGES") else pytest.skip)(f"{names[0]} is not installed")


def abc(script):
    command = [program("berkeley-abc", "yosys-abc", "abc"), "-q", script]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def abc_finds_equivalent(first, second, by_position=True, command="cec"):
    report = abc(f"{command} {'-n' * by_position} {first} {second}")
    assert "Networks are" in report, report
    return "Networks are equivalent" in report


def as_firing_rows(target, edges, bias, lines):
    """Add a neuron, whose edges are (weight, net) pairs, as the rows on which it fires."""
    firing = [
        "".join(map(str, row)) + " 1"
        for row in product((0, 1), repeat=len(edges))
        if bias + sum(weight * bit for (weight, _), bit in zip(edges, row, strict=True)) > 0
    ]
    sources = [source for _, source in edges] if firing else []
    lines += [" ".join([".names", *sources, target]), *firing]


def as_diagram(target, edges, bias, lines):
    """Add a neuron as a decision diagram on its running sum, since its rows may be too many to list."""
    edges = sorted(edges, key=lambda edge: -abs(edge[0]))
    one, zero = f"{target}_one", f"{target}_zero"
    lines.append(f".names {zero}\n.names {one}\n1")

    @cache
    def choice(source, high, low):
        lines.append(f".names {source} {high} {low} d{len(lines)}\n11- 1\n0-1 1")
        return f"d{len(lines) - 1}"

    @cache
    def fires(at, total):
        if total + sum(min(weight, 0) for weight, _ in edges[at:]) > 0:
            return one
        if total + sum(max(weight, 0) for weight, _ in edges[at:]) <= 0:
            return zero
        high, low = fires(at + 1, total + edges[at][0]), fires(at + 1, total)
        return low if high == low else choice(edges[at][1], high, low)

    lines.append(f".names {fires(0, bias)} {target}\n1 1")


def blif_from_saved_weights(saved, blif, add_neuron=as_firing_rows):
    """Write the logic of a saved network from its weights, without using nandnet."""
    document = json.loads(Path(saved).read_text(encoding="utf-8"), parse_float=Fraction)
    state = document.get("state", [])
    names = [*document["inputs"], *(each["name"] for each in state + document["neurons"])]
    net = {name: f"s{number}" for number, name in enumerate(names)}
    lines = [
        ".model saved",
        " ".join([".inputs", *(net[name] for name in document["inputs"])]),
        " ".join([".outputs", *(f"o{number}" for number in range(len(document["outputs"])))]),
    ]
    lines += [f".latch {net[each['next']]} {net[each['name']]} {each['initial']}" for each in state]
    for neuron in document["neurons"]:
        edges = [(weight, net[name]) for name, weight in neuron["weights"].items()]
        add_neuron(net[neuron["name"]], edges, neuron["bias"], lines)
    for number, output in enumerate(document["outputs"]):
        lines += [f".names {net[output['source']]} o{number}", "1 1"]
    Path(blif).write_text("\n".join([*lines, ".end", ""]))
    return blif
