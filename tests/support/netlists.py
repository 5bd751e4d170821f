"""Reading netlists from text, and asking Icarus and Yosys what a Verilog file computes."""

import subprocess
from itertools import groupby

import pytest

from nandnet.base.errors import NandnetError
from nandnet.base.options import settled
from nandnet.base.source import Source
from nandnet.readers.formats import read
from nandnet.readers.options import ReadOptions
from tests.support.judges import program


def read_text(text, format, **options):
    source = Source("t", text if isinstance(text, bytes) else text.encode())
    return read(source, settled(ReadOptions, {"format": format, **options}))


def refusal(text, format, **options):
    with pytest.raises(NandnetError) as caught:
        read_text(text, format, **options)
    return caught.value


def icarus_outputs(path, top, connections, rows, output_count):
    """Simulate a module whose ports are joined to `i[0]`, `i[1]`, ... and `o[0]`, `o[1]`, ..."""
    steps = "".join(f'i = \'b{"".join(map(str, row)) or 0}; #500 $display("row %b", o);\n' for row in rows)
    bench = path.with_name("judge.bench_v")
    bench.write_text(
        f"module judge; reg [0:{max(len(rows[0]), 1) - 1}] i; wire [0:{output_count - 1}] o;\n"
        f"\\{top} under_test({', '.join(connections)});\ninitial begin\n#1 {steps}end endmodule\n"
    )
    image = path.with_name("judge.vvp")
    compiling = [program("iverilog"), "-g2012", "-s", "judge", "-o", image, path, bench]
    compiled = subprocess.run(compiling, capture_output=True, text=True, cwd=path.parent)
    assert compiled.returncode == 0, compiled.stderr
    lines = subprocess.run([program("vvp"), "-n", image], capture_output=True, text=True, check=True).stdout
    return [[int(bit) for bit in line[4:]] for line in lines.splitlines() if line.startswith("row ")]


def connections_by_name(circuit):
    """Ports such as `a[1]`, `a[0]` are the bits of one vector, from left to right."""
    for bus, names in (("i", circuit.inputs), ("o", circuit.outputs)):
        for stem, run in groupby(enumerate(names), key=lambda port: port[1].partition("[")[0]):
            places = [place for place, _ in run]
            yield f".\\{stem} ({bus}[{places[0]}:{places[-1]}])"


def yosys_to_blif(path, blif):
    reader = "read_blif -sop" if path.suffix == ".blif" else "read_verilog"
    script = f"{reader} {path}; hierarchy -auto-top; flatten; techmap; opt_clean -purge; write_blif {blif}"
    subprocess.run([program("yosys"), "-q", "-p", script], capture_output=True, check=True)
    return blif
