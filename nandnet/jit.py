"""Compiling a search with numba, and keeping the machine code on disk. Importing this loads numba."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numba


def cached_jit(function: Callable[..., Any], **options: Any) -> Any:
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        return numba.njit(**options)(function)
