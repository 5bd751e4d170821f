"""The decision boundaries of a source with two inputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.text import count, list_names
from nandnet.drawing.figure import Picture
from nandnet.drawing.lettering import typeset_names, visible
from nandnet.drawing.plots.plane import Examples, planes
from nandnet.drawing.plots.regions import units_of_network
from nandnet.drawing.scene import side_by_side
from nandnet.drawing.story import story_of
from nandnet.ir.model import Model
from nandnet.ir.network import Network
from nandnet.ir.ports import output_places
from nandnet.jobs.compiler import CompileOptions, asks_to_compile
from nandnet.readers.loading import Loadable, load_as_given

MAX_OUTPUTS = 8
ROWS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def boundary_picture(
    source: Loadable, output: str | Sequence[str] | None, options: CompileOptions
) -> Picture:
    function = load_as_given(source, options)
    if function.initial:
        raise NandnetError("a machine has no decision boundary", hint="--view states draws what it does")
    network: Network | Model
    if isinstance(function, Model) and not asks_to_compile(options):
        if function.reread is None:
            raise NandnetError("a pickled model keeps only what 0/1 rows need", hint="draw its weights")
        network = function.under(function.conventions._replace(real_inputs=True))
    else:
        story = story_of(function, output, options)
        if len(story.source.inputs) < 2 == len(function.inputs):
            story = replace(story, source=story.whole)
        _require_two(story.source.inputs)  # before the compiler is kept waiting for
        network = story.perceptrons
    places = output_places(network.outputs, output or network.outputs)
    if len(places) > MAX_OUTPUTS:
        message = f"the boundary view holds at most {MAX_OUTPUTS} outputs, not {len(places):,}"
        raise LimitError(message, hint="choose some with --output")
    _require_two(network.inputs)
    table, panels, sentences = network.evaluate(ROWS).astype(bool), [], []
    for place in places:
        name, fires = network.outputs[place], table[:, place]
        title = f"Where {typeset_names([name])[name]} fires"
        examples = Examples(ROWS, fires, np.zeros(len(ROWS), bool))
        panels += planes(network.inputs, name, units_of_network(network, place), examples, title)
        sentences.append(f"{name} fires on {', '.join(f'{x}{y}' for x, y in ROWS[fires]) or 'no row'}.")
    title = f"{list_names([network.outputs[at] for at in places])}: the plane of {list_names(network.inputs)}"
    return Picture(side_by_side(panels), visible(title, 200), visible(" ".join(sentences), 2000))


def _require_two(inputs: Sequence[str]) -> None:
    if len(inputs) != 2:
        hint = "--output NAME draws an output of a circuit that reads only two" if len(inputs) > 2 else None
        raise NandnetError(
            f"a boundary needs two inputs, and this has {count(len(inputs), 'input')}", hint=hint
        )
