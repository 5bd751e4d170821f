"""Seeded drawings, judged by Logisim 2.7.1 itself.

Logisim gets all cases in one drawing, and nandnet reads each alone. Tunnels and pins stand where nandnet
takes a part's ports to be, so a slip leaves Logisim's port open, or on another signal.
"""

import itertools
import os
import random
from functools import partial

import numpy as np
import pytest

from nandnet.base.errors import NandnetError
from nandnet.ir.machine import Machine
from tests.support.logisim import circuit, drawing, logisim_table, output, part, ports_of, wire
from tests.support.netlists import read_text

SEEDS = range(int(os.environ.get("NANDNET_LOGISIM_SEEDS", "1")))
ADDRESS_BITS, SIGNALS = 6, 14  # a ROM turns the row's number into random signals, and two that are rarely 1
FACINGS = ["east", "south", "west", "north"]
# None leaves the attribute out, so that the defaults are judged too.
WIDTH, FACING = {"width": [None, 1, 2, 3, 5]}, {"facing": [None, *FACINGS]}
GATE = WIDTH | FACING | {"size": [None, 30, 50, 70], "inputs": [None, 2, 2, 3, 3, 4, 4, 5, 6, 7]}
GATE |= {f"negate{number}": [None, None, "true"] for number in range(2)}
PLEXER = FACING | {"select": [None, 1, 2, 3], "selloc": [None, "bl", "tr"], "disabled": ["0", "0", "0", None]}
PLEXER |= {"enable": [None, "true", "false"]}
WORD, EDGE = {"width": [None, 1, 2, 3, 4, 5, 13, 32]}, {"trigger": [None, "rising", "falling"]}
OPTIONS = {
    **dict.fromkeys(["AND Gate", "OR Gate", "NAND Gate", "NOR Gate", "Odd Parity", "Even Parity"], GATE),
    **dict.fromkeys(["XOR Gate", "XNOR Gate"], GATE | {"xor": [None, "1", "odd"]}),
    "NOT Gate": WIDTH | FACING | {"size": [None, 20, 30]},
    "Buffer": WIDTH | FACING,
    "Constant": WIDTH | FACING | {"value": [None, "0x0", "0x1"]},
    **dict.fromkeys(["Power", "Ground"], WIDTH | FACING),
    "Bit Extender": {
        "in_width": [None, 1, 3],
        "out_width": [None, 2, 5],
        "type": [None, "zero", "one", "sign", "input"],
    },
    "Multiplexer": PLEXER | WIDTH,
    "Demultiplexer": PLEXER | WIDTH | {"tristate": [None, None, "false", "true"]},
    "Decoder": PLEXER,
    "BitSelector": WORD | FACING | {"group": [None, 2, 3]},
    **dict.fromkeys(["Adder", "Subtractor", "Negator"], WORD),
    **dict.fromkeys(["Multiplier", "Divider"], WIDTH),
    "Comparator": WORD | {"mode": [None, "twosComplement", "unsigned"]},
    "Shifter": WORD | {"shift": [None, "ll", "lr", "ar", "rl", "rr"]},
    **dict.fromkeys(["D Flip-Flop", "T Flip-Flop", "J-K Flip-Flop", "S-R Flip-Flop"], EDGE),
    "Register": WIDTH | EDGE,
    "Counter": EDGE
    | {
        "width": [None, 1, 2, 3, 3, 10],
        "max": [None, "0x1", "0x2", "0x5"],
        "ongoal": [None, "wrap", "stay", "continue", "load"],
    },
}
MAY_BE_OPEN = ("enable", "carry in", "clear", "preset", "load")


