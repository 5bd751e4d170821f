"""Equations as students type them, who cannot be asked to mend a file that the language refuses.

Each allowance keeps every line's number, and is made only where the text cannot be read as it stands.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from nandnet.base.errors import NandnetError
from nandnet.base.files import read_file
from nandnet.base.source import Note, Source
from nandnet.base.text import count, quote_name
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.readers.formats import format_of, read
from nandnet.readers.loading import load_quietly
from nandnet.readers.options import ReadOptions

MAX_HEADING_LINES = 12
_FIRST_STATEMENT = re.compile(r"(?im)^(?:[^\n#]*=|[ \t]*(?:inputs?|outputs?|def)\b)")
_WORKING = re.compile(r"(?m)^(?P<name>[^=\n#]+=)(?P<steps>(?:[^=\n]*\n[ \t]*=(?![=>]))+)")
_XOR_WORD = re.compile(r"(?i)(?<=[\w)'’] )xor(?= )")


def read_answer(path: Path, options: ReadOptions, inputs: Sequence[str]) -> Circuit | Network:
    """`inputs` are the exercise's, and tell a name from a product where the text alone does not."""
    try:
        return load_quietly(path, options)
    except NandnetError:
        source = read_file(path)
        text, notes = _equations_alone(source.text)
        if format_of(Source(source.name, text.encode(), path), options) != "logic":
            raise

    def as_read(text: str) -> Circuit | Network:
        answer = read(Source(source.name, text.encode(), path), options)
        return answer.annotated(notes=(*map(Note, notes), *answer.notes))

    try:
        return as_read(text)
    except NandnetError:
        in_signs = _XOR_WORD.sub(" ⊕ ", text)  # the word would rule out products such as AB
        declared = f"{in_signs}\ninputs {', '.join(map(quote_name, inputs))}"
        for retyped in (declared,) if in_signs == text else (in_signs, declared):
            with suppress(NandnetError):
                return as_read(retyped)
        raise


def _equations_alone(text: str) -> tuple[str, list[str]]:
    """Without a heading, such as the student's name, and without the working that leads to each answer."""
    notes = []
    first = _FIRST_STATEMENT.search(text)
    if first and 0 < (lines := text.count("\n", 0, first.start())) <= MAX_HEADING_LINES:
        text = "\n" * lines + text[first.start() :]
        notes.append(f"a heading of {count(lines, 'line')} is passed over")
    text, chains = _WORKING.subn(lambda found: "\n" * found["steps"].count("\n") + found["name"], text)
    return text, [*notes, "only the last line of its working is marked"] if chains else notes
