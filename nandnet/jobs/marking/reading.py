"""Reading answers in a second process, which can be stopped at the time limit, and may crash alone."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import chdir, suppress
from pathlib import Path

from nandnet.base.errors import NandnetError
from nandnet.bits.effort import OutOfEffort
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.jobs.marking.typed import read_answer
from nandnet.readers.options import ReadOptions


class Reader:
    """It starts when it is first needed, and again after it was stopped."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if self._process is None:
            paths = os.pathsep.join(map(os.path.abspath, sys.path))
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__} as reading; reading.serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": paths, "TMPDIR": str(self._scratch)},
                start_new_session=True,  # so that Yosys and GHDL can be stopped with it
            )
            if not self._ask(None):  # no student waits for its imports
                self.close()
                raise NandnetError(f"cannot start {sys.executable} to read the answers")

    def read(
        self, folder: Path, name: str, options: ReadOptions, inputs: Sequence[str], deadline: float
    ) -> Circuit | Network:
        """Messages name files from `folder`. `inputs` are the exercise's."""
        self.start()
        seconds = min(deadline - time.monotonic(), threading.TIMEOUT_MAX)
        if seconds <= 0:
            raise OutOfEffort
        alarm = threading.Timer(seconds, self._kill)
        alarm.start()
        try:
            reply = self._ask((folder, name, options, inputs))
        finally:
            alarm.cancel()
            alarm.join()
        if not reply or time.monotonic() >= deadline:
            self.close()
            if time.monotonic() >= deadline:
                raise OutOfEffort
            raise NandnetError("the reader crashed on this file")
        result: Circuit | Network | NandnetError = pickle.loads(reply)  # our own process wrote it
        if isinstance(result, NandnetError):
            raise result
        return result

    def close(self) -> None:
        if self._process is not None:
            self._kill()
            with suppress(OSError), self._process:  # which closes its pipes, and waits
                self._process = None

    def _ask(self, request: object) -> bytes:
        """Empty if the process has ended."""
        assert self._process and self._process.stdin and self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return bytes(pickle.load(self._process.stdout))
        return b""

    def _kill(self) -> None:
        assert self._process
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints is no reply
    with suppress(EOFError, BrokenPipeError):
        while True:
            request = pickle.load(sys.stdin.buffer)
            # Wrapped twice, so that a reply that cannot be rebuilt leaves nothing behind in the pipe.
            pickle.dump(pickle.dumps(request and _reply(*request)), replies)
            replies.flush()


def _reply(
    folder: Path, name: str, options: ReadOptions, inputs: Sequence[str]
) -> Circuit | Network | NandnetError:
    try:
        with chdir(folder):
            return read_answer(Path(name), options, inputs)
    except NandnetError as error:
        return error
    except Exception as error:
        return NandnetError(f"nandnet failed on this file: {error!r}")
