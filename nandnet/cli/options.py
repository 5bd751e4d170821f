"""Arguments and options that several commands share, so that each means the same everywhere."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any, get_type_hints

import typer

from nandnet.base.options import Option, choices, declared, flag, settled

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE", help="A file, - for standard input, a built-in's name or an expression."
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
ThresholdsFlag = Annotated[
    bool, typer.Option("--thresholds", help="Show each neuron's threshold, the negative of its bias.")
]
OutputOption = Annotated[
    list[str] | None, typer.Option("--output", metavar="NAME", help="Take only this output. May be repeated.")
]
BlankOption = Annotated[
    str | None,
    typer.Option(
        "--blank",
        metavar="weights|values",
        help="Make an exercise, with these left blank. With -o, its solution is written beside it.",
    ),
]
ThemeOption = Annotated[
    str, typer.Option("--theme", metavar="THEME", help="light, dark, transparent or dark-transparent.")
]
ReferenceArgument = Annotated[str, typer.Argument(metavar="REFERENCE", help="The SOURCE that is right.")]


def with_options_spread(command: Callable[..., None]) -> Callable[..., None]:
    """The command for Typer, with a parameter for each field of its `target` and of its `options`."""
    own = _parameters_of(command)
    kind = own.pop("options").annotation if "options" in own else None
    fields = _parameters_of(own["target"].annotation) if "target" in own else {}
    shown = {name: each for name, each in declared(kind).items() if each[1].help} if kind else {}

    @functools.wraps(command)
    def spread(**values: Any) -> None:
        if fields:
            values["target"] = own["target"].annotation(**{name: values.pop(name) for name in fields})
        given = {name: _from_text(hint, values.pop(name)) for name, (hint, _) in shown.items()}
        command(**values, **({"options": settled(kind, given)} if kind else {}))

    by_heading = sorted(shown.items(), key=lambda each: each[1][1].heading or "")
    every = [part for name, each in own.items() for part in (fields.values() if name == "target" else [each])]
    every += [_parameter(name, hint, option) for name, (hint, option) in by_heading]
    spread.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    spread.__annotations__ = {each.name: each.annotation for each in every}
    return spread


def _parameters_of(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    hints = get_type_hints(function, include_extras=True)
    return {
        name: each.replace(kind=each.KEYWORD_ONLY, annotation=hints[name])
        for name, each in inspect.signature(function).parameters.items()
    }


def _parameter(name: str, hint: Any, option: Option) -> inspect.Parameter:
    """Typer reads flags and numbers. Anything else stays text, for the job to check."""
    allowed = [*choices(hint)]
    plain = next((kind for kind in (bool, int, float) if hint in (kind, kind | None)), str)
    declaration = typer.Option(
        *filter(None, (option.short, flag(name))),
        help=option.help,
        metavar=option.metavar or "|".join(map(str, allowed)) or None,
        rich_help_panel=option.heading,
    )
    annotation = Annotated[(type(allowed[0]) if allowed else plain) | None, declaration]  # type: ignore[valid-type]
    default = "" if hint == Sequence[str] else option.default
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _from_text(hint: Any, value: Any) -> Any:
    return tuple(filter(None, map(str.strip, value.split(",")))) if hint == Sequence[str] else value
