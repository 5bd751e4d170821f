"""The syntax tree that Yosys prints as it reads, with one node to a line and children indented."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

ASSIGNMENTS = ("ASSIGN", "ASSIGN_EQ", "ASSIGN_LE")
_LINE = re.compile(
    r"^( +)(?:AST_(\w+) <([^>\n]*)>(?: str='\\?(\S*)'(?!\S))?(.*)|ATTR \\(\w+):)$", re.MULTILINE
)
_OPERATORS: dict[str, Callable[..., int]] = {
    **{
        name: getattr(operator, name.lower())
        for name in ("ADD", "SUB", "MUL", "NEG", "LT", "LE", "EQ", "NE", "GE", "GT")
    },
    "DIV": operator.floordiv,
    "MOD": operator.mod,
    "SHIFT_RIGHT": operator.rshift,
    "REDUCE_BOOL": bool,
    "LOGIC_NOT": operator.not_,
    "SELFSZ": int,
    "TO_SIGNED": int,
    "SHIFT_LEFT": lambda a, b: a << min(b, 32),
    "POW": lambda a, b: a ** min(abs(b), 32),
}


@dataclass(eq=False)
class Node:
    kind: str
    place: str = ""  # as in design.v:4.1-5.9
    name: str = ""
    details: str = ""
    children: list[Node] = field(default_factory=list)
    attributes: set[str] = field(default_factory=set)

    @property
    def bits(self) -> str:
        """The digits of a constant."""
        return self.details.partition("bits='")[2].partition("'")[0]

    @property
    def is_clocked(self) -> bool:
        return any(child.kind in ("POSEDGE", "NEGEDGE") for child in self.children)

    def all(self, *kinds: str) -> Iterator[Node]:
        """The nodes of these kinds, from this one down, in the order of the text."""
        stack = [self]
        while stack:
            if (node := stack.pop()).kind in kinds:
                yield node
            stack += reversed(node.children)

    def value(self, known: Mapping[str, int | None]) -> int | None:
        """The value of a simple constant expression, such as a loop's bound."""
        if self.kind == "CONSTANT":
            return int(self.bits, 2) if re.fullmatch("[01]{1,64}", self.bits) else None
        if self.kind == "IDENTIFIER" and not self.children:
            return known.get(self.name)
        if self.kind not in _OPERATORS:
            return None
        operands = [child.value(known) for child in self.children]
        try:
            result = int(_OPERATORS[self.kind](*operands))
        except (TypeError, ValueError, ZeroDivisionError):
            return None
        return result if None not in operands and abs(result) < 2**32 else None


def names_in(nodes: Iterable[Node]) -> set[str]:
    return {each.name for node in nodes for each in node.all("IDENTIFIER")}


def parse_tree(log: str) -> Node:
    root = Node("DESIGN")
    path = [(0, root)]
    for indent, kind, place, name, details, attribute in _LINE.findall(log):
        while path[-1][0] >= len(indent):
            path.pop()
        node, parent = Node(kind, place, name, details), path[-1][1]
        if attribute:
            parent.attributes.add(attribute)
        else:
            parent.children.append(node)
        path.append((len(indent), node))
    return root