class Case:
    """Parts in a strip of the sheet of their own."""

    def __init__(self, number, rng):
        self.number, self.rng, self.y = number, rng, 1000 * (number + 1)
        self.parts, self.others, self.outputs = [], "", []

    def feed(self, x, y, width, signals=None):
        """Drive a port with random signals, through a tunnel and a splitter that stand to the right."""
        label, far = f"t{self.number}_{len(self.parts)}", 1000 + 50 * len(self.parts)
        self.parts += [part("Tunnel", *at, width=width, label=label) for at in ((x, y), (far, self.y))]
        self.parts.append(part("Splitter", far, self.y, incoming=width, fanout=width, appear="right"))
        for bit in range(width):
            signal = self.rng.choice(signals or [f"x{each}" for each in range(SIGNALS)])
            self.parts.append(part("Tunnel", far + 20, self.y + 10 + 10 * bit, label=signal))

    def watch(self, x, y, width):
        self.outputs.append(f"y{self.number}_{len(self.outputs)}")
        self.parts.append(output(x, y, width=width, label=self.outputs[-1]))

    def place(self, name, attributes, may_be_open=MAY_BE_OPEN):
        self.parts.append(part(name, 500, self.y, **attributes))
        special = {"clock": ["clock"], "clear": [f"x{SIGNALS}"], "preset": [f"x{SIGNALS + 1}"]}
        for port, (x, y, width, drives) in ports_of(name, attributes, self.others).items():
            if drives:
                self.watch(500 + x, self.y + y, width)
            elif not port.startswith(may_be_open) or self.rng.random() < 0.7:
                self.feed(500 + x, self.y + y, width, special.get(port))


def built_in(case, name):
    chosen = {option: case.rng.choice(values) for option, values in OPTIONS[name].items()}
    attributes = {option: value for option, value in chosen.items() if value is not None}
    case.place(name, attributes, (*MAY_BE_OPEN, "input 1", "input 3") if "inputs" in chosen else MAY_BE_OPEN)


def rom(case):
    runs = [f"{case.rng.choice(['', '', '2*'])}{case.rng.randrange(32):x}" for _ in range(4)]
    contents = "addr/data: 3 5\n" + " ".join(runs)
    case.place("ROM", {"addrWidth": 3, "dataWidth": 5, "contents": contents})


def splitter(case):
    rng = case.rng
    width, ends = rng.randint(1, 7), rng.randint(1, 5)
    attributes = {"incoming": width, "fanout": ends, "facing": rng.choice(FACINGS)}
    attributes["appear"] = rng.choice(["left", "right", "center", "legacy"])
    attributes |= {
        f"bit{bit}": rng.choice(["none", *range(ends)]) for bit in range(1, width) if rng.random() < 0.5
    }
    case.parts.append(part("Splitter", 500, case.y, **attributes))
    for port, (x, y, width, _) in ports_of("Splitter", attributes).items():
        if width:
            (case.feed if port == "bus" else case.watch)(500 + x, case.y + y, width)


def subcircuit(case, is_custom):
    """Each of its inputs goes straight to an output."""
    rng, inside, shape = case.rng, [], []
    count, facings = rng.randint(1, 4), rng.sample(FACINGS, rng.randint(1, 4))
    grid = list(itertools.product(range(100, 200, 20), repeat=2))
    places, ports = rng.sample(grid, 2 * count), rng.sample(grid, 2 * count + 1)
    for number, (x, y) in enumerate(places):
        role = {"output": "true"} if number >= count else {}
        inside.append(part("Pin", x, y, facing=rng.choice(facings), **role))
        inside.append(part("Tunnel", x, y, label=number % count))
        corner = f'x="{ports[number][0] - 4}" y="{ports[number][1] - 4}"'
        shape.append(f'<circ-port pin="{x},{y}" {corner} width="8" height="8"/>')
    corner = f'x="{ports[-1][0] - 3}" y="{ports[-1][1] - 3}"'
    shape.append(f'<circ-anchor facing="{rng.choice(FACINGS)}" {corner} width="6" height="6"/>')
    case.others = circuit(
        f"c{case.number}", f"<appear>{''.join(shape)}</appear>" if is_custom else "", *inside
    )
    case.place(f"c{case.number}", rng.choice([{}, *({"facing": way} for way in FACINGS)]))


def wrapped(case):
    """A part inside a subcircuit, whose open pins leave the part's ports open."""
    name, options = case.rng.choice([("Adder", {"width": 2}), ("Decoder", {"disabled": 0}), ("AND Gate", {})])
    ports = list(ports_of(name, options).values())[: 3 if name == "AND Gate" else None]
    pins = [
        (output if drives else partial(part, "Pin"))(100 + x, 100 + y, width=width)
        for x, y, width, drives in ports
    ]
    case.others = circuit(f"c{case.number}", part(name, 100, 100, **options), *pins)
    case.place(f"c{case.number}", {}, ("pin (at (80,80)", "pin (at (90,100)", "pin (at (50,90)"))


