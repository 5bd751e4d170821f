"""Networks in floating point, for NumPy, ONNX and PyTorch, with the same value on every 0/1 row."""

from nandnet.export.layers import Layer, Layers

__all__ = ["Layer", "Layers"]
