import numpy as np
import pytest

from nandnet import NandnetError
from nandnet.base.source import Source
from nandnet.readers.rows import read_rows


def read(text, inputs=("a", "b")):
    return read_rows(Source.from_text(text, "rows.csv"), inputs).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0,1\n1,1\n",
        "b;a\r\n1;0\r\n1;1",
        "\ufeffa\tb\n0\t1\n1\t1\n\n",
        '"a", "b"\n"0", "1"\n"1", "1"\n',
        "Test cases\n\n# by hand\na b\nF T\n# next\ntrue TRUE\n",
        ',a,note,b\n0,0,"low, high",1\n1,1,été,1.0\n',
        "| a | b |\n|---|---|\n| 0 | 1 |\n| 1 | 1 |\n",
        "a b | y\n0 1 | 1\n1 1 | -\n",
        "A,B\n0,1\n1,1\n",
        "# a b\n0.000e+00 1.000e+00\n1.000e+00 1.000e+00\n",
        "| test case | a | b | y |\n|---|---|---|---|\n| 1 | 0 | 1 | 0 |\n| 2 | 1 | 1 | 0 |\n",
        "p|q,a,b,y\n1,0,1,0\n0,1,1,0\n",
        "a,b,a\n0,1,0\n1,1,1\n",
        "a,b,,\n0,1,,\n,,,\n1,1,,\n",
        "case,a,b\n#1,0,1\n#2,1,1\n",
        'name,a,b\n"two\nlines",0,1\nwire #2,1,1\n',
    ],
)
def test_rows_are_read_by_column_name(text):
    assert read(text) == [[0, 1], [1, 1]]


def test_a_header_alone_has_no_rows():
    assert read("a,b\n") == []


def test_a_guarded_name_is_found():
    assert read("'-a,carry in\n1,0\n", ["carry in", "-a"]) == [[0, 1]]


def test_many_rows():
    rows = np.random.default_rng(0).integers(0, 2, (5000, 2)).tolist()
    assert read("id,a,b\n" + "".join(f"{k},{a},{b}\n" for k, (a, b) in enumerate(rows))) == rows


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("a,c\n0,1\n", "1:1", "no column for b"),
        ("0,1\n1,1\n", "1:1", "no column for a, b"),
        ("", "1:1", "no column for a, b"),
        ("a,b\n0,1\n\n1,x\n", "4:3", "b cannot be 'x'"),
        ("a,b\n0,1\nTRUE,10\n", "3:6", "b cannot be '10'"),
        ("a,b\n0,1\n,1\n", "3:1", "a has no value"),
        ("a,b\n0,1\n1", "3:2", "ends before b"),
        ("a,b\n0,1\n-,-\n", "3:1", "a cannot be '-'"),
        ("a,b\n0,1\n#N/A,1\n", "3:1", "a cannot be '#N/A'"),
        ("test case a b y\n1 0 1 0\n", "2:7", "4 cells, but the header has 5"),
        ("a,b\n0,1,1\n", "2:5", "3 cells"),
        ("a b\n0 1\nhigh low\n", "3:1", "a cannot be 'high'"),
        ("a,b,a\n0,1,1\n", "1:5", "two different columns"),
    ],
)
def test_mistakes_are_located(text, place, cause):
    with pytest.raises(NandnetError) as caught:
        read(text)
    assert cause in caught.value.message
    assert f"{caught.value.position.line}:{caught.value.position.column}" == place
