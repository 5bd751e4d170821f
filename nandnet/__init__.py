"""nandnet compiles logic circuits to neural networks.

>>> net = compile("sum = a ^ b; carry = a & b")
>>> net(a=1, b=1)
{'sum': 0, 'carry': 1}
"""

from typing import TYPE_CHECKING

from nandnet.base import features as _features
from nandnet.base.errors import CheckError, LimitError, NandnetError
from nandnet.ir.circuit import Circuit
from nandnet.ir.machine import Machine
from nandnet.ir.nand import NandGraph
from nandnet.ir.network import Network, Neuron
from nandnet.ir.verdict import Verdict
from nandnet.jobs.compiler import Stages, compile, stages
from nandnet.jobs.verification import verify
from nandnet.passes.lowering import lower
from nandnet.passes.perceptrons import merge_parallel_edges, nands_to_perceptrons
from nandnet.readers.loading import example, load

if TYPE_CHECKING:
    from nandnet.drawing import draw
    from nandnet.jobs.marking import grade
    from nandnet.jobs.simplification import simplify
    from nandnet.learning import learn
    from nandnet.lessons import lesson
    from nandnet.readers.python.functions import from_function, lookup, where
    from nandnet.readers.weights.layers import from_layers
    from nandnet.threshold import single_neuron
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'nandnet' has no attribute {name!r}")
        return _features.feature(name)


_features.PLACES.update(
    # Functions that a plain compile does not need.
    draw="nandnet.drawing:draw",
    from_function="nandnet.readers.python.functions:from_function",
    from_layers="nandnet.readers.weights.layers:from_layers",
    grade="nandnet.jobs.marking:grade",
    learn="nandnet.learning:learn",
    lesson="nandnet.lessons:lesson",
    simplify="nandnet.jobs.simplification:simplify",
    lookup="nandnet.readers.python.functions:lookup",
    single_neuron="nandnet.threshold:single_neuron",
    where="nandnet.readers.python.functions:where",
    # What the methods of circuits and networks call.
    exact_logic="nandnet.readers.weights.logic:exact_logic",
    neurons="nandnet.passes.neurons",
    dense_layers="nandnet.export.dense:dense_layers",
    feedback_pages="nandnet.lessons.feedback:write_pages",
    NetworkModule="nandnet.export.torch_module:torch_module",
    notebook_svg="nandnet.drawing:notebook_svg",
    save="nandnet.writers:save",
    scale="nandnet.export.scaling:scale",
    sequential="nandnet.export.torch_module:sequential",
    source_lines="nandnet.reports.listing:source_lines",
    to_program="nandnet.passes.encoding:to_program",
    trace="nandnet.reports.trace:trace",
    truth_table="nandnet.reports.table:truth_table",
    weight_table="nandnet.reports.weights:weight_table",
)


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "CheckError",
    "Circuit",
    "LimitError",
    "Machine",
    "NandGraph",
    "NandnetError",
    "Network",
    "Neuron",
    "Stages",
    "Verdict",
    "compile",
    "draw",
    "example",
    "from_function",
    "from_layers",
    "grade",
    "learn",
    "lesson",
    "load",
    "lookup",
    "lower",
    "merge_parallel_edges",
    "nands_to_perceptrons",
    "simplify",
    "single_neuron",
    "stages",
    "verify",
    "where",
]
