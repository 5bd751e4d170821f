"""The manual's commands mean the same in sh, cmd and PowerShell."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = [
    "".join(found).replace("\\|", "|")  # as a Markdown table has it
    for page in PAGES
    for found in re.findall(
        r"^\$ nandnet (.*)|^nandnet (\w+ .* --?\w.*)|`nandnet ([^`\n]+)`", page.read_text("utf-8"), re.M
    )
]

# Outside quotes, some shell takes nearly any other sign for its own. PowerShell may read a,b as a
# list, and splits -x.y at the dot.
BARE = r"(?!-[^-]\S*\.)[\w./:=+-]+"
# Inside double quotes, sh and PowerShell expand $ and `, cmd expands %, and bash expands !.
QUOTED = r'"[^"“”„$`\\%!]+"'


def is_portable(command):
    return bool(re.fullmatch(rf"(({BARE}|{QUOTED}) +)*", command + " "))


def test_every_command_has_portable_quoting():
    assert len(COMMANDS) > 100
    assert [command for command in COMMANDS if not is_portable(command)] == []


@pytest.mark.parametrize("command", ["'a b'", "a^b", "a[1]=1", "a=1,b=0", '"$a"', '""', "a > b", "a # b"])
def test_other_quoting_is_caught(command):
    assert not is_portable(f"table {command}")


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
@pytest.mark.parametrize("passing", ["Standard", "Legacy"])  # the second is Windows PowerShell's
def test_powershell_hands_over_the_same_arguments(passing, tmp_path):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    lines = [f"& '{sys.executable}' -S echo.py {command}" for command in COMMANDS]
    script = "\n".join([f"$PSNativeCommandArgumentPassing = '{passing}'", *lines])
    (tmp_path / "manual.ps1").write_text(script, "utf-8-sig")
    printed = subprocess.check_output(["pwsh", "-NoProfile", "-File", "manual.ps1"], cwd=tmp_path)
    assert [*map(json.loads, printed.splitlines())] == [*map(shlex.split, COMMANDS)]
