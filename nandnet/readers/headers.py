"""Finding a table's header among titles, comments and rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.base.text import count, list_names
from nandnet.readers.cells import BLANKS, DIVIDER, Cell, Dialect, bus_bits, column_name, dialects, unmarked
from nandnet.readers.grid import OTHER, Header, is_comment, is_markdown_rule, is_rule, value_of
from nandnet.readers.parsing import REPLACEMENT, refuse_undecodable

MAX_LINES_ABOVE = 1_000
REMARK_HEADINGS = {"note", "comment", "remark", "description", "explanation", "meaning", "name", "label"}
_TWO_LINES = re.compile(r"(.*)\n?(.*\n?)")


class Line(NamedTuple):
    text: str
    start: int
    next: int  # where the line after it starts, past the rule under a Markdown header

    @property
    def is_comment(self) -> bool:
        return is_comment(self.text)

    @property
    def uncommented(self) -> Line:
        """NumPy writes its header as a comment."""
        rest = self.text.lstrip().removeprefix("# ")
        return Line(rest, self.start + len(self.text) - len(rest), self.next)

    @property
    def words(self) -> list[str]:
        return re.findall(r'[^\s,;|"]+', self.text.partition(" #")[0])


def filled_lines(text: str) -> Iterator[Line]:
    """The lines that are neither blank nor rules."""
    at = 0
    while (found := _TWO_LINES.match(text, at)) and found[0]:
        may_be_header = DIVIDER in found[1] and not re.search(r"\b[01]\b", found[1])
        after = found.end() if may_be_header and is_markdown_rule(found[2]) else found.start(2)
        if not is_rule(found[1]):
            yield Line(found[1], at, after)
        at = after


def header_lines(above: Sequence[Line]) -> list[Line]:
    """Which of the lines above the first row may be its header, the likeliest first.

    A header may look like a comment: `# a,b,y`, or `# | A | Y` with a column of row numbers.
    """
    written = [line for line in above if not line.is_comment]
    return [*written[-1:], *(line.uncommented for line in above[-1:]), *above[-1:]]


def truth_table_header(source: Source, text: str) -> Header:
    """The last line above the first row of values that has a name for each of them."""
    lines = list(islice(filled_lines(text), MAX_LINES_ABOVE))
    filled = [(at, line.words) for at, line in enumerate(lines) if not line.is_comment]
    rows = [
        at
        for (_, above), (at, words) in pairwise([(0, []), *filled])
        if _is_row(words) or _is_row_of_words(words, above)
    ]
    if len(rows) > 1 and _could_be_names(lines[rows[0]].words, lines[rows[1]].words, rows[0] == 0):
        rows.pop(0)
    if not rows:
        refuse_undecodable(source, text, 0)
        hint = "a table has a line of names, then rows of 0/1, T/F or H/L; expressions need --format logic"
        where = f"in the first {MAX_LINES_ABOVE:,} lines" if len(lines) == MAX_LINES_ABOVE else "here"
        raise NandnetError(f"there are no rows of a truth table {where}", source.at(0), hint)
    row, above = lines[rows[0]], lines[: rows[0]]
    written = [line for line in above if not line.is_comment]
    if len(written) > 1 and _is_spoiled_row(written[-1], written[-2], row):
        row = written.pop()
        above = written
    for line in header_lines(above):
        if header := _matching(source, line, row):
            return header
    if not written:
        hint = "add a first line with a name for each column, such as A,B,Y"
        raise NandnetError("the table has no header", source.at(row.start), hint)
    dialect = next(dialects(row.text))
    names, values = (len(dialect.cells(line.text)) for line in (written[-1], row))
    message = f"this row has {count(values, 'cell')}, but the header above it has {names}"
    hint = 'separate both in one way, and put a name that has spaces in quotes: "carry in"'
    raise NandnetError(message, source.at(row.start), hint)


def _is_row(words: list[str]) -> bool:
    bits = [word for word in words if re.fullmatch(r"[01xX-]+", unmarked(word)) or value_of(word) != OTHER]
    plain = [word for word in bits if not word.isalpha() or len(word) > 2 or bits.count(word) > 1]
    is_numbered = len(words) > 1 and len(bits) == len(words) - 1 and re.fullmatch(r"[mM]?[0-9]+", words[0])
    return bool(words) and bool(len(bits) == len(words) or 2 * len(plain) > len(words) or is_numbered)


def _is_row_of_words(words: list[str], above: list[str]) -> bool:
    """`3F` and `-2` are values under the heading of a bus, and `I0` and `~I1` are after a 0 or 1."""
    if len(words) != len(above):
        return False
    if any(re.search(r"\[[0-9.:]+\]", word) for word in above):
        return all(re.fullmatch(r"(?i)-?(0o|[0-9]*'[oh])?[0-9a-fx_-]+", unmarked(word)) for word in words)
    return words[:1] in (["0"], ["1"]) and all(re.fullmatch(r"[~!¬]?\w*[0-9]'?", word) for word in words)


def _is_spoiled_row(line: Line, above: Line, below: Line) -> bool:
    """A first row with slips in it, such as `0,O,l` or `O,O,O`, must not pass for the header."""
    looks_like_values = not {"0", "1"}.isdisjoint(line.words) or len(set(line.words)) == 1 < len(line.words)
    return looks_like_values and len(line.words) == len(above.words) == len(below.words)


def _could_be_names(words: list[str], next_words: list[str], is_first: bool) -> bool:
    """`x,F` and `T,F` are headers as well as rows, and so is `1,10,11`."""
    if len(set(words)) < len(words):
        return False
    if all(word.isalpha() and len(word) < 3 for word in words):
        return is_first or any(map(str.isdigit, next_words))
    return is_first and any(len(word) > 1 for word in words) and all(len(word) == 1 for word in next_words)


def _matching(source: Source, line: Line, row: Line) -> Header | None:
    """The line as the header of this row, if there is a way to split the two alike."""
    values = row.text.partition(" #")[0]
    for dialect in dialects(values):
        cells, dividers = dialect.split(values)
        header = _header(source, line, dialect, values=cells)
        if len(cells) < len(header.names) == sum(len(cell.text) for cell in cells) and header.is_packed:
            return header
        if dialect.separator == BLANKS and len(header.names) != len(cells):
            spaced = _centred_headings(line.text, values) or _side_headings(line.text, values)
            header = _header(source, line, dialect, spaced) if spaced else header
        texts = [cell.text for cell in cells]
        filled = max((at + 1 for at, text in enumerate(texts) if text), default=0)
        is_grouped = dialect.separator == DIVIDER and any(re.fullmatch(r"[01xX -]{2,}", x) for x in texts)
        if is_grouped and not any(" " in text for text in (*header.names, *texts)):
            is_grouped, dividers = False, [1] if len(cells) == 2 else []  # each group is one bus
        is_unsplit = is_grouped or len(cells) == 1 < len(row.words)
        if filled <= len(header.names) <= len(cells) and not is_unsplit:
            has_divider = len(dividers) == 1 and len(cells) == len(header.names)
            return header._replace(divider=dividers[0]) if has_divider else header
    return None


def _centred_headings(heading: str, row: str) -> list[Cell] | None:
    """The headings of a table as `nandnet table` prints it, with each value centred under its name.

    Only the centring tells `carry in` from two names. None if the lines are not laid out so.
    """
    cells, start = [], 0
    for value in re.finditer(r"\S+", row):
        widths = range(max(1, 2 * (value.start() - start) + 1), 2 * (value.start() - start) + 3)
        width = next((each for each in widths if heading[start + each : start + each + 1] in ("", " ")), 0)
        name = heading[start : start + width]
        if len(value[0]) > 1 or not name or name != name.strip() or (value[0] == DIVIDER != name):
            return None
        if value[0] != DIVIDER:
            cells.append(Cell(name, start))
        start += width + 1
    return cells if start >= len(heading.rstrip()) else None


def _side_headings(heading: str, row: str) -> list[Cell] | None:
    """The headings of `A B | A xor B`, where one value follows the `|`, so all after it is one name."""
    left, bar, right = heading.partition(DIVIDER)
    values = [side.split() for side in row.split(DIVIDER)]
    if not bar or [len(side) for side in values] != [len(left.split()), 1] or len(values[1][0]) > 1:
        return None
    return [*Dialect(BLANKS).cells(left), Cell(right.strip(), len(heading) - len(right.lstrip()))]


def _header(
    source: Source, line: Line, dialect: Dialect, spaced: Sequence[Cell] = (), values: Sequence[Cell] = ()
) -> Header:
    """A bus is a name for each bit, unless the row of `values` has it in one cell."""
    refuse_undecodable(source, line.text, line.start)
    cells, dividers = (spaced, []) if spaced else dialect.split(line.text)
    is_whole = 0 < sum(bool(value.text) for value in values) <= sum(bool(cell.text) for cell in cells)
    is_whole = is_whole and len(values) >= len(cells)
    names: list[str] = []
    spanned = 0  # Logisim's CSV leaves the headings of a bus's other bits empty
    places, divider, is_packed = [], None, dialect.separator == BLANKS
    for at, cell in enumerate(cells):
        divider = len(names) if dividers == [at] else divider
        bits = [cell.text if spaced else column_name(cell.text, dialect)]
        if spanned and not cell.text:
            spanned -= 1
            continue
        if not is_whole and (bus := bus_bits(bits[0])):
            bits, is_packed = bus, True
        spanned = len(bits) - 1
        names += bits
        places += [line.start + cell.start] * len(bits)
    if is_whole and "[" in line.text:  # a short row must not pass for bits run together
        is_packed = False
    return Header(names, places, dialect, line.text, line.next, divider, is_packed)


def header_with(source: Source, text: str, wanted: Sequence[str]) -> Header:
    """The first line that names every wanted column, with those names spelled as wanted."""
    nearest, most = Header([], [0], Dialect(","), "", 0), 0
    lines = list(islice(filled_lines(text), 100))
    comments = [line for line in lines if line.is_comment and REPLACEMENT not in line.text]
    written = [line for line in lines if not line.is_comment]
    for line in [*written, *(line.uncommented for line in reversed(comments))]:
        below = text[line.next : line.next + 4 * len(line.text)]
        for dialect in dialects(line.text):
            if dialect.has_divider and below and DIVIDER not in below:  # so the bar is part of a name
                continue
            header = _header(source, line, dialect)
            names = _in_wanted_case(header.names, wanted)
            found = len(set(wanted).intersection(names))
            if found == len(set(wanted)) and names:
                return header._replace(names=names, has_labels=names[0] not in wanted)
            if found > most:
                nearest, most = header._replace(names=names), found
    missing = list_names(name for name in wanted if name not in nearest.names)
    hint = f"its columns are {list_names(nearest.names)}" if most else "start the file with a line of names"
    raise NandnetError(f"the header has no column for {missing}", source.at(nearest.places[0]), hint)


def _in_wanted_case(names: list[str], wanted: Sequence[str]) -> list[str]:
    """A heading in another case stands for a wanted name, where nothing else is spelled like either."""
    headings, inputs = (Counter(map(str.lower, each)) for each in (names, wanted))
    spelling = {name.lower(): name for name in wanted if headings[name.lower()] == inputs[name.lower()] == 1}
    return [spelling.get(name.lower(), name) for name in names]
