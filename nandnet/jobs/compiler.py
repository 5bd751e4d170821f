"""The way through: Circuit -> NandGraph -> perceptrons -> merged Network, checked against the source."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, Unpack

from nandnet.base.errors import CheckError, NandnetError
from nandnet.base.notebook import ShownAsPrinted
from nandnet.base.options import Option, declared, settled
from nandnet.base.text import columns
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.machine import OrMachine, for_users
from nandnet.ir.nand import NandGraph
from nandnet.ir.network import Network
from nandnet.ir.objective import Basis, Measure, Objective
from nandnet.ir.verdict import Verdict
from nandnet.jobs.unproved import warn_if_unproved
from nandnet.passes.duality import dual, nors_from_dual
from nandnet.passes.layering import layered
from nandnet.passes.lowering import keep_nands, lower
from nandnet.passes.perceptrons import merge_parallel_edges, nands_to_perceptrons, steps_to_perceptrons
from nandnet.passes.rewrite import without_wires
from nandnet.passes.unrolling import unrolled
from nandnet.proof.decision import check_compiled
from nandnet.readers.loading import Loadable, load_with
from nandnet.readers.options import ReadOptions

_compiling = partial(Option, heading="Compiling")


class CompileOptions(ReadOptions, total=False):
    optimize: Annotated[
        Literal[0, 1, 2] | None,
        _compiling(
            "0 translates gate by gate, 1 searches briefly for fewer neurons, 2 searches hard. "
            "The default is 1, but a network or a source of NANDs alone is kept as written.",
            spelled="-O --optimize",
        ),
    ]
    basis: Annotated[Basis | None, _compiling("NAND neurons only, NOR neurons only, or any integer weights.")]
    max_fanin: Annotated[
        int | None, _compiling("The most inputs of a neuron. For NANDs and NORs the default is 2.", "N")
    ]
    max_weight: Annotated[int | None, _compiling("The largest weight of a threshold neuron.", "N")]
    max_depth: Annotated[int | None, _compiling("The fewest neurons within this depth.", "D")]
    minimize: Annotated[Measure, _compiling("Put few neurons first, or the least depth.", default="neurons")]
    layered: Annotated[bool, _compiling("Let each edge join neighbouring layers only.", default=False)]
    unroll: Annotated[int | None, _compiling("Make this many ticks of a machine one plain network.", "N")]


@dataclass(frozen=True)
class Stages(ShownAsPrinted):
    """Every value that one compile passes through. Each can be printed, evaluated and drawn."""

    circuit: Circuit
    nands: NandGraph | Circuit | None  # a Circuit of wide NANDs or of NORs; None if the neurons are no gates
    perceptrons: Network  # parallel edges are still apart
    network: Network
    effort: int | None  # None where the source was kept as written

    @property
    def check(self) -> Verdict:
        assert self.network.check is not None
        return self.network.check

    def __str__(self) -> str:
        names = ("circuit", "nands", "perceptrons", "network", "effort", "check")
        return "\n".join(columns([(name, repr(getattr(self, name))) for name in names]))


def compile(source: Loadable, **options: Unpack[CompileOptions]) -> Network | OrMachine:
    """Compile an expression, a file, a built-in or a circuit to a checked network of perceptrons.

    With neither `optimize` nor `basis`, a network, or a source written wholly in NANDs or in `step`,
    is kept as written. Anything else gets `optimize=1` in the NAND basis. The options of `load` apply too.
    A source with registers gives a Machine.
    """
    return for_users(stages(source, **options).network)


def stages(source: Loadable, **options: Unpack[CompileOptions]) -> Stages:
    """Like `compile`, with the same options, but keeps every stage."""
    options = settled(CompileOptions, options)
    return run_stages(load_with(source, options), options)


def run_stages(source: Circuit | Network, options: CompileOptions) -> Stages:
    if options["unroll"] is not None:
        source = unrolled(source.to_circuit(), options["unroll"], options["max_gates"])
    circuit = source.to_circuit()
    objective = objective_for(source, options)
    graph = _searched(circuit, objective) if objective else _as_written(source, options)
    nands, perceptrons = (
        (None, graph)
        if isinstance(graph, Network)
        else (graph, nands_to_perceptrons(graph, _gate_kind(options)))
    )
    if isinstance(nands, Circuit):
        nands = perceptrons.to_circuit()  # in which every gate has its neuron's name
    is_threshold = objective is not None and objective.basis == "threshold"
    if options["layered"] and not is_threshold:  # that search layers its own, and may have proved it too
        perceptrons = layered(perceptrons, options["max_gates"])
    merged = merge_parallel_edges(perceptrons)
    is_as_searched = is_threshold and source is circuit and merged.neurons == perceptrons.neurons
    network = _checked(merged, source, options["max_depth"], perceptrons.check if is_as_searched else None)
    return Stages(circuit, nands, perceptrons, network, objective.effort if objective else None)


def asks_to_compile(options: CompileOptions) -> bool:
    """Whether any option for compiling was given."""
    own = declared(CompileOptions).keys() - declared(ReadOptions).keys()
    return any(options.get(name) != declared(CompileOptions)[name][1].default for name in own)


def objective_for(source: Circuit | Network, options: CompileOptions) -> Objective | None:
    """What to search for, or None where the source is a network already, in all but notation."""
    basis, effort = options["basis"], options["optimize"]
    if basis != "threshold" and options["max_weight"] is not None:
        raise NandnetError(
            "a bound on weight applies to the threshold basis only", hint="add --basis threshold"
        )
    shape = options["max_fanin"], options["max_weight"], options["max_depth"], options["minimize"]
    objective = Objective(
        basis or "nand", 1 if effort is None else effort, *shape, options["layered"], options["max_gates"]
    )
    if effort is not None or objective.minds_depth or (isinstance(source, Circuit) and source.dont_cares):
        return objective
    return None if _is_kept_as_neurons(source, options) or _is_kept_as_gates(source, options) else objective


def _gate_kind(options: CompileOptions) -> Kind:
    return Kind.NOR if options["basis"] == "nor" else Kind.NAND


def _is_kept_as_neurons(source: Circuit | Network, options: CompileOptions) -> bool:
    is_free = options["basis"] is None and options["max_fanin"] is None
    return is_free and (isinstance(source, Network) or (source.is_step_only and not source.is_nand_only))


def _is_kept_as_gates(source: Circuit | Network, options: CompileOptions) -> bool:
    kinds = {_gate_kind(options), Kind.NOT, Kind.ONE if isinstance(source, Network) else Kind.WIRE}
    fanin = options["max_fanin"] or 2
    return options["basis"] != "threshold" and all(
        gate.kind in kinds and len(gate.operands) <= fanin for gate in source.to_circuit().gates
    )


def _as_written(source: Circuit | Network, options: CompileOptions) -> NandGraph | Circuit | Network:
    if _is_kept_as_neurons(source, options):
        return source if isinstance(source, Network) else steps_to_perceptrons(without_wires(source))
    is_narrow = _gate_kind(options) is Kind.NAND and options["max_fanin"] in (None, 2)
    return keep_nands(source.to_circuit()) if is_narrow else without_wires(source.to_circuit())


def _searched(circuit: Circuit, objective: Objective) -> NandGraph | Circuit | Network:
    """The searches are imported late, since they are slow to load."""
    if objective.basis == "threshold":
        from nandnet.threshold import threshold_network

        return threshold_network(circuit, objective)
    if objective.basis == "nor":
        return nors_from_dual(_nands(dual(circuit), objective).to_circuit())
    return _nands(circuit, objective)


def _nands(circuit: Circuit, objective: Objective) -> NandGraph | Circuit:
    if objective.effort == 0 and not objective.minds_depth and objective.max_fanin in (None, 2):
        return lower(circuit)
    from nandnet.synthesis import best_nands

    return best_nands(circuit, objective)


def _checked(
    network: Network, source: Circuit | Network, max_depth: int | None, known: Verdict | None
) -> Network:
    if max_depth is not None and network.depth > max_depth:
        message = f"no network of depth {max_depth} was found: the least depth reached is {network.depth}"
        raise NandnetError(message, hint="allow that depth, or wider neurons: --max-fanin, --basis threshold")
    check = check_compiled(source, network) if known is None else known
    if check.status == "different":
        raise CheckError(
            "the compiled network differs from its source, so nothing was written",
            hint=f"this is a fault in nandnet; please report it with the source\n{check}",
        )
    warn_if_unproved(check)
    return network.annotated(ascending=source.ascending, initial=source.initial, check=check)
