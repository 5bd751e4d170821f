"""The threshold basis: start from the gates and from the truth table, search, and keep the best."""

from __future__ import annotations

from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.objective import Objective
from nandnet.threshold.job import Job


def threshold_network(circuit: Circuit, objective: Objective) -> Network:
    """The best network found, with even weights and odd biases, so that no sum is ever 0.

    It is layered if the objective is. If it had to be proved on the way, that verdict is its `check`.
    `max_weight` bounds the size of each weight on an edge, and not the bias, which is at most one more than
    the total size of its neuron's weights. Each effort includes the work of those below it.
    """
    job = Job(circuit, objective)
    if job.minds_depth:
        from nandnet.threshold.shallow.choosing import DepthChooser

        return DepthChooser(job).network()
    return job.network(job.best([job.finished(job.plain), *job.fewest()]))
