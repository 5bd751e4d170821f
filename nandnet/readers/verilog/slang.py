"""Yosys's other reader, `read_slang`, which knows more SystemVerilog. Its syntax tree is put in the form
that `read_verilog` prints, so that one search for doubts serves both.
"""

from __future__ import annotations

import json
import re
from typing import Any

from nandnet.readers.verilog.tree import Node

# Where slang has a name for what the search for doubts knows under another.
KINDS = {
    "Add": "ADD",
    "Subtract": "SUB",
    "Multiply": "MUL",
    "Divide": "DIV",
    "Mod": "MOD",
    "LessThan": "LT",
    "LessThanEqual": "LE",
    "GreaterThan": "GT",
    "GreaterThanEqual": "GE",
    "Equality": "EQ",
    "Inequality": "NE",
    "CaseEquality": "EQX",
    "CaseInequality": "NEX",
    "Concatenation": "CONCAT",
    "PrimitiveInstance": "PRIMITIVE",
    **dict.fromkeys(("GenerateBlock", "GenerateBlockArray", "InstanceArray"), "GENBLOCK"),
}
EDGES = {"None": "EDGE", "PosEdge": "POSEDGE", "NegEdge": "NEGEDGE", "BothEdges": "POSEDGE"}
STEPS = {"Preincrement": "ADD", "Postincrement": "ADD", "Predecrement": "SUB", "Postdecrement": "SUB"}
DIRECTIONS = {"In": " input", "Out": " output"}


def slang_tree(log: str) -> Node:
    """Each instance is a module of its own, and the top one is first. No node has a place."""
    root, _ = json.JSONDecoder().raw_decode(log, log.index("\n{") + 1)
    tree = _Tree()
    shared = [tree.node(member) for member in root["members"]]
    return Node("DESIGN", children=[*reversed(tree.modules), *shared])


def mend_ports(top: dict[str, Any], tree: Node) -> None:
    """In the JSON of the top module, `read_slang` may reorder the ports, and makes a scalar of `[0:0]`."""
    ports = [each for each in tree.children[0].children if " port=" in each.details]
    top["ports"] = {port.name: top["ports"][port.name] for port in ports}
    for port in ports:
        if port.children:
            top["netnames"][port.name]["attributes"]["single_bit_vector"] = "1"


def _name(symbol: str) -> str:
    return symbol.partition(" ")[2]  # after its address


def _constant(text: object) -> Node:
    """Such as 5, 32'd5 or 2'b1x."""
    number = re.fullmatch(r"(?:\d*'s?([bdh]))?([\da-fxz]{1,64})", str(text).lower())
    bits = "?"
    if number and {"x", "z"} & set(number[2]):
        bits = number[2]
    elif number:
        bits = f"{int(number[2], {'b': 2, 'h': 16}.get(number[1], 10)):b}"
    return Node("CONSTANT", details=f"bits='{bits}'")


def _signal(item: dict[str, Any], details: str = "") -> Node:
    bounds = re.search(r"\$\[(\d+):(\d+)\]", item["type"]) or re.match(
        r"[a-z ]+\[(\d+):(\d+)\]", item["type"]
    )
    span = [Node("RANGE", children=[*map(_constant, bounds.groups())])] if bounds else []
    return Node("WIRE", name=item["name"], details=details, children=span)


