"""Keyword arguments that stand for the fields of option classes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from nandnet.errors import NandnetError, did_you_mean


def split_keywords(keywords: Mapping[str, Any], *groups: type, own: Iterable[str] = ()) -> list[Any]:
    """One instance of each dataclass in `groups`. `own` are the caller's other keywords, for the hint."""
    names = {group: [field.name for field in fields(group)] for group in groups}
    known = [*own, *(name for each in names.values() for name in each)]
    for name in keywords:
        if name not in known:
            hint = did_you_mean(name, known) or f"the options are {', '.join(known)}"
            raise NandnetError(f"there is no option {name}", hint=hint)
    return [group(**{name: keywords[name] for name in names[group] if name in keywords}) for group in groups]
