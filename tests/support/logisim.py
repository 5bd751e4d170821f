"""Writing Logisim drawings, and asking Logisim 2.7.1 what they compute."""

import subprocess
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest

from nandnet.base.options import settled
from nandnet.base.source import Source
from nandnet.readers.logisim.project import Project
from nandnet.readers.options import ReadOptions
from tests.support.judges import program

JAR = Path("/usr/share/logisim/logisim.jar")  # where Debian's logisim puts it
LIBRARIES = {
    "#Wiring": "Pin,Tunnel,Splitter,Constant,Power,Ground,Clock,Probe,Bit Extender",
    "#Gates": "Gate,Parity,Buffer",
    "#Plexers": "Multiplexer,Demultiplexer,Decoder,BitSelector",
    "#Arithmetic": "Adder,Subtractor,Multiplier,Divider,Negator,Comparator,Shifter",
    "#Memory": "Flip-Flop,Register,Counter,ROM,RAM",
    "#I/O": "Button,LED,Display",
    "file#parts.circ": "borrowed",
}


def part(name, x, y, **attributes):
    """A name that no library has is a circuit of the same file."""
    libraries = [at for at, ends in enumerate(LIBRARIES.values()) if name.endswith(tuple(ends.split(",")))]
    library = f' lib="{libraries[0]}"' if libraries else ""
    return f'<comp{library} loc="({x},{y})" name="{name}">{settings(**attributes)}</comp>\n'


def settings(**attributes):
    return "".join(f'<a name="{name}" val={quoteattr(str(value))}/>' for name, value in attributes.items())


def output(x, y, **attributes):
    return part("Pin", x, y, output="true", **attributes)


def wire(x, y, to_x, to_y):
    return f'<wire from="({x},{y})" to="({to_x},{to_y})"/>\n'


def circuit(name, *contents):
    return f'<circuit name="{name}">\n{"".join(contents)}</circuit>\n'


def drawing(*contents, others="", version="2.7.1"):
    """A file whose main circuit has these contents."""
    body = circuit("main", *contents) + others
    used = [(at, name) for at, name in enumerate(LIBRARIES) if f'lib="{at}"' in body]
    libraries = "".join(f'<lib desc="{name}" name="{at}"/>' for at, name in used)
    return f'<project source="{version}" version="1.0">\n{libraries}<main name="main"/>\n{body}</project>\n'


def ports_of(name, attributes, others="", version="2.7.1"):
    """Where nandnet takes the ports of a part to be."""
    text = drawing(part(name, 0, 0, **attributes), others=others, version=version)
    project = Project(Source.from_text(text), settled(ReadOptions, {}))
    return project.ports(project.drawing(project.document, "main").parts[0])


def logisim_table(corpus, path):
    """Each pin's column. The rows count up, and state lasts from one to the next."""
    judge = corpus.parent / "judges" / "LogisimTable.java"
    if not (judge.exists() and JAR.exists()):
        pytest.skip("this needs Logisim, and judges/LogisimTable.java beside the corpus")
    home = f"-Duser.home={path.parent}"
    command = [program("java"), "-Djava.awt.headless=true", home, "-cp", JAR, judge, path]
    lines = subprocess.run(command, capture_output=True, text=True, check=True, timeout=200).stdout
    return {name: cells for name, *cells in zip(*(line.split(",") for line in lines.split()), strict=True)}
