"""Outside programs that judge our results. A test that needs a missing one skips, except in CI."""

import json
import os
import shutil
import subprocess
from fractions import Fraction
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


def abc_finds_equivalent(first, second, by_position=True):
    report = abc(f"cec {'-n' * by_position} {first} {second}")
    assert "Networks are" in report, report
    return "Networks are equivalent" in report


def blif_from_saved_weights(saved, blif):
    """Write each neuron of a saved network as the rows on which it fires, without using nandnet."""
    document = json.loads(Path(saved).read_text(encoding="utf-8"), parse_float=Fraction)
    names = [*document["inputs"], *(neuron["name"] for neuron in document["neurons"])]
    net = {name: f"s{number}" for number, name in enumerate(names)}
    lines = [
        ".model saved",
        " ".join([".inputs", *(net[name] for name in document["inputs"])]),
        " ".join([".outputs", *(f"o{number}" for number in range(len(document["outputs"])))]),
    ]
    for neuron in document["neurons"]:
        weights = neuron["weights"]
        firing = [
            "".join(map(str, row)) + " 1"
            for row in product((0, 1), repeat=len(weights))
            if neuron["bias"] + sum(w * bit for w, bit in zip(weights.values(), row, strict=True)) > 0
        ]
        sources = [net[name] for name in weights] if firing else []
        lines += [" ".join([".names", *sources, net[neuron["name"]]]), *firing]
    for number, output in enumerate(document["outputs"]):
        lines += [f".names {net[output['source']]} o{number}", "1 1"]
    Path(blif).write_text("\n".join([*lines, ".end", ""]))
    return blif
