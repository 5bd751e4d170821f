"""The page, driven as a student would drive it, in headless Chromium."""

from dataclasses import replace
from fractions import Fraction

import pytest

import nandnet
from nandnet.lessons import lesson
from tests.support import naive
from tests.support.generate import random_circuit, random_network
from tests.support.judges import program

playwright = pytest.importorskip("playwright.sync_api")

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# Clicks through every row in order, and collects what the figure says of the outputs.
EVERY_ROW = """() => {
  const buttons = [...document.querySelectorAll("#inputs button")];
  return Array.from({ length: 2 ** buttons.length }, (_, row) => {
    buttons.forEach((button, at) => {
      if (Number(button.textContent.at(-1)) !== ((row >> (buttons.length - 1 - at)) & 1)) button.click();
    });
    const outputs = document.querySelectorAll("#figure [data-role=output]");
    return [...outputs].map((text) => Number(text.textContent.at(-1)));
  });
}"""


@pytest.fixture(scope="module")
def tab():
    chromium = program("chromium", "chromium-browser")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET_FLAGS)
        yield browser.new_page(offline=True, reduced_motion="reduce")
        browser.close()


@pytest.fixture
def visit(tab, tmp_path):
    problems = []

    def note(problem):
        problems.append(str(problem))

    def open_lesson(source, width=1280, height=720, **options):
        lesson(source, **options).save(tmp_path / "page.html")
        tab.set_viewport_size({"width": width, "height": height})
        tab.set_default_timeout(10_000)
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    for event in "pageerror", "console":
        tab.on(event, note)
    yield open_lesson
    for event in "pageerror", "console":
        tab.remove_listener(event, note)
    assert problems == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_clicking_the_inputs_in_the_figure_gives_the_truth_table(visit):
    page = visit("full_adder", optimize=0)
    page.get_by_role("button", name="Network").click()
    row = [0, 0, 0]
    for flipped in 2, 1, 2, 0, 2, 1, 2, 0:
        page.locator(f"#figure [data-signal='{flipped}']").click()
        row[flipped] ^= 1
        carry, total = divmod(sum(row), 2)
        assert texts(page, "#figure [data-role=output]") == [f"sum = {total}", f"cout = {carry}"]
        assert texts(page, "tr[aria-current] td") == list(map(str, [*row, total, carry]))


@pytest.mark.parametrize("function", [random_circuit(3, 4, 14), random_network(2, 4, 7)], ids=repr)
def test_every_step_computes_the_source(visit, function):
    page = visit(function, optimize=0 if isinstance(function, nandnet.Circuit) else None)
    for step in page.locator("#steps button").all():
        step.click()
        assert page.evaluate(EVERY_ROW) == naive.table(function)
    assert texts(page, "#verdict") == ["All 16 rows are right."]


def test_an_edit_breaks_exactly_the_rows_that_it_changes(visit):
    network = nandnet.compile("half_adder_nand")
    changed = replace(
        network, neurons=(network.neurons[0]._replace(bias=Fraction(3, 2)), *network.neurons[1:])
    )
    broken = [
        before != after for before, after in zip(naive.table(network), naive.table(changed), strict=True)
    ]
    page = visit(network)
    page.get_by_label("bias of not_both").fill("1.5")
    page.keyboard.press("Enter")
    assert ["✗" in row for row in texts(page, "tbody tr")] == broken
    assert texts(page, "#verdict") == ["2 of 4 rows are broken."]
    assert texts(page, "#figure .edited") == ["1.5"]
    page.get_by_label("bias of not_both").fill("1.5x")
    assert "Type a number" in texts(page, "#advice")[0]
    page.get_by_role("button", name="Undo my changes").click()
    assert texts(page, "#verdict") == ["All 4 rows are right."]
    assert page.get_by_label("bias of not_both").input_value() == "3"


def test_decimal_arithmetic_is_exact(visit):
    page = visit("y = step(0.1*a + 0.2*b - 0.3)")
    page.locator("tbody tr").last.click()
    assert texts(page, "#neurons .result") == ["= 0 ≤ 0, silent"]
    page.get_by_label("bias of y").fill("-0.29999999999999999999")
    assert texts(page, "#neurons .result") == ["= 0.00000000000000000001 > 0, fires"]
    page.get_by_label("bias of y").fill("−1/3")
    assert texts(page, "#neurons .result") == ["= −1/30 ≤ 0, silent"]


