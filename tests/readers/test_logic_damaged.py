"""A damaged expression, table or file of rows ends in a result or in a located error of our own."""

import random

import pytest

from nandnet import NandnetError
from nandnet.base.options import settled
from nandnet.base.source import Source
from nandnet.readers import logic, table
from nandnet.readers.options import ReadOptions
from nandnet.readers.rows import read_rows
from tests.support.programs import FULL_ADDER
from tests.support.spellings import READINGS, REFUSALS, cases
from tests.support.tables import FORMS

PROGRAMS = [
    FULL_ADDER,
    "inputs a[1:0], `b c`\noutputs y, z = y\n"
    "y = step(0.5*(a[0] + a[1]) - `b c`/3 >= 1e-3)\ndontcare y = a[0]\nwithin p, q: y\n",
    "inputs a, b\n" + "".join(f"n{k} = step(-2*a - 2*b + 3)\nm{k} = n{k} nand a\n" for k in range(50)),
]
FORMULAS = [text for text, _ in cases(READINGS) + cases(REFUSALS)]
TABLES = [form for form in FORMS.values() if isinstance(form, str)]
READERS = {
    "programs": (PROGRAMS, lambda source: str(logic.read(source, settled(ReadOptions, {})))),
    "formulas": (FORMULAS, lambda source: str(logic.read(source, settled(ReadOptions, {})))),
    "tables": (TABLES, lambda source: str(table.read(source, settled(ReadOptions, {})))),
    "rows": (TABLES, lambda source: read_rows(source, ["A", "B"])),
}


def damaged(samples, rng):
    text = rng.choice(samples)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randint(0, len(text)), rng.choice(samples)
        start = rng.randrange(len(other))
        piece = rng.choice(["", other[start], other[start : start + rng.randint(2, 9)]])
        text = text[:at] + piece + text[at + rng.choice([0, 0, 1, 1, 3, len(text)]) :]
    data = text.encode()
    at = rng.randint(0, len(data))
    return data[:at] + rng.randbytes(1) + data[at:] if rng.random() < 0.1 else data


def check_damaged(kind, seed):
    samples, read = READERS[kind]
    source = Source("damaged", damaged(samples, random.Random(seed)))
    try:
        read(source)
    except NandnetError as error:
        assert error.position is not None, source.data
        assert 0 <= error.position.offset <= len(source.text), source.data
        assert str(error).startswith("damaged:")
        return False
    return True


@pytest.mark.parametrize("kind", READERS)
def test_damaged_text(kind):
    assert {check_damaged(kind, seed) for seed in range(600)} == {True, False}
