from itertools import product

import pytest

import nandnet


@pytest.fixture
def from_table(tmp_path):
    """Reads the truth table of a function from a row of bits to a list of 0, 1 or "-"."""

    def read(input_count, function):
        rows = [(row, function(*row)) for row in product((0, 1), repeat=input_count)]
        lines = [f".i {input_count}", f".o {len(rows[0][1])}", ".type fd"]
        lines += ["".join(map(str, row)) + " " + "".join(map(str, values)) for row, values in rows]
        path = tmp_path / "table.pla"
        path.write_text("\n".join([*lines, ".e", ""]))
        return nandnet.load(path)

    return read
