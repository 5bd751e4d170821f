"""What tests share: a naive evaluator, random circuits, and the outside judges."""
