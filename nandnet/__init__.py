"""nandnet compiles logic circuits to neural networks.

>>> net = compile("sum = a ^ b; carry = a & b")
>>> net(a=1, b=1)
{'sum': 0, 'carry': 1}
"""

import importlib
from typing import TYPE_CHECKING, Any

from nandnet.circuit import Circuit
from nandnet.compiler import Stages, compile, stages
from nandnet.errors import CheckError, LimitError, NandnetError
from nandnet.loading import example, load
from nandnet.lowering import lower
from nandnet.nand import NandGraph
from nandnet.network import Network, Neuron
from nandnet.perceptrons import merge_parallel_edges, nands_to_perceptrons
from nandnet.proof.verdict import Verdict
from nandnet.proof.verify import verify

if TYPE_CHECKING:
    from nandnet.drawing import draw
    from nandnet.learning import learn
    from nandnet.lessons import lesson
    from nandnet.proof.grading import grade
    from nandnet.threshold import single_neuron

# Features that a plain compile does not need are imported on first use.
_MODULE_OF = {
    "draw": "drawing",
    "grade": "proof.grading",
    "learn": "learning",
    "lesson": "lessons",
    "single_neuron": "threshold",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'nandnet' has no attribute {name!r}")
    return getattr(importlib.import_module(f"nandnet.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "CheckError",
    "Circuit",
    "LimitError",
    "NandGraph",
    "NandnetError",
    "Network",
    "Neuron",
    "Stages",
    "Verdict",
    "compile",
    "draw",
    "example",
    "grade",
    "learn",
    "lesson",
    "load",
    "lower",
    "merge_parallel_edges",
    "nands_to_perceptrons",
    "single_neuron",
    "stages",
    "verify",
]
