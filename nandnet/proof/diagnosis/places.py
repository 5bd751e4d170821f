"""A circuit's gates as its author knows them: by name, and by their place in a file."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from nandnet.base.text import list_names
from nandnet.ir.circuit import Gate, Kind
from nandnet.ir.diagnosis import Suspect
from nandnet.ir.function import BlockPath
from nandnet.proof.diagnosis.trial import Trial

Place = tuple[int, ...]  # one gate, or its copy in each use of a block


class Places:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.gates, self.names = trial, trial.gates, trial.circuit.names
        self.block_of = dict(trial.circuit.instances)
        self._inside: dict[BlockPath, list[int]] = defaultdict(list)
        copies: dict[object, list[int]] = defaultdict(list)
        met: Counter[object] = Counter()  # one position may hold several gates
        for signal, gate in self.gates.items():
            self._inside[gate.block].append(signal)
            if gate.position and gate.block in self.block_of:
                shape = gate.kind, len(gate.operands), gate.perceptron
                spot = self.block_of[gate.block], gate.position, shape
                met[gate.block, spot] += 1
                copies[spot, met[gate.block, spot]].append(signal)
        self.shared: list[Place] = [tuple(signals) for signals in copies.values() if len(signals) > 1]
        self.copies = {signal: place for place in self.shared for signal in place}

    def suspect(self, place: Place, repair: str | None = None) -> Suspect:
        gate = self.gates[place[0]]
        name = f"{_noun(gate)} {gate.name}" if gate.name else self.name(place[0])
        if place[1:]:
            inner_name = (gate.name or "").partition(".".join(gate.block) + ".")[2]
            name = f"{_noun(gate)} {inner_name}".strip() + f" in every {self.block_of[gate.block]}"
        elif place[0] in self.copies:
            name += f" in {'.'.join(gate.block)} alone"
        file, line = (gate.position.source.name, gate.position.line) if gate.position else (None, None)
        return Suspect(name, place, repair, file, line)

    def name(self, signal: int, depth: int = 2) -> str:
        """A gate without a name is known by its place in a drawing, or else by what it reads."""
        if name := self.names[signal]:
            return name
        kind, pins, position = *self.gates[signal][:2], self.gates[signal].position
        if not pins:
            return f"the constant {kind.value}"
        if position and (point := self.trial.circuit.drawn_at.get(position)):
            return f"the {kind.name} at {point}"
        return f"{kind.name}({list_names((self.name(at, depth - 1) for at in pins), 6) if depth else '...'})"

    def operand_name(self, place: Place, pin: int) -> str:
        return self._name_in(place, self.gates[place[0]].operands[pin])

    def _name_in(self, place: Place, signal: int) -> str:
        """A block's ports have lost their own names, so they go by what its first use joins to them."""
        name, use = self.name(signal), ".".join(self.gates[place[0]].block)
        if not place[1:]:
            return name
        return name.removeprefix(f"{use}.") if name.startswith(f"{use}.") else f"{name} (as in {use})"

    def is_visible(self, signal: int, block: BlockPath) -> bool:
        """Whether it is not private to another block."""
        gate = self.gates.get(signal)
        if gate is None or gate.block == block:
            return True
        return gate.name is not None and not gate.name.startswith(".".join(gate.block) + ".")

    def readable(self, place: Place) -> list[tuple[str, Sequence[int]]]:
        """What else the gates could read: a name, and a signal for each of them. The nearest are first."""
        self.trial.effort.spend(3 * len(self.names))
        if place[1:]:
            choices = self._in_every_use(place)
        else:
            nearest_first = sorted(range(len(self.names)), key=lambda at: abs(at - place[0]))
            choices = [(at,) for at in nearest_first if self.is_visible(at, self.gates[place[0]].block)]
        later = self.trial.downstream(place[:1])
        return [(self._name_in(place, each[0]), each) for each in choices if each[0] not in later]

    def _in_every_use(self, place: Place) -> list[Place]:
        """The block's own signals, and those that they read."""
        blocks = [self.gates[signal].block for signal in place]
        choices = []
        for signal in self._inside[blocks[0]]:
            copy_in = {self.gates[at].block: at for at in self.copies.get(signal, ())}
            if all(block in copy_in for block in blocks):
                copies = tuple(copy_in[block] for block in blocks)
                choices += [copies, *zip(*(self.gates[at].operands for at in copies), strict=True)]
        return [*dict.fromkeys(choices)]


def _noun(gate: Gate) -> str:
    nouns = {Kind.STEP: "neuron", Kind.WIRE: "wire", Kind.ZERO: "constant", Kind.ONE: "constant"}
    return nouns.get(gate.kind, gate.kind.name)
