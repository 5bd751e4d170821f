from __future__ import annotations

from typing import Annotated

from nandnet.base.options import Option
from nandnet.cli.options import JsonFlag, SourceArgument, ThresholdsFlag
from nandnet.cli.output import Exit, print_json
from nandnet.readers.loading import load_with
from nandnet.readers.options import ReadOptions
from nandnet.threshold import single_neuron


def command(
    source: SourceArgument,
    *,
    output: Annotated[str | None, Option("Ask about this output, not about each.", "NAME")] = None,
    thresholds: ThresholdsFlag = False,
    as_json: JsonFlag = False,
    options: ReadOptions,
) -> Exit:
    """Can one neuron do it? Show its weights, or why not.

    An output may read up to 20 inputs. Exit status: 0 if one neuron can compute each output, else 1.
    """
    circuit = load_with(source, options).to_circuit()
    answers = [single_neuron(circuit, name) for name in (circuit.outputs if output is None else [output])]
    if as_json:
        print_json({"possible": all(answers), "outputs": [answer.as_dict() for answer in answers]})
    else:
        print("\n\n".join(answer.explain(thresholds) for answer in answers))
    return Exit.DONE if all(answers) else Exit.DIFFERENT
