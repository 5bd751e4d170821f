"""Without declarations a slip of the pen makes a new port. These checks refuse the likely ones."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

from nandnet.ir.circuit import Circuit
from nandnet.readers.logic.gates import Scope
from nandnet.readers.logic.products import declaration
from nandnet.readers.logic.syntax import Definition

LONGEST_NAME = 40  # that is checked for typos
_LATIN_TWINS = str.maketrans("АВСЕНКМОРТХаеорсхуΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABCEHKMOPTXaeopcxyABEZHIKMNOPTYX")


def refuse_slips(scope: Scope, circuit: Circuit) -> None:
    if not scope.outline.outputs:
        _refuse_dont_care_function(scope)
    if scope.outline.inputs is None:
        _refuse_twin_inputs(scope, circuit)
        _refuse_typos(scope, circuit)


def _refuse_dont_care_function(scope: Scope) -> None:
    """Some books give the don't-cares as a second function, d(A,B,C) = Σm(...)."""
    definitions = [each for each in scope.outline.statements if isinstance(each, Definition) and each.targets]
    if len(definitions) != 2 or not any(token.type == "MINTERMS" for token in scope.scan.tokens):
        return
    function, other = (definition.targets[0] for definition in definitions)
    if other.meaning in ("d", "dc", "DC"):
        outputs = f"outputs {function.meaning}, {other.meaning}"
        hint = f"end the first definition with + d(...), or declare: {outputs}"
        raise scope.scan.error(f"{other.meaning} could be an output or the don't-cares", other, hint)


def _refuse_twin_inputs(scope: Scope, circuit: Circuit) -> None:
    seen: dict[str, str] = {}
    for name in sorted(circuit.outer_inputs, key=scope.reads.__getitem__):
        twin = seen.setdefault(re.sub(r"_(?=[0-9])", "", name.translate(_LATIN_TWINS).lower()), name)
        if twin != name:
            how = "differ only by case" if twin.lower() == name.lower() else "look like one name"
            hint = f"spell them alike, or if they are two, declare: {declaration(circuit.outer_inputs)}"
            raise scope.scan.error(f"the inputs {twin} and {name} {how}", scope.reads[name], hint)


def _refuse_typos(scope: Scope, circuit: Circuit) -> None:
    """An input that is one edit away from a signal which nothing reads was probably meant to read it."""
    outline = scope.outline
    declared = {port[-1].meaning for port in outline.outputs}
    unread = [name for name in outline.defined if name not in scope.reads and name not in declared]
    if not unread or (len(unread) == len(outline.defined) and not declared):
        return
    inputs_like = defaultdict(list)
    for signal, name in enumerate(circuit.outer_inputs):
        for pattern in _one_edit_patterns(name):
            inputs_like[pattern].append(signal)
    suspects = [(name, at) for name in unread for x in _one_edit_patterns(name) for at in inputs_like[x]]
    if not suspects:
        return
    # An input that the signal depends on cannot stand for it: that would be a loop.
    bit_of = {at: bit for bit, at in enumerate({at for _, at in suspects})}
    supports = [1 << bit_of[at] if at in bit_of else 0 for at in range(len(circuit.inputs))]
    for gate in circuit.gates:
        supports.append(reduce(or_, (supports[operand] for operand in gate.operands), 0))
    support_of = dict(zip(circuit.names, supports, strict=True))
    for name, at in suspects:
        if not support_of.get(name, -1) & 1 << bit_of[at]:  # -1 has every bit
            new = circuit.outer_inputs[at]
            hint = f"did you mean {name}? If not, declare: {declaration(circuit.outer_inputs)}"
            raise scope.scan.error(f"{new} is not defined, and nothing reads {name}", scope.reads[new], hint)


def _one_edit_patterns(name: str) -> Iterator[tuple[str, ...]]:
    """Two names share one of these if a letter is changed, added or dropped, or two are swapped."""
    if 1 < len(name) <= LONGEST_NAME:  # any two single letters are one edit apart
        for at in range(len(name) + 1):
            yield name[:at], name[at:]
            yield name[:at], name[at + 1 :]
            yield name[:at], "".join(sorted(name[at : at + 2])), name[at + 2 :]
