import json
import re
from pathlib import Path

import pytest

from nandnet import NandnetError, Network, Neuron
from nandnet.lessons import lesson


def test_the_page_refers_to_nothing_outside_itself():
    page = lesson("half_adder_nand").html
    assert re.findall(r"\b(?:src|href)=|url\(|@import|https?://(?!www.w3.org/2000/svg)", page) == []


def test_no_name_can_end_a_script():
    page = lesson("`</script>` = `<!--` nand `$script`", title="</title><b>").html
    assert (page.count("</script>"), page.count("</title>"), page.count("<!--")) == (2, 1, 0)


def test_the_command_writes_the_page(cli):
    assert cli("lesson", "half_adder_nand", "-o", "page.html", "--title", "Week 3") == (
        0,
        "",
        "wrote page.html\n",
    )
    assert Path("page.html").read_text(encoding="utf-8") == lesson("half_adder_nand", title="Week 3").html


def test_a_page_needs_its_extension(cli):
    assert "cannot write a lesson as page.svg" in cli("lesson", "xor", "-o", "page.svg").err
    with pytest.raises(NandnetError):
        lesson("nand").save("page.json")


def test_a_circuit_past_the_limit_gets_a_message(cli):
    assert "--output" in cli("lesson", "multiplier:20", "-o", "page.html").err
    assert cli("lesson", "multiplier:20", "-o", "page.html", "--output", "product[1]").status == 0


def test_the_title_is_the_opening_comment(tmp_path):
    (tmp_path / "alarm.logic").write_bytes(b"\xef\xbb\xbf# -- A door alarm --\r\ny = a & b\r\n")
    assert lesson(tmp_path / "alarm.logic").title == "A door alarm"
    assert lesson("half_adder").title == "Adds two bits"
    assert lesson("half_adder", output="sum").title == "From gates to neurons: sum"
    assert lesson("####\ny = a & b").title == "From gates to neurons: y"


def test_the_text_speaks_only_of_this_network():
    def words(source):
        return " ".join(
            json.loads(f'"{each}"') for each in re.findall(r'"explanation":"(.*?)"', lesson(source).html)
        )

    assert "−2 and −2 into y become −4" in words("y = ~a")
    assert not re.search(
        "−2|−4|NAND|range", words(Network(("a",), ("y",), (1,), (Neuron("y", -5, ((0, 7),)),)))
    )
