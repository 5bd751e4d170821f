"""The page, worked as a student would work it, key by key, in Chromium and in Firefox."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

import nandnet
from nandnet.lessons import lesson
from tests.support import naive
from tests.support.browser import Keys, Page, chromium, firefox
from tests.support.generate import random_circuit, random_network

LAPTOP, HALL, PHONE = (1280, 720), (1920, 1080), (360, 640)
at_each_size = pytest.mark.parametrize("size", [LAPTOP, HALL, PHONE], ids=["laptop", "hall", "phone"])

NEURON = "y = step(3*a + 4*b - 5)"
FIELDS, WEIGHTS, DRAWN_OUTPUTS = "#neurons input", "#figure .weight", "#figure [data-role=output]"
ROWS, CURRENT_ROW = "#table tbody tr", "tr[aria-current] td"

# Clicks through every row in order, and collects what the figure says of the outputs.
EVERY_ROW = """
  const buttons = [...document.querySelectorAll("#inputs button")];
  return Array.from({ length: 2 ** buttons.length }, (_, row) => {
    buttons.forEach((button, at) => {
      if (Number(button.textContent.at(-1)) !== ((row >> (buttons.length - 1 - at)) & 1)) button.click();
    });
    const outputs = document.querySelectorAll("#figure [data-role=output]");
    return [...outputs].map((text) => Number(text.textContent.at(-1)));
  });
