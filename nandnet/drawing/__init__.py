"""Pictures of a circuit turning into a network.

`story` compiles the source, `layout` finds its places, and `views` sets it out as a `scene` of plain shapes,
which `painters` turn into files. `dot` writes the graph itself, for other tools. `machines`, `karnaugh` and
`plots` make scenes of what a source does, rather than of how it is wired.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, Unpack, overload

from numpy.typing import ArrayLike

from nandnet.base.errors import LimitError, NandnetError, did_you_mean
from nandnet.base.options import chosen, settled
from nandnet.drawing.exercise import Blank
from nandnet.drawing.fault import fault_figure
from nandnet.drawing.figure import Figure, Picture, Slides, figure_of
from nandnet.drawing.machines.state_diagram import state_diagram
from nandnet.drawing.machines.timing_diagram import timing_diagram
from nandnet.drawing.painters.themes import Theme
from nandnet.drawing.plots.boundary import boundary_picture
from nandnet.drawing.story import story_of
from nandnet.drawing.views.notation import is_plain
from nandnet.drawing.views.tile import View
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.ir.network import Network
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, run_stages
from nandnet.readers.loading import Loadable, load_with

__all__ = ["Figure", "Picture", "Slides", "draw", "fault_figure", "notebook_svg", "own_view"]

MACHINE_VIEWS = ("states", "timing")
ViewName = Literal["circuit", "gates", "perceptrons", "merged", "network", "blocks"]
VIEWS = (*(view.value for view in View), "blocks", "boundary", "karnaugh", *MACHINE_VIEWS, "all")


class DrawOptions(CompileOptions, total=False):
    at: Mapping[str, int] | None
    output: str | Sequence[str] | None
    rows: ArrayLike | None
    theme: str
    blank: str | None


@overload
def draw(source: Loadable, view: Literal["all"], **options: Unpack[DrawOptions]) -> Slides: ...
@overload
def draw(source: Loadable, view: ViewName = ..., **options: Unpack[DrawOptions]) -> Figure: ...
@overload
def draw(
    source: Loadable,
    view: Literal["boundary", "karnaugh", "states", "timing"],
    **options: Unpack[DrawOptions],
) -> Picture: ...
@overload
def draw(source: Loadable, view: str, **options: Unpack[DrawOptions]) -> Picture | Slides: ...
def draw(source: Loadable, view: str = "network", **options: Unpack[DrawOptions]) -> Picture | Slides:
    """Draw one step of the story: "circuit", "gates", "perceptrons", "merged" or "network", or "all".

    `at` gives a value for each input, and the figure then shows what fires. `output` names the outputs to
    draw. `options` are those of `compile`, but a source with blocks gets `optimize=0` unless it is given.

    "karnaugh" is its Karnaugh maps, and "boundary" the plane of its two inputs.
    A machine also has "states", its state diagram, and "timing", its run on `rows`: one for each tick.

    `blank` makes an exercise, with its "weights" or its "values" left blank. `save` writes the solution too.
    """
    if view not in VIEWS:
        hint = did_you_mean(str(view), VIEWS) or f"the views are {', '.join(VIEWS)}"
        raise NandnetError(f"there is no view {view}", hint=hint)
    theme = chosen("theme", options.pop("theme", "light"), Theme)
    blank = chosen("blank", options.pop("blank", None), Blank | None)
    if blank and view == "all":
        raise NandnetError("an exercise is one figure", hint="choose a view, such as --view network")
    pictures = [each.themed(theme) for each in _pictures(source, view, blank == "weights", options)]
    if view == "all":
        return Slides(tuple(each for each in pictures if isinstance(each, Figure)))
    return pictures[0].as_exercise(blank) if blank else pictures[0]


def _pictures(source: Loadable, view: str, every_weight: bool, options: DrawOptions) -> list[Picture]:
    at, output, rows = options.pop("at", None), options.pop("output", None), options.pop("rows", None)
    if (view == "timing") != (rows is not None):
        hint = 'use draw(source, "timing", rows=...), or nandnet run with -o waves.png'
        raise NandnetError("the timing view needs rows to run, and no other view takes them", hint=hint)
    if view in MACHINE_VIEWS:
        if at is not None or output:
            raise NandnetError(f"the {view} view shows the whole machine", hint="leave out --at and --output")
        return [_behaviour(source, rows, settled(CompileOptions, options))]
    if view in ("karnaugh", "boundary"):
        if at is not None:
            raise NandnetError(f"the {view} view shows every row", hint="leave out --at")
        from nandnet.drawing.karnaugh import karnaugh_map  # its minimiser is slow to load

        picture_of = karnaugh_map if view == "karnaugh" else boundary_picture
        return [picture_of(source, output, settled(CompileOptions, options))]
    story = replace(story_of(source, output, options), every_weight=every_weight)
    if at is not None:
        story.bits(at)  # a mistake in the row should not wait for the compiler
    if view == "blocks":
        return [figure_of(replace(story, closes_blocks=True), View.CIRCUIT, at)]
    return [figure_of(story, each, at) for each in (story.views if view == "all" else [View(view)])]


def _behaviour(source: Loadable, rows: ArrayLike | None, options: CompileOptions) -> Picture:
    """A compile keeps the states' codes, and so their names, but it settles what the source leaves open."""
    step = load_with(source, options)
    names = step.state_names if isinstance(step, Circuit) else {}
    if asks_to_compile(options):
        step = run_stages(step, options).network
    return state_diagram(step.to_circuit(), names) if rows is None else timing_diagram(step, rows, names)


def own_view(function: BooleanFunction) -> View:
    """The view that shows a value as it is."""
    if not isinstance(function, Network):
        return View.CIRCUIT if isinstance(function, Circuit) else View.GATES
    has_parallel_edges = any(len(dict(neuron.edges)) < len(neuron.edges) for neuron in function.neurons)
    return View.PERCEPTRONS if has_parallel_edges else View.NETWORK


def notebook_svg(function: BooleanFunction) -> str | None:
    """What Jupyter shows: the value as it is, or None where it is too large to take in at a glance."""
    edge_count = function.edge_count if isinstance(function, Network) else 0
    if is_plain(len(function.names), edge_count):
        return None
    try:
        return figure_of(story_of(function, None, {}), own_view(function), None)._repr_svg_()
    except LimitError:
        return None
