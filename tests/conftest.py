import io
import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from nandnet.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would ignore it


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("NANDNET_CORPUS")
    if not folder:
        pytest.skip("set NANDNET_CORPUS to the folder of public benchmark circuits")
    return Path(folder).resolve()


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run_command
