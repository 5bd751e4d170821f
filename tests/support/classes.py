"""Made-up classes for the full adder, with the mark that each answer should get."""

import zipfile
from itertools import product
from pathlib import Path

from tests.support.logisim import drawing, output, part

PORTS = ("a", "b", "cin", "sum", "cout")
RENAMED = ("x", "y", "z", "S", "C")


def nands(ports=PORTS, fault=None):
    """Nine gates as (target, pin, pin). Gate number `fault` has a pin on another signal."""
    a, b, cin, total, cout = ports
    gates = [("n1", a, b), ("n2", a, "n1"), ("n3", b, "n1"), ("t", "n2", "n3"), ("n4", "t", cin)]
    gates += [("n5", "t", "n4"), ("n6", cin, "n4"), (total, "n5", "n6"), (cout, "n1", "n4")]
    return [(y, p, p if at == fault else q) for at, (y, p, q) in enumerate(gates)]


def logic(ports, gates):
    return "".join(f"{y} = {p} nand {q}\n" for y, p, q in gates)


def verilog(ports, gates, gate="nand"):
    head = f"module adder(input {', '.join(ports[:3])}, output {', '.join(ports[3:])});\n"
    return head + "".join(f"  {gate} g_{y}({y}, {p}, {q});\n" for y, p, q in gates) + "endmodule\n"


def hdl(ports, gates, gate="Nand"):
    head = f"CHIP Adder {{ IN {', '.join(ports[:3])}; OUT {', '.join(ports[3:])}; PARTS:\n"
    return head + "".join(f"  {gate}(a={p}, b={q}, out={y});\n" for y, p, q in gates) + "}\n"


def circ(ports, gates, labelled=True):
    """Tunnels do the wiring. The pins stand in the reverse of the reference's order."""
    parts = []
    for at, name in enumerate(ports):
        place, label = (20, 500 - 40 * at), {"label": name} if labelled else {}
        parts.append(part("Pin", *place, **label) if at < 3 else output(*place, **label))
        parts.append(part("Tunnel", *place, label=name))
    for at, (y, p, q) in enumerate(gates, 1):
        parts.append(part("NAND Gate", 300, 100 * at, inputs=2))
        for name, x, down in ((y, 300, 0), (p, 240, -20), (q, 240, 20)):
            parts.append(part("Tunnel", x, 100 * at + down, label=name))
    return drawing(*parts)


def table(ports, gates):
    lines = [",".join([*ports[:3], "", *ports[3:]])]
    for bits in product((0, 1), repeat=3):
        values = dict(zip(ports, bits, strict=False))
        for y, p, q in gates:
            values[y] = 1 - (values[p] & values[q])
        lines.append(",".join(str(values.get(name, "")) for name in lines[0].split(",")))
    return "\n".join(lines) + "\n"


FORMATS = {"adder.logic": logic, "adder.v": verilog, "Adder.hdl": hdl, "adder.circ": circ, "adder.csv": table}
RULES = ("--only", "nand,not", "--at-most", "9")
GATES = "sum = a ^ b ^ cin\ncout = a & b | cin & (a ^ b)\n"
PART = "module gate(output y, input p, q); nand(y, p, q); endmodule\n"
BENCH = "module bench; reg a, b, c; wire s, o; adder it(a, b, c, s, o); endmodule\n"
CHIP = "CHIP Gate { IN a, b; OUT out; PARTS: Nand(a=a, b=b, out=out); }\n"


def answers(rng):
    """Each student's files, their mark, and their mark under RULES."""
    for name, write in FORMATS.items():
        for ports, fault, mark in (
            (PORTS, None, "right"),
            (PORTS, rng.randrange(9), "wrong"),
            (RENAMED, None, "check"),
            (RENAMED, rng.randrange(9), "wrong"),
        ):
            yield {name: write(ports, nands(ports, fault))}, mark, "wrong" if write is table else mark
    for fault, mark in ((None, "right"), (rng.randrange(9), "wrong")):
        gates = nands(fault=fault)
        yield {"adder.circ": circ(PORTS, gates, labelled=False)}, mark, mark
        yield {"adder.v": verilog(PORTS, gates, "gate"), "gate.v": PART, "bench.v": BENCH}, mark, mark
        yield {"Adder.hdl": hdl(PORTS, gates, "Gate"), "Gate.hdl": CHIP, "report.pdf": "%PDF"}, mark, mark
    right, wrong = logic(PORTS, nands()), logic(PORTS, nands(fault=0))
    yield {"answer.txt": "Name: A. Student\nID: 0000000\n\nQ1. Full adder\n" + right}, "right", "right"
    yield {"adder.logic": wrong, "report.csv": table(PORTS, nands())}, "wrong", "wrong"
    yield {"adder.logic": "y = a & b", "report.csv": table(PORTS, nands())}, "check", "check"
    yield {"adder.logic": GATES}, "right", "wrong"
    yield {"adder.logic": right.replace("= a nand b", "= ~~(a nand b)")}, "right", "wrong"
    yield {"one.logic": right, "two.logic": wrong}, "check", "check"
    yield {"adder.v": verilog(PORTS, nands(), "gate")}, "unreadable", "unreadable"
    yield {"adder.logic": "sum = a ^\n"}, "unreadable", "unreadable"
    yield {"adder.pdf": "%PDF"}, "unreadable", "unreadable"
    yield {}, "missing", "missing"


def delivered(site, students):
    """The paths and texts of a site's download. A path that ends in / is a folder."""
    for number, (student, files) in enumerate(students.items(), 1001):
        start = {
            "moodle": f"{student}_{number}_assignsubmission_file_/",
            "moodle without folders": f"{student}_{number}_assignsubmission_file_",
            "canvas": f"{student}_{'LATE_' * (number % 2)}{number}_7{number}_",
            "classroom": f"lab-submissions/{student}/",
        }[site]
        if start.endswith("/"):
            yield start, ""
        if site == "classroom":
            yield start + "README.md", table(PORTS, nands()).replace(",", "|")
            yield start + ".git/old.logic", GATES
        for name, text in files.items():
            yield start + (name.replace(".", "-1.") if site == "canvas" else name), text


def write_class(place, entries):
    """As a zip, if that is what `place` is called."""
    if str(place).endswith(".zip"):
        with zipfile.ZipFile(place, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in entries:
                archive.writestr(name, text)
        return
    for name, text in entries:
        path = Path(place, name)
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_text(text, encoding="utf-8")
