"""Blocking assignments that race: at a clock edge, a simulator runs the clocked blocks in any order."""

from __future__ import annotations

from collections.abc import Iterator

from nandnet.readers.verilog.tree import ASSIGNMENTS, Node, names_in


def races(module: Node, has_clocked_neighbours: bool) -> Iterator[tuple[str, Node]]:
    """With `has_clocked_neighbours`, whatever leaves the module may reach a clocked block too."""
    blocks = [block for block in module.all("ALWAYS") if block.is_clocked]
    logic = [node for node in module.all("ALWAYS", "ASSIGN", "PRIMITIVE", "CELL") if not node.is_clocked]
    links = [(_read(node), _set(node)) for node in logic] if blocks else []
    reads = {block: _read(block) for block in blocks}
    repeated = {block for loop in module.all("GENFOR") for block in loop.all("ALWAYS")}
    leaving = names_in(module.all("CELL")) | {x.name for x in module.children if " output" in x.details}
    for block in blocks:
        watched = {
            name for other in blocks if other is not block or block in repeated for name in reads[other]
        }
        watched |= leaving if has_clocked_neighbours else set()
        targets = {x.name: x for each in block.all("ASSIGN_EQ") for x in _targets(each.children[0])}
        for name in sorted(
            targets.keys() & _with_causes(watched, links) - _counters(block) if targets else ()
        ):
            message = f"{name} is set by = at the clock edge, so another clocked block may read either value"
            yield f"{message}; <= gives the old one", targets[name]


def _targets(left: Node) -> list[Node]:
    return [each for part in left.children for each in _targets(part)] if left.kind == "CONCAT" else [left]


def _counters(node: Node) -> set[str]:
    """Several blocks may count their loops with one variable."""
    return names_in(loop.children[0].children[0] for loop in node.all("FOR"))


def _set(node: Node) -> set[str]:
    """Any pin of an instance may be an output."""
    if node.kind in ("PRIMITIVE", "CELL"):
        return names_in([node])
    return {target.name for each in node.all(*ASSIGNMENTS) for target in _targets(each.children[0])}


def _read(node: Node) -> set[str]:
    targets = {target for each in node.all(*ASSIGNMENTS) for target in _targets(each.children[0])}
    return {each.name for each in node.all("IDENTIFIER") if each not in targets}


def _with_causes(names: set[str], links: list[tuple[set[str], set[str]]]) -> set[str]:
    """These signals, and all that reach them through logic. Each link is what it reads, and what it sets."""
    while more := {cause for causes, effects in links if effects & names for cause in causes} - names:
        names = names | more
    return names
