"""How an option is declared, once, for both Python and the command line.

A job's options are a TypedDict, which types its keywords. The annotation of each holds an `Option`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from types import NoneType
from typing import Any, Literal, NamedTuple, TypeVar, cast, get_args, get_origin, get_type_hints

from nandnet.base.errors import NandnetError, did_you_mean

Options = TypeVar("Options", bound=Mapping[str, object])
Value = TypeVar("Value")


class Option(NamedTuple):
    help: str | None  # None keeps it off the command line
    metavar: str | None = None
    default: Any = None
    heading: str | None = None  # in --help
    spelled: str | None = None  # its flags, where they are not just its name


@cache
def declared(kind: type) -> dict[str, tuple[Any, Option]]:
    """The type and the declaration of each option."""
    return {name: get_args(hint) for name, hint in get_type_hints(kind, include_extras=True).items()}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def settled(kind: type[Options], given: Mapping[str, Any]) -> Options:
    """Every option of this kind, as it was given or else with its default."""
    known = declared(kind)
    for name, value in given.items():
        if name not in known:
            hint = did_you_mean(name, known) or f"the options include {', '.join(known)}"
            raise NandnetError(f"there is no option {name}", hint=hint)
        if value != known[name][1].default:
            chosen(name, value, known[name][0])
    return cast(Options, {name: given.get(name, option.default) for name, (_, option) in known.items()})


def chosen(name: str, value: Value, hint: Any) -> Value:
    """The value, if it is among those of a Literal."""
    allowed = [*choices(hint)]
    if allowed and value not in allowed and not (value is None and NoneType in get_args(hint)):
        *others, last = map(str, allowed)
        raise NandnetError(f"{flag(name)} is {', '.join(others)} or {last}, not {value!r}")
    return value


def choices(hint: Any) -> Iterator[Any]:
    """The values of a Literal, which may stand in a union with None."""
    for part in (hint, *get_args(hint)):
        if get_origin(part) is Literal:
            yield from get_args(part)