class _Tree:
    def __init__(self) -> None:
        self.modules: list[Node] = []
        self._starts: dict[str, Node] = {}  # for each variable with a first value, that assignment
        self._target = Node("BLOCK")  # of the assignment that is being read

    def _inside(self, value: Any) -> list[Node]:
        """The nodes in a list, or in the fields of an object."""
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        has_kind = [(part, isinstance(part, dict) and "kind" in part) for part in parts]
        return [
            x for part, is_node in has_kind for x in ([self.node(part)] if is_node else self._inside(part))
        ]

    def node(self, item: dict[str, Any]) -> Node:
        match item:
            case {"kind": "Instance", "body": body}:
                members = body.get("members", []) if isinstance(body, dict) else []
                ports = {each["name"] for each in members if each["kind"] == "Port"}
                own = [each for each in members if each["kind"] == "Port" or each["name"] not in ports]
                self.modules.append(Node("MODULE", children=self._inside(own)))
                pins = [each["expr"] for each in item.get("connections", []) if "expr" in each]
                return Node("CELL", children=[Node("ARGUMENT", children=[x]) for x in self._inside(pins)])
            case {"kind": "GenerateBlock", "isUninstantiated": True} | {"kind": "Parameter" | "EnumType"}:
                return Node("BLOCK")
            case {"kind": "Port" | "FormalArgument", "direction": direction}:
                return _signal(item, f"{DIRECTIONS.get(direction, ' input output')} port=")
            case {"kind": "Net", "initializer": value}:
                pair = [Node("IDENTIFIER", name=item["name"]), self.node(value)]
                return Node("GENBLOCK", children=[_signal(item), Node("ASSIGN", children=pair)])
            case {"kind": "Net" | "Variable"}:
                if "initializer" in item:
                    pair = [Node("IDENTIFIER", name=item["name"]), self.node(item["initializer"])]
                    self._starts[f"{item['addr']} {item['name']}"] = Node("ASSIGN_EQ", children=pair)
                return _signal(item)
            case {"kind": "Subroutine"}:
                parts = self._inside([item.get("members"), item.get("body")])
                return Node("FUNCTION", name=item["name"], children=parts)
            case {"kind": "ContinuousAssign", "assignment": assignment}:
                return Node("ASSIGN", children=self.node(assignment).children)
            case {"kind": "ProceduralBlock", "procedureKind": kind, "body": body}:
                parts = self._inside([body])
                if body["kind"] == "Timed":
                    events = body["timing"].get("events", [body["timing"]])
                    parts = [
                        Node(EDGES[x["edge"]], children=[self.node(x["expr"])]) for x in events if "edge" in x
                    ]
                    parts.append(self.node(body["stmt"]))
                marks = {"always_comb"} if kind in ("AlwaysComb", "AlwaysLatch") else set()
                return Node("ALWAYS" if "Always" in kind else "INITIAL", children=parts, attributes=marks)
        return self._statement(item) or self._expression(item)

    def _statement(self, item: dict[str, Any]) -> Node | None:
        match item:
            case {"kind": "VariableDeclaration", "symbol": symbol}:
                return self._starts.get(symbol, Node("BLOCK"))
            case {"kind": "ExpressionStatement", "expr": expression}:
                return self.node(expression)
            case {"kind": "Conditional"}:
                bodies = self._inside([item["ifTrue"], item.get("ifFalse")])
                subject = Node("REDUCE_BOOL", children=self._inside(item["conditions"]))
                return Node("CASE", children=[subject, *(Node("COND", children=[body]) for body in bodies)])
            case {"kind": "Case"}:
                arms = [[arm["expressions"], arm["stmt"]] for arm in item.get("items", [])]
                arms += [[item["defaultCase"]]] if "defaultCase" in item else []
                kind = "COND" if item["condition"] == "Normal" else "CONDZ"
                branches = [Node(kind, children=self._inside(arm)) for arm in arms]
                return Node("CASE", children=[self.node(item["expr"]), *branches])
            case {
                "kind": "List",
                "list": [{"kind": "VariableDeclaration"} as start, {"kind": "ForLoop"} as loop],
            }:
                return self.node(loop | {"initializers": [start]})
            case {"kind": "ForLoop", "initializers": [start], "stopExpr": condition, "steps": [step]}:
                parts = self._inside([start, condition, step, item["body"]])
                return Node(
                    "FOR" if parts[0].kind == parts[2].kind == "ASSIGN_EQ" else "BLOCK", children=parts
                )
        return None

    def _expression(self, item: dict[str, Any]) -> Node:
        match item:
            case {"constant": value} | {
                "kind": "IntegerLiteral" | "UnbasedUnsizedIntegerLiteral",
                "value": value,
            }:
                return _constant(value)
            case {"kind": "NamedValue" | "HierarchicalValue", "symbol": symbol}:
                return Node("IDENTIFIER", name=_name(symbol))
            case {"kind": "Conversion", "operand": operand}:
                return self.node(operand)
            case {"kind": "ElementSelect" | "RangeSelect" | "MemberAccess", "value": whole}:
                signal, ends = self.node(whole), self._inside(item | {"value": None})
                is_plain = ends and item.get("selectionKind", "Simple") == "Simple"
                select = Node("RANGE" if is_plain else "BLOCK", children=ends)
                if signal.kind != "IDENTIFIER":
                    return Node("BLOCK", children=[signal, select])
                return Node("IDENTIFIER", name=signal.name, children=[*signal.children, select])
            case {"kind": "Assignment", "left": left, "right": {"kind": "EmptyArgument"}}:  # an output
                return self.node(left)
            case {"kind": "Assignment", "left": left, "right": right}:
                self._target = self.node(left)
                pair = [self.node(left), self.node(right)]
                return Node("ASSIGN_LE" if item["isNonBlocking"] else "ASSIGN_EQ", children=pair)
            case {"kind": "LValueReference"}:  # in `a += b`
                return self._target
            case {"kind": "UnaryOp", "op": operator, "operand": operand} if operator in STEPS:
                stepped = Node(STEPS[operator], children=[self.node(operand), _constant(1)])
                return Node("ASSIGN_EQ", children=[self.node(operand), stepped])
            case {"kind": "Call", "subroutine": routine}:
                name = _name(routine) or routine
                return Node(
                    "TCALL" if item["type"] == "void" else "FCALL", name=name, children=self._inside(item)
                )
        return Node(KINDS.get(item.get("op", item["kind"]), "BLOCK"), children=self._inside(item))
