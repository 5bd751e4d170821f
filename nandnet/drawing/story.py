"""One source on its way from a circuit to a network. Each step is compiled and laid out when first needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.limits import MAX_DRAWN_NEURONS
from nandnet.base.options import settled
from nandnet.base.text import count, shell_word
from nandnet.bits.program import BitBuilder
from nandnet.drawing.scene import Scene
from nandnet.drawing.views.composition import circuit_page, network_page
from nandnet.drawing.views.page import Page
from nandnet.drawing.views.tile import Row, View
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.function import BlockPath, BooleanFunction
from nandnet.ir.nand import NandGraph
from nandnet.ir.network import PIN_WEIGHT, Network
from nandnet.ir.ports import as_bits
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, objective_for, run_stages
from nandnet.passes.encoding import encode
from nandnet.passes.lowering import lower
from nandnet.passes.perceptrons import nands_to_perceptrons
from nandnet.passes.rewrite import cone, rewrite, without_repeats, without_wires
from nandnet.passes.unrolling import unrolled
from nandnet.readers.loading import Loadable, load_with
from nandnet.reports.trace import trace

MAX_DRAWN_WIRES = 5 * MAX_DRAWN_NEURONS  # edges and ports

# A search seldom shrinks a circuit by more than this, unless it has so few inputs that it may be a table.
MAX_SHRINKAGE, MAX_NAND_SHRINKAGE = 8, 2  # the second is for two-input NANDs
FEW_INPUTS = 12
MAX_KEPT_SHAPE = 32  # gates
MAX_FORGONE = 1 / 8  # the share of its gates that a source may waste, to keep its shape
MAX_REPEATED = 12  # gates; a larger circuit shows any repeated term only once, not just ~a


@dataclass(frozen=True)
class Story:
    whole: Circuit | Network
    source: Circuit | Network  # the part of it that is drawn
    options: CompileOptions
    every_weight: bool = False  # whether to label the weights that a caption could stand for
    closes_blocks: bool = False  # whether the circuit shows each block as a closed box

    @cached_property
    def circuit(self) -> Circuit:
        """The source as written, without the gates that only say where its outputs do not matter."""
        circuit = self.source.to_circuit()
        if circuit.dont_cares:
            circuit = rewrite(replace(circuit, dont_cares=()), keep=range(len(circuit.inputs)))
        self._check_size(circuit.gate_count, "gate")
        circuit = without_wires(circuit)
        circuit = without_repeats(circuit, set(Kind) if len(circuit.gates) > MAX_REPEATED else {Kind.NOT})
        self._check_wires(circuit, sum(len(gate.operands) for gate in circuit.gates))
        return circuit

    @cached_property
    def perceptrons(self) -> Network:
        """The network with its parallel edges apart."""
        if isinstance(self.source, Network) and not asks_to_compile(self.options):
            network = self.source
        else:
            options = self._compile_options()
            network = self._compiled(options).annotated(initial=self.source.initial)
            if options["optimize"] or _mixes_blocks(options):
                network = replace(network, neurons=tuple(each._replace(block=()) for each in network.neurons))
        self._check_size(len(network.neurons), "neuron")
        self._check_wires(network, network.edge_count)
        return _with_tied_pins_apart(network)

    @property
    def gate_name(self) -> str:
        """What the view of gates is made of."""
        return (self.perceptrons.gate_kind or Kind.NAND).name

    @property
    def views(self) -> list[View]:
        """The steps that this source has, and that are small enough to draw."""
        has = {View.GATES: self.perceptrons.gate_kind is not None, View.CIRCUIT: False}
        with suppress(LimitError):
            has[View.CIRCUIT] = self.circuit is not None
        return [view for view in View if has.get(view, True)]

    def scene(self, view: View, at: Mapping[str, int] | None = None) -> Scene:
        bits = None if at is None else self.bits(at)
        if view is View.CIRCUIT:
            return self._circuit_page.scene(view, None if bits is None else _circuit_row(self.circuit, bits))
        if view is View.GATES and self.perceptrons.gate_kind is None:
            hint = "--view circuit draws the source, and --basis nand compiles it to NANDs"
            hint = "leave out --layered, whose copies are no gates" if self.options["layered"] else hint
            raise NandnetError("this network is not made of NAND gates", hint=hint)
        return self._network_page.scene(view, None if bits is None else _network_row(self.perceptrons, bits))

    def bits(self, at: Mapping[str, int]) -> list[int]:
        """A bit for each drawn input. Registers, and inputs outside the drawn cone, may be left out."""
        whole = self.whole
        spare = dict.fromkeys(set(whole.inputs) - set(self.source.inputs), 0)
        if isinstance(at, Mapping):
            on_buses = as_bits(
                [each for each in at.items() if each[0] in whole.input_buses], whole.input_buses
            )
            at = {name: bit for name, bit in (spare | whole.state).items() if name not in on_buses} | {**at}
        given = whole.row_bits(at, {})
        return [bit for name, bit in zip(whole.inputs, given, strict=True) if name not in spare]

    @cached_property
    def _circuit_page(self) -> Page:
        return circuit_page(self.circuit, self._block_titles(), self.closes_blocks)

    @cached_property
    def _network_page(self) -> Page:
        return network_page(self.perceptrons, self._block_titles(), self.every_weight)

    def _block_titles(self) -> dict[BlockPath, str]:
        """An instance that its author named is shown with the name of its block."""
        instances = self.source.instances if isinstance(self.source, Circuit) else ()
        return {path: f"{path[-1]}: {block}" for path, block in instances if not path[-1].startswith(block)}

    def _compiled(self, options: CompileOptions) -> Network:
        """Unless a search was asked for, a small source keeps its own shape where that costs very little."""
        searched = run_stages(self.source, options).perceptrons
        objective = objective_for(self.source, options)
        if not objective or objective.minds_depth:
            return searched
        size = max(len(searched.neurons), self.source.to_circuit().gate_count)
        if options["optimize"] is not None or size > MAX_KEPT_SHAPE:
            return searched
        written = run_stages(self.source, {**options, "optimize": 0}).perceptrons
        if objective.basis == "threshold" and written.edge_count >= searched.edge_count:
            return searched  # with any weights, it is edges that make a tangle
        saved = len(written.neurons) - len(searched.neurons)
        return written if 0 < saved <= max(1, MAX_FORGONE * len(written.neurons)) else searched

    def _compile_options(self) -> CompileOptions:
        """Blocks survive only without a search. A source that plainly cannot fit is refused before one."""
        circuit, options = self.source.to_circuit(), self.options
        is_narrow = options["basis"] in (None, "nand") and options["max_fanin"] in (None, 2)
        if objective_for(self.source, options) is None:
            self._check_size(circuit.gate_count, "neuron")
            return options
        has_boxes = not _mixes_blocks(options) and any(gate.block for gate in circuit.gates)
        if options["optimize"] is None and has_boxes:
            options = {**options, "optimize": 0}
        if options["optimize"] == 0 and is_narrow:
            self._check_size(lower(circuit).gate_count, "neuron")
        elif len(circuit.inputs) > FEW_INPUTS:
            allowance = MAX_NAND_SHRINKAGE if is_narrow else MAX_SHRINKAGE
            self._check_size(lower(circuit).gate_count, "NAND gate", allowance)
        return options

    def _check_size(self, size: int, noun: str, allowance: int = 1) -> None:
        if size > allowance * MAX_DRAWN_NEURONS:
            has = count(size, noun) + (" before any search" if allowance > 1 else "")
            raise self._too_large(f"this has {has}, and a figure holds at most {MAX_DRAWN_NEURONS:,}")

    def _check_wires(self, function: BooleanFunction, edge_count: int) -> None:
        if not function.names:
            raise NandnetError("there is nothing to draw: this has no inputs and no gates")
        wires = edge_count + len(function.inputs) + len(function.outputs)
        if wires > MAX_DRAWN_WIRES:
            raise self._too_large(
                f"this has {wires:,} edges and ports, and a figure holds at most {MAX_DRAWN_WIRES:,}"
            )

    def _too_large(self, message: str) -> LimitError:
        if len(self.source.outputs) > 1:
            levels = (self.source.levels[signal] for signal in self.source.output_signals)
            _, shallowest = min(zip(levels, self.source.outputs, strict=True))
            hint = f"--output NAME draws what one output needs, such as --output {shell_word(shallowest)}"
        else:
            hint = "--output cannot help, as there is only one: draw a smaller part of the circuit"
        return LimitError(message, hint=hint)


def story_of(source: Loadable, output: str | Sequence[str] | None, options: CompileOptions) -> Story:
    options = settled(CompileOptions, options)
    whole = load_with(nands_to_perceptrons(source) if isinstance(source, NandGraph) else source, options)
    if options["unroll"] is not None:
        whole = unrolled(whole.to_circuit(), options["unroll"], options["max_gates"])
    return Story(whole, _needed_for(whole, output) if output else whole, {**options, "unroll": None})


def _needed_for(whole: Circuit | Network, output: str | Sequence[str]) -> Circuit | Network:
    """The cone of these outputs, with the registers that it reads, and the cones of their next values."""
    next_of = dict(zip(whole.state, whole.outputs[len(whole.outer_outputs) :], strict=True))
    part, registers = cone(whole, output), list[str]()
    chosen = part.outputs
    while registers != (read := [name for name in part.inputs if name in next_of]):
        registers, following = read, [next_of[name] for name in read]
        part = cone(whole, [*(name for name in chosen if name not in following), *following])
    return part.annotated(initial=tuple(whole.state[name] for name in registers))


def _mixes_blocks(options: CompileOptions) -> bool:
    """Whether logic moves between blocks even without a search, so that boxes would mislead."""
    return (
        options["basis"] == "threshold" or options["max_depth"] is not None or options["minimize"] == "depth"
    )


def _with_tied_pins_apart(network: Network) -> Network:
    """A saved network has only the -4 edges, but the story starts from the two -2 edges of each."""
    if network.gate_kind is None:
        return network
    neurons = (each._replace(edges=tuple((pin, PIN_WEIGHT) for pin in each.pins)) for each in network.neurons)
    return replace(network, neurons=tuple(neurons))


def _circuit_row(circuit: Circuit, bits: Sequence[int]) -> Row:
    return Row(encode(circuit, BitBuilder(0), bits))  # constants fold, and FALSE and TRUE are 0 and 1


def _network_row(network: Network, bits: Sequence[int]) -> Row:
    steps = trace(network, bits).steps
    return Row([*bits, *(step.value for step in steps)], [step.total for step in steps])
