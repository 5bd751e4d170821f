"""Whatever goes wrong around a command, its exit status still tells the truth."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from nandnet.ir.verdict import Verdict

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and a shell")


INTERRUPTED_PROOFS = """
import signal, time
from itertools import combinations
from nandnet.bits.program import BitBuilder, balanced
from nandnet.bits.effort import Effort
from nandnet.bits.sat import Solver

signal.signal(signal.SIGINT, signal.default_int_handler)
logic = BitBuilder(15 * 14)  # 15 pigeons in 14 holes, which no solver settles
pigeons = [logic.inputs[at::15] for at in range(15)]
rules = [balanced(logic.or_, holes) for holes in pigeons]
rules += [logic.and_(*pair) ^ 1 for hole in zip(*pigeons) for pair in combinations(hole, 2)]
solver = Solver(logic.nodes, Effort())
solver.can_all_hold(rules, 1)
for work in [lambda: solver.can_all_hold(rules, 10**9), lambda: time.sleep(20)] * 2:
    try:
        print("working", flush=True)
        work()
    except KeyboardInterrupt:
        print("caught", flush=True)
print(solver.can_all_hold(rules[:15], 1000))
"""


@posix_only
def test_ctrl_c_in_the_solver_can_be_caught_again_and_again():
    command = [sys.executable, "-c", INTERRUPTED_PROOFS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            for _ in range(4):
                assert process.stdout.readline() == "working\n"
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.1)
                process.send_signal(signal.SIGINT)
                assert process.stdout.readline() == "caught\n"
            assert (process.stdout.read(), process.wait()) == ("True\n", 0)
        finally:
            process.kill()


def double(x):
    return 2 * x


@pytest.fixture
def compiles_anew(tmp_path, monkeypatch, caplog):
    """Runs a function through a cache in tmp_path, and says whether it had to be compiled."""
    from nandnet.base.jit import cached_jit

    def run():
        caplog.clear()
        assert cached_jit(double, "a test")(21) == 42
        return "compiling a test" in caplog.text

    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    return run


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"garbage" * 99,
        lambda data: data[: len(data) // 4] + bytes(64) + data[len(data) // 4 + 64 :],
    ],
    ids=["empty", "cut", "garbage", "hole"],
)
def test_a_damaged_cache_heals(compiles_anew, tmp_path, pattern, damage):
    assert compiles_anew()
    [file] = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles_anew(), compiles_anew()] == [True, False]


@pytest.mark.parametrize("step", ["IndexDataCacheFile._save_index", "IndexDataCacheFile._save_data"])
def test_a_cache_that_cannot_be_written_is_done_without(compiles_anew, monkeypatch, tmp_path, step):
    with monkeypatch.context() as patch:
        patch.setattr(f"numba.core.caching.{step}", raising(OSError(28, "No space left on device")))
        assert compiles_anew()
    assert not list(tmp_path.rglob("*.nbi"))  # it might name the machine code of an older version
    assert [compiles_anew(), compiles_anew()] == [True, False]


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    "error", [KeyError("k"), EOFError(), RecursionError(), SystemExit(1), SystemExit("no")]
)
def test_an_unexpected_exception_is_a_fault_and_not_a_difference(cli, monkeypatch, error):
    monkeypatch.setattr("nandnet.jobs.compiler.check_compiled", raising(error))
    status, out, err = cli("compile", "and")
    assert (status, out) == (2, "")
    assert "a fault in nandnet" in err
    assert "Traceback" not in err


@posix_only
@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("verify and and >&-", 0, ""),
        ("verify and or >&- 2>&- <&-", 1, ""),
        ("compile - <&-", 2, "error: "),
        ("compile - 0>/dev/null", 2, "error: cannot read standard input"),
        ("compile no_such_file.v 2>&-", 2, ""),
        ("table and >/dev/full", 2, "error: [Errno 28] No space left"),
        ("table and >/dev/full 2>/dev/full", 2, ""),
        ("table and -o and.csv 2>/dev/full", 0, ""),
        ("--no-such-option 2>/dev/full", 2, ""),
    ],
)
def test_closed_and_full_streams(tmp_path, line, status, message):
    if "/dev/full" in line and not os.path.exists("/dev/full"):
        pytest.skip("there is no /dev/full")
    command = ["sh", "-c", f'"$0" -m nandnet {line}', sys.executable]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (status, "")
    assert result.stderr.startswith(message)
    assert bool(result.stderr) == bool(message)


@pytest.mark.parametrize(
    "line",
    [
        "compile xor -o out.json",
        "compile xor --json -o out.v",
        "draw xor -o out.dot",
        "lesson xor -o out.html",
        "table xor -O1 -o out.csv",
        "eval xor a=1 b=0 -O1 -o out.csv",
        "eval xor a=1 b=0 --trace -o out.md",
        "learn and --basis nand -o out.json",
    ],
)
def test_a_network_that_was_only_sampled_is_written_with_status_3(cli, monkeypatch, line):
    with monkeypatch.context() as patch:
        sampled = Verdict("undecided", "sampling", "only sampled")
        patch.setattr("nandnet.jobs.compiler.check_compiled", lambda *_: sampled)
        status, _, err = cli(*line.split())
    assert (status, err.count("not proved")) == (3, 1)
    assert Path(line.split()[-1]).stat().st_size
    assert cli(*line.split()).status == 0


def test_a_learned_network_that_is_not_proved_is_not_called_wrong(cli, monkeypatch):
    sampled = Verdict("undecided", "sampling", "only sampled")
    monkeypatch.setattr("nandnet.learning.data.check_compiled", lambda *_, **__: sampled)
    assert cli("learn", "and", "-o", "and.json").status == 3
    assert Path("and.json").exists()
