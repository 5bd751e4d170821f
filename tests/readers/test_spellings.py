"""Formulas as books, students, LaTeX, Word and programmers write them. The readings are model-labelled."""

import csv
import re
from pathlib import Path

import pytest

import nandnet
from nandnet import NandnetError
from nandnet.base.options import settled
from nandnet.base.source import Source
from nandnet.readers import logic
from nandnet.readers.options import ReadOptions
from tests.support import naive
from tests.support.spellings import READINGS, REFUSALS, cases

with Path(__file__).with_name("spellings.tsv").open(encoding="utf-8", newline="") as file:
    LISTED = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read(text):
    return logic.read(Source.from_text(text), settled(ReadOptions, {}))


def reading(circuit):
    return " ".join(circuit.inputs), *naive.columns(circuit).values()


@pytest.mark.parametrize(
    ("text", "expected"),
    [(row["text"], (row["inputs"], row["column"])) for row in LISTED if row["column"] != "refused"]
    + cases(READINGS),
)
def test_a_spelling_is_read_rightly_and_its_reading_can_be_pasted(text, expected):
    circuit = read(text)
    assert reading(circuit) == expected
    assert reading(read(str(circuit))) == expected


@pytest.mark.parametrize("row", LISTED, ids=lambda row: row["text"])
def test_the_listed_spellings_are_not_taken_for_files(row):
    if row["column"] != "refused":
        assert reading(nandnet.load(row["text"])) == (row["inputs"], row["column"])
        return
    with pytest.raises(NandnetError) as caught:
        nandnet.load(row["text"])
    assert caught.value.position is not None
    assert caught.value.hint


@pytest.mark.parametrize(("text", "cause"), cases(REFUSALS))
def test_a_doubtful_spelling_is_refused_with_its_cause_and_a_fix(text, cause):
    with pytest.raises(NandnetError) as caught:
        read(text)
    assert cause in f"{caught.value.message} {caught.value.hint}"
    assert caught.value.position is not None
    assert caught.value.hint


@pytest.mark.parametrize(
    "text", ["CLK + EN", "JQ' + K'Q", "add + sub", "s'a + sk", "AB | CD", "A + a", "p ∧ T"]
)
def test_each_declaration_in_a_hint_can_be_pasted(text):
    with pytest.raises(NandnetError) as caught:
        read(text)
    declarations = re.findall(r"inputs \w+(?:, \w+)+", caught.value.hint)
    assert declarations
    for declaration in declarations:
        assert ", ".join(read(f"{declaration}; {text}").inputs) == declaration.removeprefix("inputs ")


@pytest.mark.parametrize("rows", ["Σm{1,2}", "Σm[1, 2]", r"\sum m\left\{1,2\right\}", "Π[0,3]", "Σm(01,02)"])
def test_a_list_of_rows_may_have_any_brackets(rows):
    assert reading(read(f"F(A,B) = {rows}"))[1] == "0110"
