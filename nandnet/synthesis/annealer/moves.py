"""Other ways to build the target gate from the divisors.

A goal is two sets of rows: `on`, where the signal must be 1, and `off`, where it must be 0. NAND(a, b)
meets it if a and b are both 1 on all of `off`, and never both 1 on a row of `on`.
"""

from __future__ import annotations

from nandnet.bits.program import FALSE, TRUE, literal_of, node_of
from nandnet.synthesis.annealer.costs import GATE_COST, price
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.rows import Rows, is_empty, load
from nandnet.synthesis.annealer.state import (
    NEVER,
    NONE,
    Window,
    level_of,
    random_below,
    rows_of,
    simulate,
    update_level,
)

MAX_PAIRS = 400
PRICE_NOISE = 4 * GATE_COST  # blurs the choice among affordable pairs, so that the walk goes further
XOR_PERCENT, MUX_PERCENT = 15, 30  # of the moves that can afford three gates
DETOUR_PERCENT = 5  # of those that can afford two: they do not look for one


@kernel
def _rows(w: Window, literal: int) -> Rows:
    return rows_of(w, w.search_block, literal)


@kernel
def _has_fanins(w: Window, gate: int, a: int, b: int) -> bool:
    left, right = w.left[gate], w.right[gate]
    return ((left == a) & (right == b)) | ((left == b) & (right == a))


@kernel
def _nand(w: Window, a: int, b: int) -> int:
    """The literal of NAND(a, b): a divisor if one has these fanins, or else a fresh gate."""
    w.work += w.divisor_count
    for at in range(w.divisor_count):
        gate = w.divisors[at]
        if _has_fanins(w, gate, a, b):
            return literal_of(gate)
    w.fresh_count += 1
    fresh = w.free[w.free_count - w.fresh_count]
    w.fresh[w.fresh_count - 1] = fresh
    w.left[fresh], w.right[fresh] = a, b
    w.uses[literal_of(fresh)] = w.uses[literal_of(fresh, True)] = w.feeds[fresh] = w.is_downstream[fresh] = 0
    w.outer_deadline[literal_of(fresh)] = w.outer_deadline[literal_of(fresh, True)] = NEVER
    w.revival_cost[fresh] = w.inner_cost + price(w, a) + price(w, b)
    update_level(w, fresh)
    simulate(w, w.search_block, fresh)
    return literal_of(fresh)


@kernel
def _list_candidates(w: Window, on: Rows, off: Rows, budget: int) -> int:
    """List the affordable literals that are 1 on all of `off`, and 0 on some of `on`."""
    found, base = 0, w.search_block * w.block_size
    for at in range(w.divisor_count):
        shared = load(w, base + literal_of(w.divisors[at])) & off
        is_disjoint = is_empty(shared)
        w.candidates[found] = literal_of(w.divisors[at], is_disjoint)
        found += int(is_disjoint | is_empty(shared ^ off))  # always written, and kept by counting: no branch
    count = 0
    for at in range(found):
        literal = w.candidates[at]
        cost = price(w, literal)
        w.candidates[count], w.prices[count] = literal, cost
        count += int((cost <= budget) & (not is_empty(on & _rows(w, literal ^ 1))))
    w.work += 2 * w.divisor_count + 4 * found
    return count


@kernel
def _in_time(w: Window, count: int, latest: int) -> int:
    """Keep the candidates of at most this level."""
    if not w.max_depth:
        return count
    kept = 0
    for at in range(count):
        w.candidates[kept], w.prices[kept] = w.candidates[at], w.prices[at]
        kept += int(level_of(w, w.candidates[at]) <= latest)
    return kept


@kernel
def _best_single(w: Window, on: Rows, count: int) -> int:
    """The inverse of a candidate that meets the goal with no gate at all, or NONE."""
    best, best_score = NONE, 1 << 30
    for at in range(count):
        if is_empty(on & _rows(w, w.candidates[at])):
            literal = w.candidates[at] ^ 1
            score = price(w, literal_of(node_of(literal))) + random_below(w, GATE_COST)
            if score < best_score:
                best, best_score = literal, score
    return best


@kernel
def _best_pair(w: Window, on: Rows, count: int, budget: int, known: int) -> int:
    """The NAND of two candidates that meets the goal cheaply and is not the gate `known`, or NONE."""
    unreachable = on
    for at in range(count):
        unreachable = unreachable & _rows(w, w.candidates[at])
    if not is_empty(unreachable):
        return NONE
    best_a, best_b, best_score = NONE, NONE, 1 << 30
    pairs, offset = 0, random_below(w, count)
    for step in range(count):
        i = step + offset if step + offset < count else step + offset - count  # `%` would be slower
        a = w.candidates[i]
        remaining = on & _rows(w, a)
        for j in range(i):
            b = w.candidates[j]
            if is_empty(remaining & _rows(w, b)):
                cost = w.prices[i] + w.prices[j]
                score = cost + random_below(w, PRICE_NOISE)
                if cost <= budget and score < best_score and not _has_fanins(w, known, a, b):
                    best_a, best_b, best_score = a, b, score
        pairs += i
        if pairs > MAX_PAIRS:
            break
    w.work += 2 * pairs
    return NONE if best_a == NONE else _nand(w, best_a, best_b)


