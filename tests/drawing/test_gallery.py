import re
import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_page_its_commands_and_the_folder_name_the_same_pictures():
    commands = runpy.run_path(DOCS / "gallery" / "regenerate.py")["commands"]()
    drawn = sorted(command[command.index("-o") + 1] for command in commands)
    shown = re.findall(r"\(gallery/(.+?)\)", (DOCS / "gallery.md").read_text(encoding="utf-8"))
    assert drawn == sorted(shown) == sorted(path.name for path in (DOCS / "gallery").glob("*.svg"))
