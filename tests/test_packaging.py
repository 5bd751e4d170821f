import tomllib
from pathlib import Path

import nandnet

ROOT = Path(__file__).parent.parent
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def test_the_wheel_lists_every_package_and_data_file():
    files = [
        file.relative_to(ROOT)
        for folder in SETUPTOOLS["package-dir"].values()
        for file in (ROOT / folder).rglob("*.*")
        if "__pycache__" not in file.parts
    ]
    packages = {
        ".".join(("nandnet", *file.parent.parts)).replace("nandnet.nandnet", "nandnet") for file in files
    }
    assert sorted(packages) == SETUPTOOLS["packages"]
    patterns = ["*.py", *SETUPTOOLS["package-data"]["*"]]
    assert [file for file in files if not any(map(file.match, patterns))] == []


def test_every_export_is_there():
    assert all(callable(getattr(nandnet, name)) for name in nandnet.__all__)
