"""How a value's convenience methods, such as `net.save()`, reach the features that are built on it."""

from __future__ import annotations

import pkgutil
from typing import Any

# The place of each feature, as "module:name". `nandnet/__init__.py` fills it in.
PLACES: dict[str, str] = {}


def feature(name: str) -> Any:
    """Imported on first use, so that nobody waits for a feature that they do not need."""
    return pkgutil.resolve_name(PLACES[name])
