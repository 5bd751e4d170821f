"""Karnaugh maps. `loops` finds what each shows, `squares` draws it, and a legend here says what it means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.text import count, list_names
from nandnet.drawing.figure import Picture
from nandnet.drawing.karnaugh.loops import Map, maps_of
from nandnet.drawing.karnaugh.squares import TAG_RADIUS, TEXT_SIZE, Squares, colour_of, square_side, tag
from nandnet.drawing.lettering import text_width, visible
from nandnet.drawing.scene import Role, Shape, bounds, label_from, moved, side_by_side
from nandnet.ir.network import Network
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, objective_for, run_stages
from nandnet.passes.rewrite import cone
from nandnet.readers.loading import Loadable, load_with

MIN_INPUTS, MAX_INPUTS = 2, 6
MAX_MAPS = 16

MARGIN = 20
LINE = 30  # of the legend
MAX_LINE_WIDTH = 520


def karnaugh_map(source: Loadable, output: str | Sequence[str] | None, options: CompileOptions) -> Picture:
    """As in a truth table, the values are the source's, or with options for compiling the network's."""
    function = load_with(source, options)
    if options["unroll"] is not None:
        function = run_stages(function, options).network
    if output:
        chosen = cone(function, output, keep_inputs=True)
        function = chosen if len(chosen.inputs) <= MAX_INPUTS else cone(function, output)
    _check_size(len(function.inputs), len({*function.outputs}))
    options = options | {"unroll": None}
    if asks_to_compile(options) or objective_for(function, options) is None:
        function = run_stages(function, options).network
    charts = [*maps_of(function, function if isinstance(function, Network) else None)]
    title = f"{list_names(function.outputs, most=8)}: {count(len(charts), 'Karnaugh map')}"
    description = " ".join(f"{_sum_of_products(chart)}." for chart in charts)
    side = square_side(charts)
    return Picture(
        side_by_side([_panel(chart, side) for chart in charts]),
        visible(title, 200),
        visible(description, 2000),
    )


def _check_size(inputs: int, outputs: int) -> None:
    message = f"a Karnaugh map has {MIN_INPUTS} to {MAX_INPUTS} inputs, not {inputs:,}"
    if inputs > MAX_INPUTS:
        raise LimitError(message, hint="choose an --output that reads fewer, or use `nandnet simplify`")
    if inputs < MIN_INPUTS:
        raise NandnetError(message, hint="use `nandnet table`")
    if not 0 < outputs <= MAX_MAPS:
        message = f"a figure holds 1 to {MAX_MAPS} Karnaugh maps, one for each output, not {outputs:,}"
        raise LimitError(message, hint="choose some with --output")


def _sum_of_products(chart: Map) -> str:
    return (
        f"{chart.shown[chart.output]} = {' + '.join(chart.product(loop.term) for loop in chart.loops) or 0}"
    )


def _panel(chart: Map, side: int) -> list[Shape]:
    """The output's name is at the top left of its map, and the legend on the right."""
    squares = [*Squares(chart, side).shapes()]
    low, high = bounds(squares)
    name = label_from(low - LINE * 0.4j, chart.shown[chart.output], 1.3 * TEXT_SIZE, Role.OUTPUT)
    return [name, *squares, *moved(_legend(chart), high.real + 2 * MARGIN + TAG_RADIUS * 1j)]


def _legend(chart: Map) -> Iterator[Shape]:
    """A line for each loop, with its term and its neuron. Then the output, as logic and as a neuron."""
    terms = [chart.product(loop.term) for loop in chart.loops]
    indent = 2 * TAG_RADIUS + 12
    second = indent + max((text_width(term, TEXT_SIZE) for term in terms), default=0) + MARGIN
    for line, (loop, term) in enumerate(zip(chart.loops, terms, strict=True)):
        yield from tag(loop, colour_of(loop, chart), TAG_RADIUS + line * LINE * 1j)
        for x, text in (indent, term), (second, chart.neuron_of(loop)):
            yield label_from(complex(x, line * LINE), text, TEXT_SIZE, Role.LOOP_TEXT)
    formulas = (step.formula(chart.shown) for step in chart.neurons)
    lines = (line for text in [_sum_of_products(chart), *formulas] for line in _wrapped(text))
    for line, (x, text) in enumerate(lines, len(terms)):
        yield label_from(complex(x, (line + 0.4) * LINE), text, TEXT_SIZE, Role.LOOP_TEXT)


def _wrapped(text: str) -> Iterator[tuple[float, str]]:
    """A sum in lines, each with its indent."""
    indent, (line, *terms) = 0, text.split(" + ")
    for term in terms:
        if text_width(f"{line} + {term}", TEXT_SIZE) > MAX_LINE_WIDTH:
            yield indent, line
            indent, line = MARGIN, ""
        line = f"{line} + {term}".lstrip()
    yield indent, line
