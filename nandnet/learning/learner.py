"""`learn`: from a source to a trained model."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from nandnet.learning.by_descent import learn_by_descent
from nandnet.learning.by_rule import learn_by_rule
from nandnet.learning.data import Dataset, from_arrays, from_circuit
from nandnet.learning.options import LearnOptions
from nandnet.learning.result import Learned
from nandnet.loading import Loadable, load_with
from nandnet.options import ReadOptions

Learnable = Loadable | tuple[ArrayLike, ArrayLike]


def learn(source: Learnable, **options: Any) -> Learned:
    """Learn a circuit's truth table, a CSV file of labelled points, or a pair (features, labels).

    It runs the perceptron rule, or with `hidden=N` trains a hidden layer by gradient descent. The
    options are the fields of `LearnOptions` and those of `load`, and mean the same as the command's.
    """
    learning = {name: options.pop(name) for name in LearnOptions.__dataclass_fields__ if name in options}
    return learn_from(load_dataset(source, ReadOptions(**options)), LearnOptions(**learning))


def learn_from(data: Dataset, options: LearnOptions) -> Learned:
    if options.hidden is None:
        return learn_by_rule(data, options)
    return learn_by_descent(data, options.hidden, options)


def load_dataset(source: Learnable, reading: ReadOptions) -> Dataset:
    if isinstance(source, tuple):
        return from_arrays(*source)
    return from_circuit(load_with(source, reading).to_circuit())
