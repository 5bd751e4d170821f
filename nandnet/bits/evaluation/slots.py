"""Storage for signals, reused as soon as a signal is dead so that the working set stays in cache."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


class Slots:
    """Hands out numbered slots. `reads[step]` lists the nodes that each step of a run reads."""

    def __init__(self, reads: Sequence[Iterable[int]]) -> None:
        self._last_read = {node: step for step, nodes in enumerate(reads) for node in nodes}
        self._free: list[int] = []
        self.of: dict[int, int] = {}
        self.count = 0

    def take(self, node: int) -> int:
        if not self._free:
            self._free.append(self.count)
            self.count += 1
        slot = self.of[node] = self._free.pop()
        return slot

    def is_read_after(self, node: int, step: int) -> bool:
        return self._last_read.get(node, -1) > step

    def release_dead(self, nodes: Iterable[int], step: int) -> None:
        """Free those of the nodes that nothing reads after this step."""
        for node in nodes:
            if self._last_read.get(node, -1) <= step and node in self.of:
                self._free.append(self.of.pop(node))
