"""The notebooks in docs/ run from top to bottom, and are stored without outputs."""

import json
from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize(("name", "needs", "figures"), [("lecture", "numpy", 9), ("pytorch", "torch", 1)])
def test_a_notebook_runs(name, needs, figures, tmp_path):
    pytest.importorskip(needs)
    notebook = nbformat.read(DOCS / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    nbclient.execute(notebook, cwd=str(tmp_path))
    install, *others = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    assert install == [], "it installed nandnet again"
    shown = json.dumps(others)
    assert shown.count("<svg") == figures
    assert "equivalent: proved" in shown
