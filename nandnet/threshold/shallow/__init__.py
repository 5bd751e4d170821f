"""Networks of few layers that follow from what a circuit computes. docs/depth.md has the constructions."""

from nandnet.threshold.shallow.candidates import constructions, wider_two_layers

__all__ = ["constructions", "wider_two_layers"]
