from __future__ import annotations

import math
from pathlib import Path
from typing import Annotated

import numpy as np

from nandnet.activations import ACTIVATIONS, Activation, Floats, activation_named, softmax
from nandnet.base.errors import NandnetError
from nandnet.base.options import Option
from nandnet.base.text import columns
from nandnet.cli.options import JsonFlag, ThemeOption, showing
from nandnet.cli.output import print_json, print_section, report_written


def command(
    names: Annotated[list[str] | None, Option(f"Any of {', '.join(ACTIVATIONS)}.", "[NAME...]")] = None,
    *,
    at: Annotated[
        str, Option("Where to evaluate. Softmax takes them as one vector.", "Z,Z,...")
    ] = "-2,-1,0,1,2",
    plot: Annotated[Path | None, showing("Plot them as .png, .svg, .pdf or .tex.", "FILE")] = None,
    theme: ThemeOption = "light",
    as_json: JsonFlag = False,
) -> None:
    """Show the activation functions and their derivatives."""
    activations = [*map(activation_named, names or ACTIVATIONS)]
    z = np.array([*map(_finite_number, at.split(","))])
    values = {each.name: each(z).tolist() for each in activations}
    slopes = {each.name: _slopes(each, z).tolist() for each in activations}
    if plot is not None:
        from nandnet.learning.plots import plot_activations

        plot_activations(activations, plot, theme)
    if as_json:
        print_json({"z": z.tolist(), "values": values, "derivatives": slopes})
    else:
        formulas = [[each.name, f"y = {each.formula}", f"y' = {each.slope_formula}"] for each in activations]
        print_section("Functions:", columns(formulas), whole=True)
        for heading, table in (("Values:", values), ("Derivatives:", slopes)):
            rows = [[name, *(f"{x: .4g}" for x in row)] for name, row in ({"z": z.tolist()} | table).items()]
            print_section(heading, columns(rows), whole=True)
    if plot is not None:
        report_written(plot)


def _slopes(activation: Activation, z: Floats) -> Floats:
    """For softmax, the slope of each value by its own z."""
    slopes = activation.derivative(z)
    return slopes.diagonal() if activation is softmax else slopes


def _finite_number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise NandnetError(f"--at takes finite numbers with commas between them, not {text!r}")
