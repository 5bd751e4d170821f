"""Neurons with any integer weights: what one can do, and how few a circuit needs."""

from nandnet.threshold.compiling import threshold_network
from nandnet.threshold.single import SingleNeuron, single_neuron

__all__ = ["SingleNeuron", "single_neuron", "threshold_network"]
