"""Arguments and options that several commands share, so that each means the same everywhere."""

from __future__ import annotations

from functools import partial
from typing import Annotated

from nandnet.base.options import Option

showing = partial(Option, heading="Showing the result")
writing = partial(showing, metavar="FILE", spelled="-o")

SourceArgument = Annotated[
    str, Option("A file, - for standard input, a built-in's name or an expression.", "SOURCE")
]
ReferenceArgument = Annotated[str, Option("The SOURCE that is right.", "REFERENCE")]
OutputOption = Annotated[list[str] | None, Option("Take only this output. May be repeated.", "NAME")]
JsonFlag = Annotated[bool, showing("Print the result as JSON.", spelled="--json")]
ThresholdsFlag = Annotated[bool, showing("Show each neuron's threshold, the negative of its bias.")]
ThemeOption = Annotated[str, showing("For a figure: light, dark, transparent or dark-transparent.", "THEME")]
BlankOption = Annotated[
    str | None,
    showing(
        "Make an exercise, with these left blank. With -o, its solution is written too.", "weights|values"
    ),
]