def test_the_keyboard_alone_is_enough(visit):
    page = visit("nand")
    for key in "Tab", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    assert texts(page, "#steps [aria-pressed=true]") == ["3. Perceptrons"]
    for key in *["Tab"] * 4, "Space", "Tab", "Enter":
        page.keyboard.press(key)
    assert texts(page, "#outputs span") == ["y = 0"]
    for key in "Tab", "Tab", "ArrowUp", "ArrowUp":
        page.keyboard.press(key)
    assert texts(page, "#verdict") == ["1 of 4 rows is broken."]


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080), (360, 640)])
def test_the_figure_and_the_outputs_stay_on_the_screen(visit, width, height):
    page = visit("full_adder", width, height)
    page.locator("#neurons input").last.click()
    page.keyboard.type("-9")
    for selector in "#figure svg", "#outputs", "#steps", "#neurons input:focus":
        box = page.locator(selector).bounding_box()
        assert 0 <= box["x"] <= width - box["width"]
        assert 0 <= box["y"] <= height - box["height"]
    size = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert size == [width, height]


def test_names_stay_text(visit):
    names = ["<b>", 'a"b', "\\N", "</script>", "größe"]
    neuron = nandnet.Neuron("<img>", 1, tuple((signal, 1) for signal in range(5)))
    page = visit(nandnet.Network(tuple(names), ("<i>",), (5,), (neuron,)))
    assert texts(page, "th") == [*names, "<i>"]
    assert texts(page, "#figure [data-role=name]") == names
    assert page.locator("b, img").count() == 0


def test_rows_that_do_not_matter_never_break(visit):
    both = nandnet.load("outputs y, free; y = a nand b; free = a & b")
    y, free = both.output_signals
    page = visit(replace(both, outputs=("y",), output_signals=(y,), dont_cares=(free,)), optimize=0)
    page.locator("#neurons input").last.fill("100")
    assert texts(page, "#verdict") == ["All 4 rows are right. A value in brackets does not matter."]


def test_many_inputs_get_a_sample_that_says_so(visit):
    page = visit("y = step(" + " + ".join(f"1*x{k}" for k in range(20)) + " - 1)")
    for button in page.locator("#inputs button").all()[:2]:
        button.click()
    assert texts(page, "tr[aria-current] td") == [*"11", *"0" * 18, "1"]
    assert "sampled rows" in texts(page, "#verdict")[0]


def history(page):
    return [line.locator("td").all_text_contents() for line in page.locator("#history tbody tr").all()]


def test_a_counter_counts_and_resets(visit):
    page = visit("counter:2")
    page.get_by_role("button", name="enable = 0").click()
    for _ in range(5):
        page.locator("#tick").click()
    assert ["".join(line[2:4]) for line in history(page)] == ["00", "01", "10", "11", "00"]
    page.get_by_role("button", name="Reset").click()
    assert history(page) == []
    assert texts(page, "#inputs button") == ["enable = 1", "0", "0"]


def test_the_state_goes_through_the_edited_network(visit):
    page = visit(nandnet.compile("initial q = 1; next q = ~q"))
    page.locator("#tick").click()
    page.get_by_label("bias of").fill("-5")
    for _ in range(2):
        page.locator("#tick").click()
    page.get_by_role("button", name="q = 0").click()
    page.locator("#tick").click()
    assert history(page) == [
        ["1", "1", "1", "0"],
        ["2", "0", "0", "0 ✗ not 1"],
        ["3", "0", "0", "0 ✗ not 1"],
        ["4 (state set by hand)", "1", "1", "0"],
    ]


@pytest.mark.parametrize("text", ["0,5", "1/0", "2x"])
@pytest.mark.parametrize("place", ["#neurons input >> nth=0", "#figure .weight >> nth=0"])
def test_refused_text_changes_nothing(visit, place, text):
    page = visit("y = step(3*a + 4*b - 5)")
    page.get_by_role("button", name="Network").click()
    before = texts(page, "#figure text")
    page.locator(place).click()
    page.keyboard.type(text)
    assert texts(page, "#figure text") == before
    page.keyboard.press("Tab")
    assert texts(page, "#figure text") == before
    assert "Type a number" in texts(page, "#advice")[0]
    assert page.locator("#reset").is_disabled()


