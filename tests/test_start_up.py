"""A small job does not wait for the libraries that only large ones need."""

import subprocess
import sys

import pytest

HEAVY = {"highspy", "llvmlite", "matplotlib", "networkx", "numba", "onnx", "pysat", "rich", "torch"}
HALF_ADDER = "sum = a ^ b; carry = a & b"


def heavy_libraries_after(code):
    script = f"import sys, nandnet\n{code}\nprint(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return HEAVY & set(printed.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    "code",
    [
        "",
        f"assert nandnet.compile({HALF_ADDER!r}).check",
        f"from nandnet.cli.main import run; assert run(['compile', {HALF_ADDER!r}]) == 0",
        "from nandnet.cli.main import run; assert run(['learn', 'a & b']) == 0",
    ],
    ids=["import", "compile", "compile command", "learn command"],
)
def test_no_heavy_library_is_loaded(code):
    assert heavy_libraries_after(code) == set()


def test_a_library_is_loaded_when_it_is_needed():
    assert "networkx" in heavy_libraries_after("nandnet.compile('a & b').to_networkx()")