"""
# A label's middle and half its size, as the browser has set it.
BOX = """(({ x, y, width, height }) => (
  { x: x + width / 2, y: y + height / 2, rx: width / 2, ry: height / 2 }
))(it.getBBox())"""

cached_lesson = cache(lesson)


@pytest.fixture(scope="module", params=[chromium, firefox])
def page(request):
    with request.param() as driver:
        yield Page(driver)


@pytest.fixture
def visit(page, tmp_path):
    def open_lesson(source, size=LAPTOP, **options):
        (cached_lesson if isinstance(source, str) else lesson)(source, **options).save(tmp_path / "page.html")
        page.open(tmp_path / "page.html", *size)
        return page

    page.problems.clear()
    yield open_lesson
    assert [problem.text for problem in page.problems] == []


def show_network(page):
    page.click("#steps button", -1)


def tab_to(page, selector, most):
    for _ in range(most):
        page.type(Keys.TAB)
        if page.texts(f"{selector}:focus"):
            return
    pytest.fail(f"{selector} is more than {most} Tabs away")


def assert_on_screen(page, *selectors):
    for selector in selectors:
        hit = "(({ x, y, width, height }) => document.elementFromPoint(x + width / 2, y + height / 2))"
        assert set(page.each(selector, f"it.contains({hit}(it.getBoundingClientRect()))")) == {True}, selector


def test_clicking_the_inputs_in_the_figure_gives_the_truth_table(visit):
    page = visit("full_adder", optimize=0)
    show_network(page)
    row = [0, 0, 0]
    for flipped in 2, 1, 2, 0, 2, 1, 2, 0:
        page.click(f"#figure [data-signal='{flipped}']")
        row[flipped] ^= 1
        carry, total = divmod(sum(row), 2)
        assert page.texts(DRAWN_OUTPUTS) == [f"sum = {total}", f"cout = {carry}"]
        assert page.texts(CURRENT_ROW) == list(map(str, [*row, total, carry]))


@pytest.mark.parametrize("function", [random_circuit(3, 4, 14), random_network(2, 4, 7)], ids=repr)
def test_every_step_computes_the_source(visit, function):
    page = visit(function, optimize=0 if isinstance(function, nandnet.Circuit) else None)
    for _ in page.texts("#steps button"):
        assert page.run(EVERY_ROW) == naive.table(function)
        page.type(Keys.PAGE_DOWN)
    assert page.texts("#steps [aria-pressed=true] span") == ["Network"]
    assert page.texts("#verdict") == ["All 16 rows are right."]


def test_an_edit_breaks_exactly_the_rows_that_it_changes(visit):
    network = nandnet.compile("half_adder_nand")
    changed = network.with_bias("not_both", Fraction(3, 2))
    broken = [old != new for old, new in zip(naive.table(network), naive.table(changed), strict=True)]
    page, bias = visit(network), "[aria-label='bias of not_both']"
    page.click(bias)
    page.type("1.5", Keys.ENTER)
    assert ["✗" in row for row in page.texts(ROWS)] == broken
    assert page.texts("#verdict") == ["2 of 4 rows are broken."]
    assert page.texts("#figure .edited") == ["1.5"]
    page.click("#reset")
    assert page.texts("#verdict") == ["All 4 rows are right."]
    assert page.each(bias, "it.value") == ["3"]


def test_decimal_arithmetic_is_exact(visit):
    page = visit("y = step(0.1*a + 0.2*b - 0.3)")
    page.click(ROWS, -1)
    assert page.texts("#neurons .result") == ["= 0 ≤ 0, silent"]
    page.click(FIELDS, -1)
    page.type("-0.29999999999999999999", Keys.ENTER)
    assert page.texts("#neurons .result") == ["= 0.00000000000000000001 > 0, fires"]
    page.type("−1/3")
    assert page.texts("#neurons .result") == ["= −1/30 ≤ 0, silent"]


@at_each_size
def test_the_keyboard_alone_is_enough(visit, size):
    page = visit("nand", size)
    tab_to(page, "#steps button", most=2)  # a phone may have to scroll the title
    page.type(Keys.RIGHT * 2)
    assert page.texts("#steps [aria-pressed=true]") == ["3. Perceptrons"]
    tab_to(page, "#inputs button", most=5)
    page.type(Keys.SPACE, Keys.TAB, Keys.ENTER)
    assert page.texts("#outputs span") == ["y = 0"]
    tab_to(page, FIELDS, most=3)  # Firefox also stops at a pane that scrolls
    page.type(Keys.UP * 2)
    assert page.texts("#verdict") == ["1 of 4 rows is broken."]


@at_each_size
def test_keys_reach_weights_rows_and_broken_rows(visit, size):
    page = visit(NEURON, size)
    page.type("w6", Keys.ENTER, Keys.ESCAPE, "b")
    assert page.texts(CURRENT_ROW) == ["1", "0", "1 ✗"]
    assert page.texts("#outputs span") == ["y = 1 ✗ not 0"]
    assert_on_screen(page, CURRENT_ROW)
    page.type("r", Keys.UP)
    assert page.texts(CURRENT_ROW) == ["0", "1", "0"]


@at_each_size
def test_the_figure_and_the_outputs_stay_on_the_screen(visit, size):
    page = visit("full_adder", size)
    page.click(FIELDS, -1)
    page.type("-9")
    assert_on_screen(page, "#outputs span", "#steps button", f"{FIELDS}:focus")
    [frame] = page.boxes("#figure")
    for box in page.boxes("#figure text"):
        assert frame["left"] <= box["left"] < box["right"] <= frame["right"]
        assert frame["top"] <= box["top"] < box["bottom"] <= frame["bottom"]
    assert page.each("html", "[it.scrollWidth, it.scrollHeight]") == [list(size)]


@at_each_size
@pytest.mark.parametrize("place", [FIELDS, WEIGHTS])
def test_refused_text_changes_nothing(visit, size, place):
    page = visit(NEURON, size)
    show_network(page)
    before = page.texts("#figure text")
    for text in "0,5", "1/0", "2x":
        page.click(place)
        page.type(text)
        assert page.texts("#figure text") == before
        assert "Type a number" in page.texts("#advice")[0]
        assert_on_screen(page, "#advice", "input:focus")
        page.type(Keys.TAB)
        assert page.texts("#figure text") == before
        assert page.each("#reset", "it.disabled") == [True]


@at_each_size
def test_a_click_edits_that_very_number_and_escape_cancels(visit, size):
    page = visit(NEURON, size)
    show_network(page)
    for place, at, keys, numbers in [
        ("#figure [data-signal='2']", 0, "7" + Keys.ENTER, ["3", "4", "7"]),
        (WEIGHTS, 1, "1/3" + Keys.ENTER, ["3", "1/3", "7"]),
        (WEIGHTS, 0, "99" + Keys.ESCAPE, ["3", "1/3", "7"]),
    ]:
        page.click(place, at)
        page.type(keys)
        assert page.each("input", "it.value") == numbers


def test_each_parallel_edge_is_edited_by_itself(visit):
    page = visit("y = ~a")
    page.type("3")
    page.click(WEIGHTS)
    page.type("5", Keys.ENTER)
    assert page.texts(WEIGHTS) == ["5", "−2"]
    assert page.each(FIELDS, "it.value") == ["3", "3"]


@at_each_size
def test_a_bus_is_a_number(visit, size):
    page = visit("adder:3", size)
    for bus, text, total in (0, "6", 6), (1, "3", 9), (1, "12", 9), (0, "1x", 9):
        page.click("#inputs input", bus)
        page.type(text, Keys.TAB)
        assert page.texts("#outputs span") == [f"sum = {total}"]
    assert page.texts(CURRENT_ROW) == [*"110", *"011", *"1001"]


def test_names_stay_text(visit):
    names = ["<b>", 'a"b', "\\N", "</script>", "größe"]
    neuron = nandnet.Neuron("<img>", 1, tuple((signal, 1) for signal in range(5)))
    page = visit(nandnet.Network(tuple(names), ("<i>",), (5,), (neuron,)))
    assert page.texts("th") == [*names, "<i>"]
    assert page.texts("#figure [data-role=name]") == names
    assert page.texts("b, img") == []


def test_rows_that_do_not_matter_never_break(visit):
    both = nandnet.load("outputs y, free; y = a nand b; free = a & b")
    y, free = both.output_signals
    page = visit(replace(both, outputs=("y",), output_signals=(y,), dont_cares=(free,)), optimize=0)
    page.click(FIELDS, -1)
    page.type("100")
    assert page.texts(CURRENT_ROW) == ["0", "0", "1"] and page.texts(ROWS)[-1] == "11(1)"
    assert page.texts("#verdict") == ["All 4 rows are right. A value in brackets does not matter."]


@pytest.mark.parametrize("bias", [None, "-100"])
def test_no_step_contradicts_its_figure(visit, bias):
    page = visit("outputs y; y = a ^ b; dontcare y = a & b")
    if bias:
        page.click(FIELDS, -1)
        page.type(bias)
    for step in range(len(page.texts("#steps button"))):
        page.click("#steps button", step)
        for row in 2, 3:
            page.click(ROWS, row)
            [drawn] = page.texts(DRAWN_OUTPUTS)
            assert page.texts("#outputs span")[0].startswith(drawn)
            assert page.texts(CURRENT_ROW)[-1].lstrip("(")[0] == drawn[-1]


def test_many_inputs_get_a_sample_that_says_so(visit):
    page = visit("y = step(" + " + ".join(f"1*x{k}" for k in range(20)) + " - 1)")
    for at in 0, 1:
        page.click("#inputs button", at)
    assert page.texts(CURRENT_ROW) == [*"11", *"0" * 18, "1"]
    assert "sampled rows" in page.texts("#verdict")[0]


def history(page):
    return page.each("#history tbody tr", "[...it.cells].map((cell) => cell.textContent)")


def test_a_counter_counts_and_resets(visit):
    page = visit("counter:2")
    page.click("#inputs button")
    page.type("ttttt")
    assert ["".join(line[2:4]) for line in history(page)] == ["00", "01", "10", "11", "00"]
    page.click("#restart")
    assert history(page) == []
    assert page.texts("#inputs button") == ["enable = 1", "0", "0"]


def test_the_state_goes_through_the_edited_network(visit):
    page = visit(nandnet.compile("initial q = 1; next q = ~q"))
    page.click("#tick")
    page.click(FIELDS, -1)
    page.type("-5")
    for button in "#tick", "#tick", "#inputs button", "#tick":
        page.click(button)
    assert history(page) == [
        ["1", "1", "1", "0"],
        ["2", "0", "0", "0 ✗"],
        ["3", "0", "0", "0 ✗"],
        ["4 (state set by hand)", "1", "1", "0"],
    ]


@at_each_size
def test_the_figure_zooms_and_pans(visit, size):
    page = visit("full_adder", size)
    show_network(page)
    [fitted] = page.boxes("#figure svg")
    page.type("++")
    [zoomed] = page.boxes("#figure svg")
    assert zoomed["width"] > 1.5 * fitted["width"]
    page.actions().drag_and_drop_by_offset(*page.each("#figure", "it"), -50, 0).perform()
    assert page.boxes("#figure svg")[0]["x"] == pytest.approx(zoomed["x"] - 50, abs=1)
    page.type("0")
    assert page.boxes("#figure svg") == [fitted]


def overlap(a, b):
    """A box is a whole line high, and the ink keeps to its middle two thirds."""
    return abs(a["x"] - b["x"]) < a["rx"] + b["rx"] and abs(a["y"] - b["y"]) < (a["ry"] + b["ry"]) * 2 / 3


@pytest.mark.parametrize(
    ("size", "zoom", "min_pixels"),
    [(LAPTOP, "", 9.5), (HALL, "", 14), (PHONE, "+++", 9.5)],
    ids=["laptop", "hall", "phone"],
)
@pytest.mark.parametrize(("source", "basis"), [("full_adder", None), ("counter:2", "threshold")])
def test_labels_are_legible_and_apart(visit, size, zoom, min_pixels, source, basis):
    page = visit(source, size, basis=basis)
    page.type(zoom)
    for _ in page.texts("#steps button"):
        labels = zip(page.texts("#figure text"), page.each("#figure text", BOX), strict=True)
        assert [(a, b) for (a, first), (b, second) in combinations(labels, 2) if overlap(first, second)] == []
        assert (
            min(page.each("#figure text", "parseFloat(it.style.fontSize) * it.getScreenCTM().a"))
            >= min_pixels
        )
        page.type(Keys.PAGE_DOWN)
