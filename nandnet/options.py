"""The options for reading and compiling. The command line and Python both use these two classes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from nandnet.errors import NandnetError, did_you_mean
from nandnet.limits import MAX_GATES

BASES = ("nand", "threshold")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None  # overrides the file's extension
    top: str | None = None  # the module or model to read
    outputs: Sequence[str] = ()  # the output columns of a truth table
    missing_rows_dont_care: bool = False
    siblings: bool = True  # whether sub-modules may be looked for in the files beside this one
    max_gates: int = MAX_GATES


@dataclass(frozen=True)
class CompileOptions:
    optimize: int | None = None
    basis: str | None = None
    max_fanin: int | None = None
    max_weight: int | None = None

    def __post_init__(self) -> None:
        if self.optimize not in (None, 0, 1, 2):
            raise NandnetError(f"the optimisation level is 0, 1 or 2, not {self.optimize!r}")
        if self.basis not in (None, *BASES):
            raise NandnetError(f"the basis is {' or '.join(BASES)}, not {self.basis!r}")
        if self.basis != "threshold" and (self.max_fanin, self.max_weight) != (None, None):
            raise NandnetError(
                "bounds on fan-in and weight apply to the threshold basis only", hint="add --basis threshold"
            )


def sort_options(keywords: Mapping[str, Any], *groups: type[Any]) -> list[Any]:
    """One value of each of these option classes, from a function's keyword arguments."""
    names = [[field.name for field in fields(group)] for group in groups]
    known = [name for each in names for name in each]
    if unknown := [name for name in keywords if name not in known]:
        hint = did_you_mean(unknown[0], known) or f"the options include {', '.join(known)}"
        raise NandnetError(f"there is no option {unknown[0]}", hint=hint)
    return [
        group(**{name: keywords[name] for name in each if name in keywords})
        for group, each in zip(groups, names, strict=True)
    ]
