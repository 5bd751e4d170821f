"""Circuits with sums inside: each sum is built whole, and the logic around it takes a layer for each step."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter
from heapq import heapify, heappop, heappush

from nandnet.bits.adders import Arithmetic
from nandnet.bits.cuts import Cut, cone_of, table_over
from nandnet.bits.program import AND, LEAF, is_negated, literal_of, node_of
from nandnet.threshold.shallow.addition import digits
from nandnet.threshold.shallow.cover import MAX_FEW_INPUTS, few_stairs
from nandnet.threshold.shallow.forms import ZERO, Form, FormBuilder, OutOfBounds
from nandnet.threshold.shallow.words import Word, word_ending_in

MAX_CONJUNCTS = 32


class WordMapping:
    """Which word, wide AND or small function makes each node that the outputs need."""

    def __init__(self, found: Arithmetic, fanin: int) -> None:
        self._nodes, self._outputs = found.program.nodes, found.program.outputs
        self._conjuncts: dict[int, set[int]] = {}  # the operands of each literal that is best made as an AND
        self._leaves: dict[int, list[int]] = {}
        self._choose_logic(found.cuts, fanin)
        self.words: dict[int, Word] = {}  # by the nodes that are their digits
        self._reads: dict[int, list[int]] = {}
        latest_first = [-node_of(literal) for literal in self._outputs]
        heapify(latest_first)
        while latest_first:
            node = -heappop(latest_first)
            if node not in self._reads and self._nodes[node][0] != LEAF:
                if node not in self.words and (node in found.parities or found.is_full_carry(node)):
                    self._claim(word_ending_in(node, found))
                self._reads[node] = self._sources(node)
                for source in self._reads[node]:
                    heappush(latest_first, -source)

    def _sources(self, node: int) -> list[int]:
        return list(self.words[node].weights) if node in self.words else self._leaves[node]

    def _choose_logic(self, all_cuts: list[list[Cut]], fanin: int) -> None:
        """For each node, the leaves that are ready soonest."""
        levels: list[int] = []
        for node, cuts in enumerate(all_cuts):
            kind, a, b = self._nodes[node]
            options = [sorted(cut) for cut in cuts[1:] if len(cut) <= min(fanin, MAX_FEW_INPUTS)]
            if kind == AND:
                both = self._conjuncts.get(a, {a}) | self._conjuncts.get(b, {b})
                both = both if len(both) <= min(fanin, MAX_CONJUNCTS) else {a, b}
                options.insert(0, sorted(map(node_of, both)))
            leaves = min(options, key=lambda option: max(levels[leaf] for leaf in option), default=[])
            if kind == AND and leaves is options[0]:
                self._conjuncts[literal_of(node)] = both
            self._leaves[node] = leaves
            levels.append(1 + max([levels[leaf] for leaf in leaves], default=-1))

    def _claim(self, word: Word) -> None:
        """Let the word make its digits, except those that its own terms need."""
        if len(word.weights) > MAX_FEW_INPUTS:
            nodes = {node_of(digit) for digit in word.digits}
            lowest, highest = node_of(word.digits[0]), node_of(word.digits[-1])
            if lowest != highest and self._is_quick(lowest, word):
                nodes.discard(lowest)  # as a staircase of its few leaves, it is ready a layer sooner
            for node in nodes - cone_of(self._nodes, word.weights, earliest=min(nodes)):
                if node not in self.words or len(self.words[node].digits) < len(word.digits):
                    self.words[node] = word

    def _is_quick(self, node: int, word: Word) -> bool:
        is_output = node in map(node_of, self._outputs)
        return not is_output and set(self._leaves.get(node, ())) <= word.weights.keys()

    def output_forms(self, builder: FormBuilder) -> list[Form]:
        forms = dict(enumerate([ZERO, *builder.inputs]))
        reads = {node: self._sources(node) for node in self._reads}
        outputs = set(map(node_of, self._outputs))
        inner = {source for sources in reads.values() for source in sources}
        try:
            order = list(TopologicalSorter(reads).static_order())
        except CycleError:  # two words that each read a digit of the other
            raise OutOfBounds from None

        def form_of(literal: int) -> Form:
            return forms[node_of(literal)].negated_if(is_negated(literal))

        for node in order:
            if node in forms:
                continue
            if word := self.words.get(node):
                wanted = {
                    place: digit
                    for place, digit in enumerate(word.digits)
                    if node_of(digit) in reads and self.words.get(node_of(digit)) is word
                }
                terms = [(weight, forms[source]) for source, weight in word.weights.items()]
                is_final = node in outputs and node not in inner
                made = digits(builder, terms, word.constant, list(wanted), is_final)
                for digit, form in zip(wanted.values(), made, strict=True):
                    forms[node_of(digit)] = form.negated_if(is_negated(digit))
            elif literals := self._conjuncts.get(literal_of(node)):
                forms[node] = builder.at_least(len(literals), [(1, form_of(x)) for x in sorted(literals)])
            else:
                table = table_over(self._nodes, node, reads[node])
                column = tuple([table >> row & 1 for row in range(1 << len(reads[node]))])
                forms[node] = few_stairs(builder, column, [forms[leaf] for leaf in reads[node]])
        return list(map(form_of, self._outputs))
