"""nandnet compiles logic circuits to neural networks.

>>> net = compile("sum = a ^ b; carry = a & b")
>>> net(a=1, b=1)
{'sum': 0, 'carry': 1}
"""

from nandnet.circuit import Circuit
from nandnet.compiler import Stages, compile, stages
from nandnet.drawing import draw
from nandnet.errors import CheckError, LimitError, NandnetError
from nandnet.loading import example, load
from nandnet.lowering import lower
from nandnet.nand import NandGraph
from nandnet.network import Network, Neuron
from nandnet.perceptrons import merge_parallel_edges, nands_to_perceptrons
from nandnet.proof.verdict import Verdict
from nandnet.proof.verify import verify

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
    "load",
    "lower",
    "merge_parallel_edges",
    "nands_to_perceptrons",
    "stages",
    "verify",
]
