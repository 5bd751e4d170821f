"""Redraw the pictures of gallery.md: python docs/gallery/regenerate.py"""

import re
import shlex
import sys
from contextlib import chdir
from pathlib import Path

from nandnet.cli.main import run

FOLDER = Path(__file__).resolve().parent


def commands() -> list[list[str]]:
    """The page shows the command above each picture, so it is the only list of them."""
    page = FOLDER.with_suffix(".md").read_text(encoding="utf-8")
    return [shlex.split(line) for line in re.findall(r"^nandnet (draw .*)$", page, re.MULTILINE)]


if __name__ == "__main__":
    with chdir(FOLDER):
        sys.exit(max(run(command) for command in commands()))