def tangle(case):
    """Wires that cross, overlap and end on each other, with ports anywhere along them."""
    rng, points = case.rng, set()
    for _ in range(rng.randint(3, 7)):
        line, (low, high) = 10 * rng.randrange(5), sorted(rng.sample(range(0, 50, 10), 2))
        along = [(step, line) for step in range(low, high + 10, 10)][:: rng.choice([1, -1])]
        along = along if rng.random() < 0.5 else [(y, x) for x, y in along]
        case.parts.append(wire(*(at for x, y in (along[0], along[-1]) for at in (500 + x, case.y + y))))
        points.update(along)
    (x, y), (to_x, to_y) = rng.sample(sorted(points), 2)
    case.feed(500 + x, case.y + y, 1)
    case.watch(500 + to_x, case.y + to_y, 1)


def stimulus(rng):
    rare = [rng.random() < 0.1 for _ in range(2 << ADDRESS_BITS)]
    values = [
        rng.getrandbits(SIGNALS) | (rare.pop() + 2 * rare.pop()) << SIGNALS for _ in range(1 << ADDRESS_BITS)
    ]
    contents = f"addr/data: {ADDRESS_BITS} {SIGNALS + 2}\n" + " ".join(f"{value:x}" for value in values)
    return [
        part("Pin", 60, 50, width=ADDRESS_BITS, label="row"),
        part("ROM", 200, 50, addrWidth=ADDRESS_BITS, dataWidth=SIGNALS + 2, contents=contents),
        part("Splitter", 200, 50, incoming=SIGNALS + 2, fanout=SIGNALS + 2, appear="right"),
        *(part("Tunnel", 220, 60 + 10 * bit, label=f"x{bit}") for bit in range(SIGNALS + 2)),
        part("Pin", 60, 300, label="clock"),
        part("Tunnel", 60, 300, label="clock"),
    ]


def our_columns(text):
    """As Logisim's, for the rows in which the clock is low."""
    function = read_text(text, "logisim")
    rows = np.array(list(itertools.product((0, 1), repeat=ADDRESS_BITS)))
    if function.initial:
        values = Machine(function).run(rows)
    else:
        values = function.evaluate(np.pad(rows, ((0, 0), (0, 1))))
    columns = {}
    for name, column in zip(function.outer_outputs, values.T, strict=True):
        columns.setdefault(name.partition("[")[0], []).append(column)
    return {
        name: ["".join(map(str, row)) for row in zip(*bits, strict=True)] for name, bits in columns.items()
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_a_drawing_has_logisims_table_or_is_refused_where_that_has_no_value(seed, corpus, tmp_path):
    rng, cases = random.Random(seed), []
    recipes = [(built_in, name) for name in OPTIONS] * 4 + [(built_in, "Counter"), (rom,), (wrapped,)] * 6
    recipes += [(splitter,), (tangle,), (subcircuit, False), (subcircuit, True)] * 16
    for number, (recipe, *arguments) in enumerate(recipes):
        cases.append(Case(number, rng))
        recipe(cases[-1], *arguments)
    shared, path = stimulus(rng), tmp_path / "all.circ"
    everything = [each for case in cases for each in case.parts]
    path.write_text(drawing(*shared, *everything, others="".join(case.others for case in cases)))
    table, wrong, refused = logisim_table(corpus, path), [], 0
    for case in cases:
        expected = {name: table[name][::2] for name in case.outputs}
        try:
            is_right = our_columns(drawing(*shared, *case.parts, others=case.others)) == expected
        except NandnetError as error:
            has_no_value = any(cell.strip("01") for column in expected.values() for cell in column)
            is_right = has_no_value or "not clear whether the wires" in error.message
            refused += 1
        if not is_right:
            wrong.append((case.number, case.parts[0], case.others))
    assert wrong == []
    assert refused < len(cases) / 5
