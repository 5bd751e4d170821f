"""Arguments and options that several commands share, so that each means the same everywhere."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

import typer

from nandnet.limits import MAX_GATES
from nandnet.options import CompileOptions, ReadOptions
from nandnet.readers import FORMATS

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE", help="A file, - for standard input, a built-in's name or an expression."
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")]
ThresholdsFlag = Annotated[
    bool, typer.Option("--thresholds", help="Show each neuron's threshold, the negative of its bias.")
]
ByPositionFlag = Annotated[bool, typer.Option("--by-position", help="Pair the ports in order, not by name.")]
OutputOption = Annotated[
    list[str] | None, typer.Option("--output", metavar="NAME", help="Take only this output. May be repeated.")
]
ReferenceArgument = Annotated[str, typer.Argument(metavar="REFERENCE", help="The SOURCE that is right.")]

_reading_option = functools.partial(typer.Option, rich_help_panel="Reading a source")
_compiling_option = functools.partial(typer.Option, rich_help_panel="Compiling")


def _reading(
    format: Annotated[
        str | None,
        _reading_option("--format", metavar="NAME", help=f"Read the source as {', '.join(FORMATS)}."),
    ] = None,
    top: Annotated[
        str | None, _reading_option("--top", metavar="NAME", help="The module or model to read.")
    ] = None,
    outputs: Annotated[
        str, _reading_option("--outputs", metavar="A,B", help="The output columns of a truth table.")
    ] = "",
    missing_rows_dont_care: Annotated[
        bool,
        _reading_option("--missing-rows-dont-care", help="Rows that a truth table lacks may be anything."),
    ] = False,
    max_gates: Annotated[
        int, _reading_option("--max-gates", metavar="N", min=1, help="Refuse a larger circuit.")
    ] = MAX_GATES,
) -> ReadOptions:
    names = tuple(filter(None, map(str.strip, outputs.split(","))))
    return ReadOptions(format, top, names, missing_rows_dont_care, max_gates=max_gates)


def _compiling(
    optimize: Annotated[
        int | None,
        _compiling_option(
            "-O",
            "--optimize",
            metavar="0|1|2",
            help="0 translates gate by gate, 1 searches briefly for fewer neurons, 2 searches hard. "
            "The default is 1, but a network or a source of NANDs alone is kept as written.",
        ),
    ] = None,
    basis: Annotated[
        str | None,
        _compiling_option(
            "--basis", metavar="nand|threshold", help="NAND neurons only, or any integer weights."
        ),
    ] = None,
    max_fanin: Annotated[
        int | None,
        _compiling_option("--max-fanin", metavar="N", help="The most inputs of a threshold neuron."),
    ] = None,
    max_weight: Annotated[
        int | None,
        _compiling_option("--max-weight", metavar="N", help="The largest weight of a threshold neuron."),
    ] = None,
) -> CompileOptions:
    return CompileOptions(optimize, basis, max_fanin, max_weight)


OPTION_GROUPS: dict[object, Callable[..., object]] = {ReadOptions: _reading, CompileOptions: _compiling}


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command for Typer, with each ReadOptions or CompileOptions parameter spread into its options."""
    own = _parameters(command)
    groups = {each.name: OPTION_GROUPS[each.annotation] for each in own if _is_group(each)}
    members = {name: _parameters(make) for name, make in groups.items()}

    @functools.wraps(command)
    def expanded(**values: Any) -> None:
        for name, make in groups.items():
            values[name] = make(**{each.name: values.pop(each.name) for each in members[name]})
        command(**values)

    every = [member for each in own for member in members.get(each.name, [each])]
    expanded.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in every}
    return expanded


def _is_group(parameter: inspect.Parameter) -> bool:
    return any(parameter.annotation is group for group in OPTION_GROUPS)


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    hints = get_type_hints(function, include_extras=True)
    parameters = inspect.signature(function).parameters.values()
    return [each.replace(kind=each.KEYWORD_ONLY, annotation=hints[each.name]) for each in parameters]