def test_a_click_edits_that_very_number_and_escape_cancels(visit):
    page = visit("y = step(3*a + 4*b - 5)")
    page.get_by_role("button", name="Network").click()
    for place, text, key, numbers in [
        ("[data-signal='2']", "7", "Enter", ["3", "4", "7"]),
        (".weight:text-is('4')", "1/3", "Enter", ["3", "1/3", "7"]),
        (".weight:text-is('3')", "99", "Escape", ["3", "1/3", "7"]),
    ]:
        page.locator(f"#figure {place}").click()
        page.keyboard.type(text)
        page.keyboard.press(key)
        assert [field.input_value() for field in page.locator("input").all()] == numbers


def test_each_parallel_edge_is_edited_by_itself(visit):
    page = visit("y = ~a")
    page.get_by_role("button", name="Perceptrons").click()
    page.locator("#figure .weight").first.click()
    page.keyboard.type("5\n")
    assert texts(page, "#figure .weight") == ["5", "−2"]
    assert page.get_by_label("weight of y on a").input_value() == "3"


@pytest.mark.parametrize("bias", [None, "-100"])
def test_no_step_contradicts_its_figure(visit, bias):
    page = visit("outputs y; y = a ^ b; dontcare y = a & b")
    if bias:
        page.locator("#neurons input").last.fill(bias)
    for step in page.locator("#steps button").all():
        step.click()
        for line in page.locator("#table tbody tr").all()[2:]:
            line.click()
            [drawn] = texts(page, "#figure [data-role=output]")
            assert texts(page, "#outputs span")[0].startswith(drawn)
            assert texts(page, "tr[aria-current] td")[-1].lstrip("(")[0] == drawn[-1]


def test_a_bus_is_a_number(visit):
    page = visit("adder:3")
    for name, text, total in ("a", "6", 6), ("b", "3", 9), ("b", "12", 9), ("a", "1x", 9):
        page.get_by_role("textbox", name=f"{name} =").click()
        page.keyboard.type(text)
        page.keyboard.press("Tab")
        assert texts(page, "#outputs span") == [f"sum = {total}"]
    assert texts(page, "tr[aria-current] td") == [*"110", *"011", *"1001"]


def test_keys_reach_weights_rows_and_broken_rows(visit):
    page = visit("y = step(3*a + 4*b - 5)")
    page.keyboard.type("w6\n")
    page.locator("#figure").focus()
    page.keyboard.type("b")
    assert texts(page, "tr[aria-current] td") == ["1", "0", "1 ✗ not 0"]
    page.keyboard.type("r")
    page.keyboard.press("ArrowUp")
    assert texts(page, "tr[aria-current] td") == ["0", "1", "0"]


def test_the_figure_zooms_and_pans(visit):
    page = visit("full_adder")
    figure = page.locator("#figure svg")
    fitted = figure.bounding_box()
    page.keyboard.type("++")
    zoomed = figure.bounding_box()
    assert zoomed["width"] > 1.5 * fitted["width"]
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(350, 400, steps=2)
    page.mouse.up()
    assert figure.bounding_box()["x"] == pytest.approx(zoomed["x"] - 50, abs=1)
    page.keyboard.type("0")
    assert figure.bounding_box() == fitted


def test_no_name_covers_a_number(visit):
    page = visit("full_adder", basis="threshold")
    page.keyboard.type("4")
    covered = """() => [...document.querySelectorAll("#figure .tag")].flatMap((tag) => {
      const a = tag.getBBox();
      const meets = (b) => a.x < b.x + b.width && b.x < a.x + a.width
        && a.y < b.y + b.height && b.y < a.y + a.height;
      return [...document.querySelectorAll("#figure .weight")].filter((each) => meets(each.getBBox()));
    }).length"""
    assert page.locator("#figure .weight").count() > 0
    assert page.evaluate(covered) == 0
