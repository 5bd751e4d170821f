"""Telling the user of a network that was only sampled, whichever feature compiled it."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from nandnet.ir.verdict import Verdict

_log = logging.getLogger("nandnet.unproved")


def warn_if_unproved(check: Verdict) -> None:
    if check.status == "undecided":
        _log.warning("warning: the network is not proved: %s", check.explanation)


@contextmanager
def unproved_warnings() -> Iterator[list[logging.LogRecord]]:
    """Collects those warnings instead of showing them."""
    warnings: list[logging.LogRecord] = []

    def hold_back(warning: logging.LogRecord) -> bool:
        warnings.append(warning)
        return False

    _log.addFilter(hold_back)
    try:
        yield warnings
    finally:
        _log.removeFilter(hold_back)
