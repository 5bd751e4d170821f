"""The main loop: cut a window, replace random gates in it, paste it back."""

from __future__ import annotations

import math

from nandnet.bits.program import literal_of
from nandnet.synthesis.annealer.check import is_harmless
from nandnet.synthesis.annealer.costs import GATE_COST, change_uses
from nandnet.synthesis.annealer.effects import aim_at, changed_rows, replace_target, rows_that_matter
from nandnet.synthesis.annealer.moves import propose
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.rows import is_empty
from nandnet.synthesis.annealer.state import MAX_FRESH, NONE, Window, Workspace, level_of, random_below
from nandnet.synthesis.annealer.tidy import tidy
from nandnet.synthesis.annealer.timing import lateness, set_target_deadlines
from nandnet.synthesis.annealer.window import choose_window, cut_window, paste_window

MOVES_PER_NODE, CAUTIOUS_MOVES_PER_NODE = 20, 12
ATTEMPTS = 4  # a refuted move improves the sample, so the same gate is tried again


@kernel
def _slack(w: Window) -> int:
    """How much worse the next move may make things: Metropolis's rule, drawn in advance."""
    chance = (1 + random_below(w, 1 << 24)) / (1 << 24)
    return int(-math.log(chance) * w.heat * GATE_COST)


@kernel
def _try_move(w: Window, position: int) -> bool:
    """Try to replace one gate. Returns whether a move looked right on the sample, but was refuted."""
    aim_at(w, position)
    target = literal_of(w.target)
    plain, inverted = w.uses[target], w.uses[target + 1]
    care = rows_that_matter(w, w.search_block)
    saving = change_uses(w, target, -plain, -inverted)
    allowance = saving + _slack(w)

    # The new last gate gives the target or its inverse: more often the one that needs no inverter.
    flip = int(plain == 0) if random_below(w, 2) else random_below(w, 2)
    last_gate = GATE_COST + (w.inverter_cost if (plain if flip else inverted) > 0 else 0)
    late = haste = 0
    if w.max_depth:
        set_target_deadlines(w)
        late = lateness(w, target)
        haste = random_below(w, 2) if late and w.reward else 0  # whether to look only for an earlier gate
        w.latest = min(w.deadline[target ^ flip], w.deadline[target ^ flip ^ 1] - 1) - 1 + late - haste
    replacement = propose(w, care, allowance + haste * w.reward - last_gate, flip)

    is_promising = False
    if replacement != NONE:
        cost = change_uses(w, replacement, plain, inverted)
        sign = 1 if plain == 0 else 0  # of the literal that is read
        penalty = 1 if w.keeps_depth and level_of(w, replacement ^ sign) > level_of(w, target ^ sign) else 0
        gain = late - lateness(w, replacement) if w.max_depth else 0
        is_right = is_empty(care & changed_rows(w, w.search_block, replacement))
        is_promising = is_right and gain >= 0 and cost + penalty <= allowance + gain * w.reward
        if is_promising and is_harmless(w, replacement):
            replace_target(w, replacement)
            w.growth += cost - saving - gain * w.reward
            return False
        change_uses(w, replacement, -plain, -inverted)
    change_uses(w, target, plain, inverted)
    return is_promising


@kernel
def _anneal_window(w: Window) -> None:
    """A cautious walk cools each window by itself, so that it can tell whether the window has gained."""
    work = w.work_limit * w.whole_percent // 100 if w.is_whole else w.work_limit
    moves, started = (CAUTIOUS_MOVES_PER_NODE if w.is_cautious else MOVES_PER_NODE) * w.size, w.work
    w.growth = 0
    for move in range(moves):
        progress = max(move / moves, (w.work - started) / (work + 1))
        if w.free_count < MAX_FRESH or progress >= 1:
            break
        w.heat = w.temperature * (1 - progress) if w.is_cautious else w.temperature
        position = random_below(w, w.size)
        for _ in range(ATTEMPTS):
            w.work += 100
            if w.order[position] < w.first_local_gate or not _try_move(w, position):
                break


@kernel
def walk(g: Workspace, w: Window) -> None:
    """Anneal the graph until `work` passes `work_limit`. With no work to do, only tidy it."""
    tidy(g, w)
    while w.work < w.work_limit and w.first_gate < w.graph_size < len(g.nodes) - w.capacity:
        started = w.work
        fits = w.graph_size - w.first_gate + MAX_FRESH < w.capacity - w.first_local_gate
        w.is_whole = fits and w.whole_percent > 0 and w.whole_credit >= 0
        w.is_wide = w.first_gate > w.leaf_limit + 1 and (w.is_whole or w.wide_credit > 0)
        choose_window(g, w)
        cut_window(g, w)
        _anneal_window(w)
        if w.growth <= 0 or not w.is_cautious:
            paste_window(g, w)
            tidy(g, w)
        w.whole_credit += (w.work - started) * (w.whole_percent - (100 if w.is_whole else 0))
        w.wide_credit += (w.work - started) * (w.wide_percent - (100 if w.is_wide and not w.is_whole else 0))
