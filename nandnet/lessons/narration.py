"""The page's words, written from the source and the network that they describe."""

from __future__ import annotations

import os
import re

from nandnet.base.exact import Number
from nandnet.base.files import read_file
from nandnet.base.text import count, list_names
from nandnet.drawing.lettering import typeset_number, visible
from nandnet.drawing.story import Story
from nandnet.drawing.views.notation import bundles_of
from nandnet.drawing.views.tile import View
from nandnet.readers.examples import example_source, is_example
from nandnet.readers.loading import Loadable

# A first line that is a comment with words in it, and not a ruler
OPENING_COMMENT = re.compile(r"\s*(?:#|//|--)[-#/=* \t]*([^\W\d_].*?)[-#/=*. \t]*$", re.MULTILINE)


def title_of(source: Loadable, story: Story) -> str:
    """The comment that opens the source. It describes the whole, so a part is named by its outputs."""
    if story.source is story.whole and (comment := OPENING_COMMENT.match(_text_of(source))):
        return comment[1]
    return f"From gates to neurons: {list_names(story.source.outer_outputs, most=8)}"


def _text_of(source: Loadable) -> str:
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        return read_file(source).text
    if isinstance(source, str):
        return example_source(source).text if is_example(source) else source
    return ""


def explanation(story: Story, view: View) -> str:
    match view:
        case View.CIRCUIT:
            text = "The circuit as it was written. Click an input to change it: a blue wire carries a 1."
            if registers := len(story.source.initial):
                text += f" Its state is {count(registers, 'bit')}, and a tick moves to the next state."
            return text
        case View.GATES:
            gates = count(len(story.perceptrons.neurons), f"{story.gate_name} gate")
            bit, inputs = (1, 0) if story.gate_name == "NOR" else (0, 1)
            rule = f"A {story.gate_name} gives {bit} only when all of its inputs are {inputs}."
            return f"The same function from {gates}. {rule}"
        case View.PERCEPTRONS:
            return _perceptrons(story)
        case View.MERGED:
            return _merging(story)
        case View.NETWORK:
            neurons = count(len(story.perceptrons.neurons), "neuron")
            orange = ", and orange a merged weight" if _merges(story) else ""
            return (
                f"With the inputs as a layer of their own, this is a neural network of {neurons}. "
                f"Blue means 1{orange}. "
                "Click a weight on an edge or a bias in a circle, and see which rows break."
            )


def _perceptrons(story: Story) -> str:
    network = story.perceptrons
    text = (
        "A circle is a perceptron and holds its bias, and an edge has a weight. It fires, in blue, "
        "if z, the bias plus the weights of its active inputs, is more than 0."
    )
    if network.gate_kind is not None and network.neurons:
        widest = max(network.neurons, key=lambda neuron: len(neuron.edges))
        weights = ", ".join(typeset_number(weight) for _, weight in widest.edges)
        text += f" With weights {weights} and bias {typeset_number(widest.bias)}, it is a {story.gate_name}."
    if _merges(story):
        text += " Orange weights are on edges that join the same two ends."
    return text


def _merging(story: Story) -> str:
    edges = "Edges that join the same two ends"
    if not (merges := _merges(story)):
        return f"{edges} would add up to one. This network has none, so nothing changes."
    name, weights = merges[0]
    example = f"{' and '.join(map(typeset_number, weights))} into {visible(name)}"
    return f"{edges} add up, in orange: {example} become {typeset_number(sum(weights))}. No sum changes."


def _merges(story: Story) -> list[tuple[str, list[Number]]]:
    """Each bundle of parallel edges, as its neuron's name and its weights."""
    neurons = story.perceptrons.neurons
    return [
        (each.name, bundle) for each in neurons for bundle in bundles_of(each).values() if len(bundle) > 1
    ]
