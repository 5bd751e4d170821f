"""Choosing a back end for each job, and sharing the job among threads.

A faster back end takes longer to prepare. It is prepared once the time that it would have saved,
on earlier jobs and on this one, pays for it. However the jobs come, the total is then at most about
twice what the best choice would have cost with hindsight.
"""

from __future__ import annotations

import math
import os
import sys
import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from nandnet.base.errors import NandnetError
from nandnet.base.progress import progress_bar
from nandnet.bits.evaluation.numpy_backend import NumpyBackend, Words
from nandnet.bits.program import BitProgram

if TYPE_CHECKING:
    from nandnet.bits.evaluation.lookups import Cover

SHARE_SECONDS = 0.02  # a thread's turn, and so the longest wait after Ctrl-C
THREAD_SECONDS = 0.0003  # the least work that repays starting a thread
KERNEL_SECONDS = 0.1  # importing LLVM and compiling the kernel, once in a process
WORDS_GRAIN = 512  # shares are multiples of this, so that they hold whole blocks


class Backend(Protocol):
    threaded: bool

    def run(self, inputs: Words, outputs: Words) -> None: ...


class Cost(NamedTuple):
    """Seconds for each operation of a program on one core. Only their ratios decide anything."""

    prepare: float
    call: float
    word: float


COSTS = {
    "numpy": Cost(prepare=1.5e-6, call=5e-7, word=4e-10),
    "native": Cost(prepare=1.4e-5, call=1.5e-8, word=1e-10),
    "fused": Cost(prepare=4.2e-5, call=5e-9, word=3.5e-11),
}
SECONDS_PER_PORT_WORD = 6e-10


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Evaluator:
    """Runs one program, and is safe to share between threads.

    `backend` fixes the choice to a key of COSTS. `threads` is every core unless it is given.
    """

    def __init__(self, program: BitProgram, backend: str | None = None, threads: int | None = None) -> None:
        self.program = program
        self.threads = threads or core_count()
        self._savings = dict.fromkeys([backend] if backend else COSTS, 0.0)  # slowest first
        self.backend_name = next(iter(self._savings))
        self._backend: Backend | None = None
        self._choosing = threading.Lock()

    def run(self, words: ArrayLike, out: Words | None = None) -> Words:
        inputs = self._checked(words)
        outputs = room_for((len(self.program.outputs), inputs.shape[1]), out, inputs)
        backend = self.backend_for(inputs.shape[1])
        self.share_out(inputs.shape[1], lambda share: backend.run(inputs[:, share], outputs[:, share]))
        return outputs

    def backend_for(self, words: int, calls: int = 1) -> Backend:
        """The back end for so many calls on this many words, prepared if it is new."""
        with self._choosing:
            current = self._run_seconds(self.backend_name, words)
            for name in self._savings:
                self._savings[name] += calls * (current - self._run_seconds(name, words))
            best = max(self._savings, key=lambda name: self._savings[name] - self._prepare_seconds(name))
            if self._backend is None or best != self.backend_name:
                self._backend = self._prepare(best)
                self.backend_name = best
                names = list(self._savings)
                self._savings = dict.fromkeys(names[names.index(best) :], 0.0)
            return self._backend

    def share_out(
        self, words: int, work: Callable[[slice], object], max_words: int = sys.maxsize, calls: int = 1
    ) -> None:
        """Call `work` on slices that cover the job, on several threads where that helps.

        It stops early when a call returns something true. All earlier slices are still finished.
        """
        assert self._backend is not None
        cores = self.threads if self._backend.threaded else 1
        seconds = calls * self._run_seconds(self.backend_name, words) * cores
        threads = max(1, min(cores, int(seconds / THREAD_SECONDS)))
        shares = threads * math.ceil(seconds / SHARE_SECONDS / threads) or 1
        grain = WORDS_GRAIN if self._backend.threaded else 8 * WORDS_GRAIN
        size = max(1, math.ceil(min(words / shares, max_words) / grain)) * grain
        starts = range(0, words, size)
        _in_threads(starts, lambda start: work(slice(start, min(start + size, words))), threads)

    def _run_seconds(self, name: str, words: int) -> float:
        cost, program = COSTS[name], self.program
        ports = program.input_count + len(program.outputs)
        each_word = len(program.operations) * cost.word + ports * SECONDS_PER_PORT_WORD
        threads = 1 if name == "numpy" else self.threads
        return (len(program.operations) + ports) * cost.call + words * each_word / threads

    def _prepare_seconds(self, name: str) -> float:
        if name == self.backend_name and self._backend is not None:
            return 0.0
        is_first_native = name != "numpy" and "nandnet.bits.evaluation.native_backend" not in sys.modules
        already_done = COSTS["native"].prepare if "_cover" in vars(self) else 0.0
        each = COSTS[name].prepare - already_done
        return len(self.program.operations) * each + (KERNEL_SECONDS if is_first_native else 0)

    def _prepare(self, name: str) -> Backend:
        if name == "numpy":
            return NumpyBackend(self.program)
        from nandnet.bits.evaluation.native_backend import NativeBackend

        return NativeBackend(self._cover, fused=name == "fused")

    @cached_property
    def _cover(self) -> Cover:
        from nandnet.bits.evaluation.lookups import cover

        return cover(self.program)

    def _checked(self, words: ArrayLike) -> Words:
        hint = "evaluate() takes ordinary rows of 0 and 1"
        if not isinstance(words, np.ndarray) or words.dtype != np.uint64:
            found = words.dtype if isinstance(words, np.ndarray) else type(words).__name__
            raise NandnetError(f"packed words must be a uint64 array, not {found}", hint=hint)
        if words.ndim != 2 or len(words) != self.program.input_count:
            shape = f"({self.program.input_count}, n)"
            raise NandnetError(f"packed words must have shape {shape}, not {words.shape}", hint=hint)
        is_usable = words.strides[1] == words.itemsize and words.flags.aligned
        return np.asarray(words) if is_usable else np.array(words, order="C")


def room_for(shape: tuple[int, ...], out: Words | None, inputs: Words) -> Words:
    """An array for the results. The caller's own saves the time that fresh memory takes."""
    if out is None:
        return np.empty(shape, np.uint64)
    fits = isinstance(out, np.ndarray) and out.dtype == np.uint64 and out.shape == shape and out.flags.carray
    if not fits or np.may_share_memory(out, inputs):
        raise NandnetError(
            f"out must be a writable, contiguous uint64 array of shape {shape}, apart from the inputs"
        )
    return out


def _in_threads(starts: range, work: Callable[[int], object], threads: int) -> None:
    """This thread works too, so that Ctrl-C reaches it between two shares."""
    waiting = iter(starts)
    taking, stop = threading.Lock(), threading.Event()
    failures: list[BaseException] = []

    def take_turns(report: Callable[[float], None]) -> None:
        try:
            while not stop.is_set():
                with taking:
                    start = next(waiting, None)
                if start is None or work(start):
                    break
                report(start)
        except BaseException as failure:
            failures.append(failure)
        finally:
            stop.set()

    helpers = [threading.Thread(target=take_turns, args=(lambda _: None,)) for _ in range(threads - 1)]
    for helper in helpers:
        helper.start()
    with progress_bar("Evaluating", starts.stop) as report:
        take_turns(report)
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
