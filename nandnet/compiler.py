"""The way through: Circuit -> NandGraph -> perceptrons -> merged Network, checked against the source."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from nandnet.circuit import Circuit
from nandnet.errors import CheckError
from nandnet.loading import Loadable, load_with
from nandnet.lowering import keep_nands, lower, without_wires
from nandnet.nand import NandGraph
from nandnet.network import Network
from nandnet.options import CompileOptions, ReadOptions, sort_options
from nandnet.perceptrons import merge_parallel_edges, nands_to_perceptrons, steps_to_perceptrons
from nandnet.proof.unproved import warn_if_unproved
from nandnet.proof.verdict import Verdict
from nandnet.proof.verify import check_compiled

DEFAULT_EFFORT = 1


@dataclass(frozen=True)
class Stages:
    """Every value that one compile passes through. Each can be printed, evaluated and drawn."""

    circuit: Circuit
    nands: NandGraph | None  # None where the neurons do not come from NANDs
    perceptrons: Network  # parallel edges are still apart
    network: Network
    effort: int | None  # None where the source was kept as written

    @property
    def check(self) -> Verdict:
        assert self.network.check is not None
        return self.network.check


def compile(
    source: Loadable,
    *,
    optimize: int | None = None,
    basis: str | None = None,
    max_fanin: int | None = None,
    max_weight: int | None = None,
    **reading: Any,
) -> Network:
    """Compile an expression, a file, a built-in or a circuit to a checked network of perceptrons.

    With neither `optimize` nor `basis`, a network, or a source written wholly in NANDs or in `step`,
    is kept as written. Anything else gets `optimize=1` in the NAND basis. `reading` takes the options
    of `load`.
    """
    return stages(
        source, optimize=optimize, basis=basis, max_fanin=max_fanin, max_weight=max_weight, **reading
    ).network


def stages(source: Loadable, **options: Any) -> Stages:
    """Like `compile`, with the same options, but keeps every stage."""
    reading, compiling = sort_options(options, ReadOptions, CompileOptions)
    return run_stages(load_with(source, reading), compiling)


def run_stages(source: Circuit | Network, options: CompileOptions) -> Stages:
    circuit = source.to_circuit()
    may_keep = options.optimize is None and not circuit.dont_cares
    keeps_nands = may_keep and options.basis != "threshold" and circuit.is_nand_only
    keeps_neurons = may_keep and options.basis is None
    effort = DEFAULT_EFFORT if options.optimize is None else options.optimize

    nands, kept = None, True
    if keeps_neurons and isinstance(source, Network):
        perceptrons = source
    elif keeps_nands:
        nands = keep_nands(circuit)
        perceptrons = nands_to_perceptrons(nands)
    elif keeps_neurons and circuit.is_step_only:
        perceptrons = steps_to_perceptrons(without_wires(circuit))
    elif options.basis == "threshold":
        from nandnet.threshold import threshold_network

        perceptrons, kept = threshold_network(circuit, effort, options.max_fanin, options.max_weight), False
    else:
        nands, kept = _nands(circuit, effort), False
        perceptrons = nands_to_perceptrons(nands)

    network = merge_parallel_edges(perceptrons)
    check = check_compiled(source, network)
    if check.status == "different":
        raise CheckError(
            "the compiled network differs from its source, so nothing was written",
            hint=f"this is a fault in nandnet; please report it with the source\n{check}",
        )
    warn_if_unproved(check)
    return Stages(
        circuit,
        nands,
        perceptrons,
        network.annotated(ascending=source.ascending, check=check),
        None if kept else effort,
    )


def _nands(circuit: Circuit, effort: int) -> NandGraph:
    if effort == 0:
        return lower(circuit)
    from nandnet.synthesis import fewest_nands

    return fewest_nands(circuit, effort)
