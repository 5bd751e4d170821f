"""Compiling a search with numba, and keeping the machine code on disk. Importing this loads numba."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event


def cached_jit(
    function: Callable[..., Any], what: str, prepare: Callable[[], None] = lambda: None, **options: Any
) -> Any:
    """On a cache miss, the user hears that `what` is being compiled, and `prepare` runs first."""
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        compiled = numba.njit(**options)(function)

    class OnCacheMiss(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"] is compiled:
                logging.getLogger("nandnet").warning("compiling %s for this machine; this happens once", what)
                prepare()

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", OnCacheMiss())
    return compiled
