"""Two-level logic: each output as a sum of products or a product of sums, proved against the source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

from nandnet.base.errors import CheckError, NandnetError
from nandnet.base.notebook import ShownAsPrinted
from nandnet.base.options import settled
from nandnet.base.text import UniqueNames, count
from nandnet.bits.program import literal_of
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.verdict import Verdict
from nandnet.passes.rewrite import cone, rewrite
from nandnet.proof.decision import OUR_FAULT, check_compiled
from nandnet.readers.formats import format_of
from nandnet.readers.loading import Loadable, load_with
from nandnet.readers.logic.notation import Notation, notation_of
from nandnet.readers.options import ReadOptions
from nandnet.readers.port_notes import bus_notes
from nandnet.synthesis.two_level import MAX_EXACT_INPUTS, smallest_covers

Term = dict[str, int]  # the rows on which these inputs have these values


class Cover(NamedTuple):
    """The groups that one would ring on a Karnaugh map: of 1s for a sum of products, else of 0s."""

    terms: tuple[Term, ...]
    is_smallest: bool  # else it is irredundant: no term or literal can be dropped

    @property
    def literal_count(self) -> int:
        return sum(map(len, self.terms))


@dataclass(frozen=True, repr=False)
class Simplified(ShownAsPrinted):
    """A cover for each output, and the same as a circuit. It prints as `.logic` source."""

    covers: dict[str, Cover]
    pos: bool
    circuit: Circuit
    check: Verdict
    notation: Notation

    def formula(self, output: str) -> str:
        names = self.circuit.inputs + self.circuit.outputs
        return self.notation.formula(self.covers[output].terms, self.pos, names)

    def as_dict(self) -> dict[str, Any]:
        outputs = {
            output: {"formula": self.formula(output), "terms": terms, "smallest": is_smallest}
            for output, (terms, is_smallest) in self.covers.items()
        }
        return {
            "form": self._form,
            "inputs": self.circuit.inputs,
            "outputs": outputs,
            "state": self.circuit.state,
            "proved": bool(self.check),
            "check": self.check.as_dict(),
        }

    @property
    def _form(self) -> str:
        return "product of sums" if self.pos else "sum of products"

    def _lines(self) -> Iterator[str]:
        circuit, spell = self.circuit, self.notation.name
        yield f"# Each {self._form} is checked against the source: {self.check.explanation}."
        yield from (f"#{note.rstrip()}" for note in bus_notes(circuit))
        # An output with the name of an input is that input, or else needs a second name.
        names, ports, targets = UniqueNames(circuit.inputs + circuit.outputs), {}, {}
        for output in dict.fromkeys(circuit.outer_outputs):
            ports[output] = spell(output)
            if output not in circuit.inputs:
                targets[output] = spell(output)
            elif self.formula(output) != spell(output):
                targets[output] = spell(names.claim(output))
                ports[output] += f" = {targets[output]}"
        if circuit.outer_inputs:
            yield f"inputs {', '.join(map(spell, circuit.outer_inputs))}"
        if ports:
            yield f"outputs {', '.join(ports[output] for output in circuit.outer_outputs)}"
        yield from (f"initial {spell(register)} = 1" for register, value in circuit.state.items() if value)
        following = zip(circuit.outputs[len(circuit.outer_outputs) :], circuit.state, strict=True)
        for output, target in [*targets.items(), *((port, f"next {spell(q)}") for port, q in following)]:
            yield f"{target} = {self.formula(output)}  # {_size(self.covers[output])}"

    def __str__(self) -> str:
        return "\n".join(self._lines())

    __repr__ = __str__


def _size(cover: Cover) -> str:
    size = f"{count(len(cover.terms), 'term')}, {count(cover.literal_count, 'literal')}"
    if cover.is_smallest:
        return f"smallest: {size}"
    return f"irredundant, but past {MAX_EXACT_INPUTS} inputs perhaps not smallest: {size}"


def simplify(
    source: Loadable, *, pos: bool = False, output: str | Sequence[str] = (), **options: Unpack[ReadOptions]
) -> Simplified:
    """A sum of products for each output, or with `pos` a product of sums. Don't-cares are used.

    Where an output depends on up to 8 inputs, it has the fewest terms, and then the fewest literals.
    `output` chooses some of the outputs. The options of `load` apply too.
    """
    options = settled(ReadOptions, options)
    function = load_with(source, options)
    if output and function.initial:
        raise NandnetError("a machine's outputs depend on its registers", hint="leave out --output")
    if output:
        function = cone(function, output, keep_inputs=True)
    circuit = function.to_circuit()
    found = zip(circuit.outputs, smallest_covers(circuit, 0 if pos else 1), strict=True)
    covers = {name: Cover(_terms(cubes, circuit.inputs), is_exact) for name, (cubes, is_exact) in found}
    result = _as_circuit(circuit, covers, pos)
    check = check_compiled(function, result)
    if check.status == "different":
        raise CheckError("the simplified logic differs from its source", hint=f"{OUR_FAULT}\n{check}")
    return Simplified(covers, pos, result, check, _notation(circuit, options))


def _terms(cubes: Sequence[int], inputs: Sequence[str]) -> tuple[Term, ...]:
    """Short terms first, and then in the order of the inputs."""
    every = [(at, value, literal_of(at, not value)) for at in range(len(inputs)) for value in (0, 1)]
    literals = [[(at, value) for at, value, literal in every if cube >> literal & 1] for cube in cubes]
    ordered = sorted(literals, key=lambda term: (len(term), term))
    return tuple({inputs[at]: value for at, value in term} for term in ordered)


def _as_circuit(source: Circuit, covers: dict[str, Cover], pos: bool) -> Circuit:
    first, place = len(source.inputs), {name: at for at, name in enumerate(source.inputs)}
    gates = [Gate(Kind.NOT, (at,)) for at in range(first)]

    def add(kind: Kind, operands: list[int]) -> int:
        gates.append(Gate(kind if operands else Kind.ONE if kind is Kind.AND else Kind.ZERO, tuple(operands)))
        return first + len(gates) - 1

    def literals(term: Term) -> list[int]:
        return [first + place[name] if value == pos else place[name] for name, value in term.items()]

    inner, outer = (Kind.OR, Kind.AND) if pos else (Kind.AND, Kind.OR)
    terms = {name: [add(inner, literals(term)) for term in cover.terms] for name, cover in covers.items()}
    signals = {name: add(outer, operands) for name, operands in terms.items()}
    outputs = tuple(signals[name] for name in source.outputs)
    circuit = Circuit(source.inputs, source.outputs, outputs, tuple(gates))
    return rewrite(circuit, range(first)).annotated(ascending=source.ascending, initial=source.initial)


def _notation(circuit: Circuit, options: ReadOptions) -> Notation:
    text = next((gate.position.source for gate in circuit.gates if gate.position), None)
    with suppress(NandnetError):  # a circuit that was loaded earlier may have had another format
        if text and format_of(text, options) == "logic":
            return notation_of(text, circuit.inputs)
    return notation_of(None, circuit.inputs)
