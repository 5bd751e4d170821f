"""Networks in floating point, for NumPy, ONNX and PyTorch, with the same value on every 0/1 row."""
