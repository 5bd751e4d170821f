"""Putting the nodes of a graph without loops in order."""

from collections.abc import Mapping, Sequence


def topological_order(roots: Sequence[int], fanins: Mapping[int, Sequence[int]]) -> list[int]:
    """The keys of `fanins` that the roots need, each soon after its fanins: depth first, from the left."""
    ordered: dict[int, None] = {}
    stack = [root for root in reversed(roots) if root in fanins]
    while stack:
        if waiting := [node for node in fanins[stack[-1]] if node in fanins and node not in ordered]:
            stack += reversed(waiting)
        else:
            ordered[stack.pop()] = None
    return list(ordered)
