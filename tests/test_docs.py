"""The manual's examples run, in order, in an empty folder.

A `pycon` block is a doctest. In a `console` block, each `$ nandnet` line must print what stands under
it. A block marked `file=NAME` is written to that file. After `<!-- needs: MODULE -->`, the rest of the
page is skipped without that module.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.support.judges import program

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PART = re.compile(r"^<!-- needs: (?P<needs>.*?) -->$|^```(?P<info>[^\n]*)\n(?P<body>.*?)^```$", re.M | re.S)
WITH_EXAMPLES = [page for page in PAGES if re.search("^```(pycon|console)", page.read_text("utf-8"), re.M)]


def run_session(body, cli):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.M):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "nandnet", f"put other commands in an sh block: {command}"
        _, out, err = cli(*arguments)
        assert doctest.OutputChecker().check_output(expected, out + err, FLAGS), f"$ {command}\n{out}{err}"


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, cli):
    names = {}
    for part in PART.finditer(page.read_text("utf-8")):
        for module in (part["needs"] or "").replace(",", " ").split():
            program(module) if module == "ghdl" else pytest.importorskip(module)
        if file := re.search(r"file=(\S+)", part["info"] or ""):
            Path(file[1]).parent.mkdir(exist_ok=True)
            Path(file[1]).write_text(part["body"], "utf-8")
        elif part["info"] == "console":
            run_session(part["body"], cli)
        elif part["info"] == "pycon":
            test = doctest.DocTestParser().get_doctest(part["body"], names, page.name, None, 0)
            report = []
            result = doctest.DocTestRunner(optionflags=FLAGS, verbose=False).run(
                test, out=report.append, clear_globs=False
            )
            assert not result.failed, "".join(report)
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = PART.sub("", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{file}#{anchor}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", PART.sub("", page.read_text("utf-8")), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
