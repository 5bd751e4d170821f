"""From an annotated function to a Click command, with its options in groups in `--help`.

A positional parameter is an argument, and a keyword is an option. Two keywords stand for several options:
`target` for the fields of a NamedTuple, and `options` for those of a job's TypedDict.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import click

from nandnet.base.options import Option, choices, declared, flag, settled

REQUIRED = inspect.Parameter.empty
SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


class Command(click.Command):
    def __init__(self, name: str, function: Callable[..., int | None]) -> None:
        super().__init__(name, SETTINGS, help=inspect.getdoc(function))
        self._function, self._hints = function, get_type_hints(function)
        self._declarations: dict[str | None, Option] = {}
        for parameter, hint, option, is_argument in _parameters(function):
            self._declarations[parameter] = option
            self.params.append(_for_click(parameter, hint, option, is_argument))

    def invoke(self, ctx: click.Context) -> int | None:
        values = {name: [*value] if isinstance(value, tuple) else value for name, value in ctx.params.items()}
        if target := self._hints.get("target"):
            values["target"] = target(**{name: values.pop(name) for name in target._fields})
        if kind := self._hints.get("options"):
            shown = {name: hint for name, (hint, option) in declared(kind).items() if option.help}
            values["options"] = settled(kind, {at: _parsed(values.pop(at), shown[at]) for at in shown})
        return self._function(**values)

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [
            *(each.metavar or "" for each in self.params if isinstance(each, click.Argument)),
            "[OPTIONS]",
        ]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[Any]] = {"Arguments": [], "Options": []}
        for each in sorted(self.params, key=lambda each: self._is_shared(each.name)):
            option = self._declarations[each.name]
            if isinstance(each, click.Argument):
                sections["Arguments"].append(((option.metavar or "").strip("[]"), option.help))
            else:
                sections.setdefault(option.heading or "Options", []).append(each.get_help_record(ctx))
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def _is_shared(self, name: str | None) -> int:
        """What most commands take comes last, and reading after compiling."""
        return {"Compiling": 1, "Reading a source": 2}.get(self._declarations[name].heading or "", 0)


def _parameters(function: Callable[..., object]) -> Iterator[tuple[str, Any, Option, bool]]:
    """Each one's name, type and declaration, and whether it is an argument."""
    hints = get_type_hints(function, include_extras=True)
    for name, parameter in inspect.signature(function).parameters.items():
        if name == "target":
            yield from ((*field[:3], False) for field in _parameters(hints[name]))
        elif name == "options":
            yield from ((at, *each, False) for at, each in declared(hints[name]).items() if each[1].help)
        else:
            hint, option = get_args(hints[name])
            yield (
                name,
                hint,
                option._replace(default=parameter.default),
                parameter.kind != parameter.KEYWORD_ONLY,
            )


def _for_click(name: str, hint: Any, option: Option, is_argument: bool) -> click.Parameter:
    """Click reads flags, numbers and paths. Anything else stays text, for the job to check."""
    allowed = [*choices(hint)]
    kinds = set(get_args(hint)) - {NoneType} if get_origin(hint) in (Union, UnionType) else {hint}
    kind = type(allowed[0]) if allowed else kinds.pop() if len(kinds) == 1 else str
    is_list = get_origin(kind) is list
    kind = get_args(kind)[0] if is_list else kind
    settings: dict[str, Any] = {
        "type": {int: int, float: float, Path: click.Path(path_type=Path, readable=False)}.get(kind),
        "metavar": option.metavar or "|".join(map(str, allowed)) or None,
        "required": option.default is REQUIRED,
    }
    if option.default is not REQUIRED and not is_list:
        settings["default"] = "" if hint == Sequence[str] else option.default
    if is_argument:
        return click.Argument([name], nargs=-1 if is_list else 1, **settings)
    if kind is bool:
        settings["is_flag"] = True
    spellings = [*(option.spelled or flag(name)).split(), name]
    has_default = bool(settings.get("default"))
    return click.Option(spellings, help=option.help, multiple=is_list, show_default=has_default, **settings)


def _parsed(value: Any, hint: Any) -> Any:
    return tuple(filter(None, map(str.strip, value.split(",")))) if hint == Sequence[str] else value
