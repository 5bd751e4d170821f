"""Checking a move that looks right on the sample. No move is made without a proof."""

from __future__ import annotations

from nandnet.bits.program import literal_of
from nandnet.synthesis.annealer.effects import changed_rows, rows_that_matter
from nandnet.synthesis.annealer.miter import find_difference
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.rows import ROW_COUNT, WORDS, Rows, has_row, is_empty, load
from nandnet.synthesis.annealer.solver import SATISFIABLE, UNSATISFIABLE
from nandnet.synthesis.annealer.state import SAMPLE, Window, random_below, simulate, simulate_window

NEARBY_NODES = 30  # most proofs need no more, so these are tried first


@kernel
def _set_bit(w: Window, block: int, table: int, row: int, bit: int) -> None:
    word = (block * w.block_size + table) * WORDS + (row >> 6)  # 64 rows to a word
    w.words[word] = w.words[word] & ~(1 << (row & 63)) | bit << (row & 63)  # clear it, then set it


@kernel
def _copy_to_sample(w: Window, block: int, row: int) -> None:
    """Put a row that refuted a move in the sample, so that the move is not proposed again."""
    place, base = random_below(w, ROW_COUNT), block * w.block_size
    for at in range(w.leaf_count):
        table = literal_of(w.leaves[at])
        _set_bit(w, SAMPLE, table, place, has_row(load(w, base + table), row))
    for table in range(2 * w.capacity, 2 * w.capacity + w.care_count):
        _set_bit(w, SAMPLE, table, place, has_row(load(w, base + table), row))
    simulate_window(w, SAMPLE)
    w.work += 5 * (w.leaf_count + w.care_count)


@kernel
def _keep_solution(w: Window) -> None:
    """Put the solver's counterexample in place of a random row."""
    block, row = 1 + random_below(w, w.block_count), random_below(w, ROW_COUNT)
    for at in range(w.encoded_count):
        node = w.encoded[at]
        if 0 < node < w.first_local_gate:
            _set_bit(w, block, literal_of(node), row, w.solver.is_true[w.before[node]])
    simulate_window(w, block)
    _copy_to_sample(w, block, row)


@kernel
def _note_changes(w: Window, block: int, changed: Rows) -> None:
    w.is_changed[w.target] = 1
    for at in range(w.downstream_count):
        table = block * w.block_size + literal_of(w.downstream[at])
        w.is_changed[w.downstream[at]] |= not is_empty((load(w, table) ^ load(w, table + 1)) & changed)
    w.work += 2 * w.downstream_count


@kernel
def _holds_on_block(w: Window, block: int, replacement: int) -> bool:
    for at in range(w.fresh_count):
        simulate(w, block, w.fresh[at])
    w.work += 10
    changed = changed_rows(w, block, replacement)
    if is_empty(changed):
        return True
    wrong = changed & rows_that_matter(w, block)
    if is_empty(wrong):
        if w.is_wide:
            _note_changes(w, block, changed)
        return True
    row = random_below(w, ROW_COUNT)
    while not has_row(wrong, row):
        row = (row + 1) % ROW_COUNT
    _copy_to_sample(w, block, row)
    return False


@kernel
def is_harmless(w: Window, replacement: int) -> bool:
    """Whether the replacement is proved to leave every output of the window as it is."""
    if w.search_block != SAMPLE:
        return True
    w.is_changed[w.target] = 0
    for at in range(w.downstream_count):
        w.is_changed[w.downstream[at]] = 0
    offset = random_below(w, w.block_count)  # a power of two, so `^ offset` shuffles the blocks
    for step in range(w.block_count):
        if not _holds_on_block(w, 1 + (step ^ offset), replacement):
            return False
    if not w.is_wide:
        return True
    answer = find_difference(w, replacement, NEARBY_NODES)
    if answer != UNSATISFIABLE:
        answer = find_difference(w, replacement, w.capacity)
        if answer == SATISFIABLE:
            _keep_solution(w)
    return answer == UNSATISFIABLE
