"""Which file of a folder is the top one."""

import pytest

from nandnet.base.errors import NandnetError
from nandnet.readers.folders import top_file

ENTITY = "entity {} is port (a : in bit; y : out bit); end; architecture x of {} is begin {} end;"


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_text(text)
    return path


@pytest.mark.parametrize(
    "files",
    [
        {
            "top.v": "module whole(input a, output y); part #(1) p(a, y); endmodule",
            "lib/a.sv": "module part #(parameter N = 1) (input a, output y); /* whole w(a, y); */ endmodule",
            "bench.v": "module bench; whole w(a, y); endmodule",
            "._top.v": "module shadow(input a);",
        },
        {
            "top.vhd": ENTITY.format("Whole", "whole", "u : entity work.PART(x) port map (a, y);"),
            "a.vhdl": ENTITY.format("part", "part", "y <= a; -- u : whole port map (a, y);\n"),
            "bench.vhd": "entity b is end; architecture x of b is begin u : whole port map (a, y); end;",
        },
        {"top.hdl": "CHIP top { PARTS: My-Not(in=a, out=y); }", "My-Not.hdl": "CHIP My-Not { } // top(a=b)"},
        {
            "top.circ": '<project><lib desc="file#..\\old\\a.circ" name="7"/></project>',
            "a.circ": "<project/>",
        },
    ],
    ids=["Verilog", "VHDL", "hdl", "circ"],
)
def test_the_top_file_is_the_one_that_no_other_uses(files, tmp_path):
    assert top_file(folder_of(tmp_path, files | {"notes.txt": "a = b"})).stem == "top"


@pytest.mark.parametrize(
    ("files", "words"), [({"a.pdf": ""}, "has no design"), ({"a.circ": "", "b.hdl": ""}, "a.circ, b.hdl")]
)
def test_no_guess_is_made(files, words, tmp_path):
    with pytest.raises(NandnetError, match=words):
        top_file(folder_of(tmp_path, files))
