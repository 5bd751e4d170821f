"""Networks of few layers. `choosing` is the way in, and weighs three sources of them.

- `constructions` follow from what a circuit computes. docs/depth.md lists them.
- `mapping` follows how it is built, with the forms that `cuts` finds for each gate.
- `levels` searches on from a mapping, within its depth.
"""
