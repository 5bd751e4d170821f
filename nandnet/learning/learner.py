"""`learn`: from a source to a trained model."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from nandnet.base.errors import NandnetError
from nandnet.base.files import read_file, read_standard_input
from nandnet.base.options import settled
from nandnet.base.source import Source
from nandnet.jobs.compiler import asks_to_compile, run_stages
from nandnet.learning.by_descent import learn_by_descent
from nandnet.learning.by_rule import learn_by_rule
from nandnet.learning.data import Dataset, from_arrays, from_circuit
from nandnet.learning.options import LearnOptions, check_options, ends_in_steps
from nandnet.learning.result import Learned, require_network
from nandnet.readers.formats import format_of, read
from nandnet.readers.loading import Loadable, load_with, log_notes
from nandnet.readers.options import ReadOptions

Learnable = Loadable | tuple[ArrayLike, ArrayLike]


def learn(
    source: Learnable, *, output: str | Sequence[str] | None = None, **options: Unpack[LearnOptions]
) -> Learned:
    """Learn a circuit's truth table, a CSV file of labelled points, or a pair (features, labels).

    It runs the perceptron rule, or with `hidden=N` trains a hidden layer by gradient descent. `output` names
    the outputs to learn. The options of `compile` apply too: with `optimize` or `basis`, the learned network
    is then compiled.
    """
    options = settled(LearnOptions, options)
    check_options(options)
    return learn_from(load_dataset(source, options).only(output), options)


def learn_from(data: Dataset, options: LearnOptions) -> Learned:
    compiles = asks_to_compile(options)
    if compiles:
        require_network(data, ends_in_steps(options), "compiled")
    hidden = options["hidden"]
    learned = learn_by_rule(data, options) if hidden is None else learn_by_descent(data, hidden, options)
    if not compiles or learned.network is None:
        return learned
    network = run_stages(learned.network, options).network.annotated(check=None)
    return replace(learned, network=data.checked(network), is_compiled=True)


def load_dataset(source: Learnable, reading: ReadOptions) -> Dataset:
    if isinstance(source, tuple):
        return from_arrays(*source)
    if isinstance(source, list | np.ndarray):
        raise NandnetError("features need their labels", hint="pass one pair: learn((features, labels))")
    file = _table_file(source, reading)
    if file is None:
        return from_circuit(load_with(source, reading).to_circuit())
    try:
        circuit = read(file, reading).to_circuit()
    except NandnetError as as_table:
        if reading["missing_rows_dont_care"]:  # which says that it is a table
            raise
        return _as_points(file, reading, as_table)
    log_notes(circuit)
    return _in_file_order(from_circuit(circuit), file)


def _table_file(source: Loadable, reading: ReadOptions) -> Source | None:
    """The source's bytes, if it is a file of cells and so may hold points."""
    if source == "-" and reading["format"] and format_of(Source("<stdin>", b""), reading) == "table":
        return read_standard_input()
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        file = read_file(source)
        return file if format_of(file, reading) == "table" else None
    return None


def _as_points(file: Source, reading: ReadOptions, as_table: NandnetError) -> Dataset:
    from nandnet.learning.points import read_points
    from nandnet.readers.grid import OTHER, value_of

    try:
        return read_points(file, reading["outputs"])
    except NandnetError as as_points:
        # Where every cell under the header is a truth value, the table's message is the one that helps.
        cells = set(re.findall(r'[^\s,;|"]+', file.text.strip().partition("\n")[2]))
        raise (as_points if OTHER in map(value_of, cells) or not cells else as_table) from None


def _in_file_order(data: Dataset, file: Source) -> Dataset:
    """The rule's steps depend on the order of the rows, and a hand calculation follows the file's."""
    from nandnet.readers.rows import read_rows

    try:
        rows = read_rows(file, data.inputs)
    except NandnetError:  # a line with an x stands for several rows, in no order
        return data
    numbers = rows @ (1 << np.arange(len(data.inputs))[::-1])
    return replace(data, features=data.features[numbers], targets=data.targets[numbers])
