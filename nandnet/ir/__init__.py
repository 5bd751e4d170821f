"""The values that the compiler passes along: circuits, NAND graphs, networks, layers and verdicts."""
