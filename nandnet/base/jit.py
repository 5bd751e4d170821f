"""Compiling a search with numba, and keeping the machine code on disk. Importing this loads numba."""

from __future__ import annotations

import gc
import logging
import os
import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numba
from numba.core import caching, event, serialize


class _Zipped(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """For zlib's checksum: damaged machine code must never be run."""

    def reduce(self, result: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)))

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so one that cannot be read or written is dropped, and the work goes on."""

    _impl_class = _Zipped
    other_source = ""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), zlib.crc32(self.other_source.encode())

    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:  # numba puts it round each load and save
        try:
            yield
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                os.remove(self._cache_file._index_path)


def cached_jit(function: Callable[..., Any], what: str, other_source: str = "", /, **options: Any) -> Any:
    """On a cache miss, the user hears that `what` is being compiled.

    numba watches the function's own file. `other_source` is code from elsewhere that it calls.
    """
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache folder can be written
        compiled._cache = _Cache(function)
        compiled._cache.other_source = other_source

    class OnCacheMiss(event.Listener):  # type: ignore[misc]
        """Compiling makes millions of objects that stay in use, so looking for garbage only slows it."""

        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"] is compiled:
                logging.getLogger("nandnet").warning("compiling %s for this machine; this happens once", what)
                self.was_collecting = gc.isenabled()
                gc.disable()

        def on_end(self, ended: Any) -> None:
            if ended.data["dispatcher"] is compiled and self.was_collecting:
                gc.enable()

    event.register("numba:compile", OnCacheMiss())
    return compiled
