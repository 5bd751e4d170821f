from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from nandnet.base.errors import NandnetError
from nandnet.base.options import Option
from nandnet.base.text import count
from nandnet.cli.options import JsonFlag, SourceArgument, ThresholdsFlag, showing, writing
from nandnet.cli.output import (
    check_network_file,
    print_json,
    print_section,
    report_written,
)
from nandnet.ir.network import Network
from nandnet.jobs.compiler import CompileOptions, Stages, run_stages
from nandnet.readers.loading import load_with
from nandnet.reports.listing import circuit_lines, network_lines
from nandnet.writers import WRITERS, save

MAX_LISTED_GATES = 5_000  # past this, even working out the names for a listing is a waste
_exporting = partial(Option, heading="Exporting layers")
EXPORT_OPTIONS = {"activation": ("npz", "onnx"), "gain": ("npz", "onnx"), "dense": ("onnx",)}


def command(
    source: SourceArgument,
    *,
    file: Annotated[Path | None, writing(f"Write the network as one of: {' '.join(WRITERS)}")] = None,
    activation: Annotated[
        str | None,
        _exporting(
            "For .npz, where the default is step, and for .onnx, where it is relu.", "step|relu|sigmoid"
        ),
    ] = None,
    gain: Annotated[
        float | None, _exporting("The sigmoid's steepness. The default is proved right.", "G")
    ] = None,
    dense: Annotated[
        bool | None,
        _exporting("For .onnx: plain Gemm layers, or only the edges.", spelled="--dense/--sparse"),
    ] = None,
    show_stages: Annotated[
        bool, showing("Also show the NAND gates and the unmerged perceptrons.", spelled="--stages")
    ] = False,
    whole: Annotated[bool, showing("Do not cut long listings short.", spelled="--all")] = False,
    thresholds: ThresholdsFlag = False,
    as_json: JsonFlag = False,
    options: CompileOptions,
) -> None:
    """Compile a circuit to a network of perceptrons, and check it."""
    writer = None if file is None else check_network_file(file, source)
    exporting = _export_options(writer, activation=activation, gain=gain, dense=dense)
    stages = run_stages(load_with(source, options), options)
    size = None if file is None else save(stages.network, file, **exporting)
    if as_json:
        print_json(_summary(stages) | (size._asdict() if size else {}))
    else:
        _report(stages, show_stages, whole, thresholds)
        if size:
            layers = count(size.layers, "dense layer" if size.dense else "sparse layer")
            print(f"Exported as {layers} with {count(size.parameters, 'parameter')}.")
    if file is not None:
        report_written(file)


def _export_options(writer: str | None, **options: Any) -> dict[str, Any]:
    """The options that were given, checked before any time is spent on compiling."""
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        if writer not in EXPORT_OPTIONS[name]:
            files = " or ".join(f"-o FILE.{extension}" for extension in EXPORT_OPTIONS[name])
            raise NandnetError(f"--{'sparse' if value is False else name} applies only with {files}")
    if given:
        from nandnet.export.scaling import checked_activation

        checked_activation(given.get("activation", "step"), given.get("gain"))
    return given


def _report(stages: Stages, show_stages: bool, whole: bool, thresholds: bool) -> None:
    circuit, network = stages.circuit, stages.network
    is_listed = whole or max(len(circuit.gates), len(network.neurons)) <= MAX_LISTED_GATES

    def section(heading: str, lines: Any) -> None:
        print_section(heading, lines if is_listed else ["(--all lists them)"], whole)

    ports = f"{count(len(circuit.outer_inputs), 'input')}, {count(len(circuit.outer_outputs), 'output')}"
    if circuit.initial:
        ports += f", {count(len(circuit.initial), 'register')}"
    section(f"Read as {ports}, {count(circuit.gate_count, 'gate')}:", circuit_lines(circuit))
    if show_stages and stages.nands is not None:
        gates = stages.nands.to_circuit()
        noun = "NOR gate" if any(gate.kind.name in ("NOR", "NOT") for gate in gates.gates) else "NAND gate"
        section(f"As {count(len(gates.gates), noun)}:", circuit_lines(gates))
        section("As perceptrons, before merging:", network_lines(stages.perceptrons, thresholds))
    how = "kept as written" if stages.effort is None else f"-O{stages.effort}"
    section(f"Network of {_size(network)} ({how}):", network_lines(network, thresholds))
    print(f"Check against the source: {stages.check.explanation}.")


def _size(network: Network) -> str:
    size = (
        f"{count(len(network.neurons), 'neuron')}, {count(network.edge_count, 'edge')}, depth {network.depth}"
    )
    if network.is_nand_only:
        return size
    fanin = max(len(neuron.edges) for neuron in network.neurons)
    return f"{size}, fan-in up to {fanin}"


def _summary(stages: Stages) -> dict[str, Any]:
    network = stages.network
    return {
        "inputs": network.outer_inputs,
        "outputs": network.outer_outputs,
        **({"state": network.state} if network.initial else {}),
        "gates": stages.circuit.gate_count,
        "neurons": len(network.neurons),
        "edges": network.edge_count,
        "depth": network.depth,
        "optimize": stages.effort,
        "proved": bool(stages.check),
        "check": stages.check.as_dict(),
    }