@kernel
def _complete(w: Window, on: Rows, off: Rows, first: int, budget: int) -> int:
    """NAND(first, a new gate or its inverse), or NONE."""
    budget -= GATE_COST + price(w, first)
    left, right = w.left[w.target], w.right[w.target]
    known = node_of(right) if first == left else node_of(left) if first == right else 0
    inner_on, inner_off = off, on & _rows(w, first)
    if is_empty(inner_off):
        return NONE
    for inverted in range(2):
        if budget < 0:
            break
        count = _in_time(w, _list_candidates(w, inner_on, inner_off, budget), w.latest - 1 - inverted)
        second = _best_pair(w, inner_on, count, budget, known)
        if second != NONE:
            return _nand(w, first, second ^ inverted)
        inner_on, inner_off, budget = inner_off, inner_on, budget - w.inverter_cost
    return NONE


@kernel
def _nearby(w: Window) -> int:
    """A random literal two to four steps before the target."""
    node = w.target
    for _ in range(2 + random_below(w, 3)):
        if node >= w.first_local_gate:
            node = (w.left[node] if random_below(w, 2) else w.right[node]) // 2  # `node_of`, but signed
    return literal_of(node, random_below(w, 2))


@kernel
def _sum_of_products(w: Window, on: Rows, off: Rows, budget: int) -> int:
    """NAND(NAND(a, b), another new gate), of which a multiplexer is one case, or NONE."""
    a = _nearby(w)
    count = _in_time(w, _list_candidates(w, on & _rows(w, a), off & _rows(w, a), budget), w.latest - 1)
    if count == 0:
        return NONE
    return _complete(w, on, off, _nand(w, a, w.candidates[random_below(w, count)] ^ 1), budget)


@kernel
def _exclusive_or(w: Window, on: Rows, off: Rows) -> int:
    """The four NANDs of a XOR b, or their inverse, or NONE."""
    a = _nearby(w)
    if price(w, a) > price(w, a ^ 1):
        a ^= 1
    care, wanted = on | off, on ^ _rows(w, a)
    b, best_score = NONE, 1 << 30
    for at in range(w.divisor_count):
        literal = literal_of(w.divisors[at])
        wrong = (_rows(w, literal) ^ wanted) & care
        if is_empty(wrong) | is_empty(wrong ^ care):
            literal += random_below(w, 2) * int(w.uses[literal + 1] > 0)  # or its inverter, if it has one
            score = price(w, literal) + random_below(w, 2 * GATE_COST)
            if score < best_score:
                b, best_score = literal, score
    w.work += 2 * w.divisor_count
    if b == NONE:
        return NONE
    not_both = _nand(w, a, b)
    result = _nand(w, _nand(w, a, not_both), _nand(w, b, not_both))
    return result if is_empty(_rows(w, result) & off) else result ^ 1


@kernel
def propose(w: Window, care: Rows, budget: int, inverted: int) -> int:
    """A literal that equals the target on the rows `care`, or NONE.

    Its last gate gives the target's inverse if `inverted`. The budget is for all that comes before that
    gate, and is only a guide.
    """
    on = care & _rows(w, literal_of(w.target, inverted))
    off = care ^ on
    if is_empty(on) or is_empty(off):
        return (TRUE if is_empty(off) else FALSE) ^ inverted
    kind = random_below(w, 100)
    if budget >= 2 * GATE_COST and kind < XOR_PERCENT:
        result = _exclusive_or(w, on, off)
    elif budget >= 2 * GATE_COST and kind < XOR_PERCENT + MUX_PERCENT:
        result = _sum_of_products(w, on, off, budget)
    else:
        count = _list_candidates(w, on, off, budget + GATE_COST)
        result = _best_single(w, on, count)
        count = _in_time(w, count, w.latest)
        if result == NONE and (budget < GATE_COST or random_below(w, 100) >= DETOUR_PERCENT):
            result = _best_pair(w, on, count, budget, w.target)
        if result == NONE and budget >= GATE_COST and count > 0:
            result = _complete(w, on, off, w.candidates[random_below(w, count)], budget)
    return NONE if result == NONE else result ^ inverted
