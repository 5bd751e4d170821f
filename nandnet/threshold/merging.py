"""Folding a neuron into its readers by algebra alone, however wide they are."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from math import floor

from nandnet.threshold.draft import Bounds, Draft, Unit, unit

MAX_FANOUT = 8
MAX_TOTAL = 1 << 22


def merge_neurons(draft: Draft) -> None:
    """Remove each neuron that all of its readers can take in, those with one reader first."""
    for max_fanout in (1, MAX_FANOUT):
        for signal in draft.in_order():
            if draft.is_neuron(signal) and len(draft.readers[signal]) <= max_fanout:
                _merge_into_readers(draft, signal)
                draft.keep()


def _merge_into_readers(draft: Draft, signal: int) -> None:
    inner, results = draft.units[signal], {}
    for reader in sorted(draft.readers[signal]):
        if reader in draft.ports or not (result := merged(draft.units[reader], signal, inner, draft.bounds)):
            return
        results[reader] = result
    unread = [signal, *inner.weights]
    for reader, result in results.items():
        draft.put(reader, result)
    draft.tidy(list(results), unread)


def merged(outer: Unit, signal: int, inner: Unit, bounds: Bounds) -> Unit | None:
    """One neuron for `outer` with `inner` as its source `signal`, of the form a*INNER + b*REST.

    INNER is the inner neuron's sum, and REST the outer one's without that source. REST is either too low
    for the source to matter, or high enough without it, or open. Only the ends of those ranges count.
    """
    if len(outer.weights.keys() | inner.weights.keys()) - 1 > bounds.fanin:
        return None
    if outer.weights[signal] < 0:
        outer, inner = outer.substituted(signal, [(signal, -1)], 1), inner.negated()
    rest = {source: weight for source, weight in outer.weights.items() if source != signal}
    if sum(map(abs, [*outer.weights.values(), *inner.weights.values()])) > MAX_TOTAL:
        return None
    inner_sums, rest_sums = _Sums(inner.weights.values(), inner.bias), _Sums(rest.values(), outer.bias)
    silent, firing = inner_sums.around(0)
    too_low, lowest_open = rest_sums.around(-outer.weights[signal])
    highest_open, enough = rest_sums.around(0)
    ones = _reached((firing, lowest_open), (inner_sums.lowest, enough))
    zeros = _reached((silent, highest_open), (inner_sums.highest, too_low))
    ratio = _simplest_ratio([(n1 - n0, r1 - r0) for n1, r1 in ones for n0, r0 in zeros])
    if ratio is None or not ones:
        return None
    b, a = ratio.as_integer_ratio()
    edges = [(s, a * w) for s, w in inner.weights.items()] + [(s, b * w) for s, w in rest.items()]
    if max(abs(weight) for _, weight in edges) > bounds.weight:
        return None
    result = unit(edges, a * inner.bias + b * outer.bias + 1 - min(a * n + b * r for n, r in ones))
    return result if bounds.allow(result) else None


def split(whole: Unit, early: Collection[int], add: Callable[[Unit], int]) -> Unit | None:
    """The same neuron with two new ones in place of its early sources, as in a carry-lookahead adder.

    One fires when those sources are enough alone, and the other when they leave it open at least. None
    unless the late sources face the same question whenever it is open. `add` gives a new neuron's signal.
    """
    block = [edge for edge in whole.weights.items() if edge[0] in early]
    late = [edge for edge in whole.weights.items() if edge[0] not in early]
    block_sums, late_sums = _Sums((w for _, w in block), whole.bias), _Sums((w for _, w in late), 0)
    too_low, lowest_open = block_sums.around(-late_sums.highest)
    highest_open, enough = block_sums.around(-late_sums.lowest)
    if lowest_open is None or highest_open is None or lowest_open > highest_open:
        return None
    if late_sums.around(-lowest_open) != late_sums.around(-highest_open):
        return None
    edges, bias = late, lowest_open
    if enough is not None:
        edges.append((add(unit(block, whole.bias + 1 - enough)), 1 - lowest_open - late_sums.lowest))
    if too_low is not None:
        veto = lowest_open + late_sums.highest
        edges.append((add(unit(block, whole.bias - too_low)), veto))
        bias -= veto
    return unit(edges, bias)


def _reached(*corners: tuple[int | None, int | None]) -> list[tuple[int, int]]:
    return [(inner, rest) for inner, rest in corners if inner is not None and rest is not None]


class _Sums:
    """Every value that a weighted sum can take, as the bits of one integer: bit k is `lowest + k`."""

    def __init__(self, weights: Iterable[int], bias: int) -> None:
        self.lowest, self._bits = bias, 1
        for weight in weights:
            self.lowest += min(weight, 0)
            self._bits |= self._bits << abs(weight)  # each sum so far, without this weight and with it
        self.highest = self.lowest + self._bits.bit_length() - 1

    def around(self, cut: int) -> tuple[int | None, int | None]:
        """The highest value up to the cut, and the lowest above it."""
        places = min(max(0, cut - self.lowest + 1), self._bits.bit_length())
        below, above = self._bits & ((1 << places) - 1), self._bits >> places
        last = self.lowest + below.bit_length() - 1
        first = self.lowest + places + (above & -above).bit_length() - 1  # x & -x is x's lowest set bit
        return last if below else None, first if above else None


def _simplest_ratio(gaps: list[tuple[int, int]]) -> Fraction | None:
    """A positive b/a in small numbers with a*n + b*r > 0 for every (n, r), if there is one."""
    if any(n <= 0 and r == 0 for n, r in gaps):
        return None
    low = max([Fraction(0), *(Fraction(-n, r) for n, r in gaps if r > 0)])
    high = min((Fraction(n, -r) for n, r in gaps if r < 0), default=low + 2)
    if low >= high:
        return None
    a = floor(1 / high) + 1
    while Fraction(floor(low * a) + 1, a) >= high:
        a += 1
    return Fraction(floor(low * a) + 1, a)
