"""Networks that were made elsewhere: arrays, typed matrices, ONNX and PyTorch. Each reader gives a Model."""

import sys

from nandnet.ir.layers import Layers


def holds_weights(source: object) -> bool:
    torch = sys.modules.get("torch")
    return isinstance(source, Layers) or (torch is not None and isinstance(source, torch.nn.Module))
