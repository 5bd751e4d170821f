"""Where depth matters: choosing among the constructions, the mappings, and what the searches make of them.

Sums of neurons leave the prover few signals in common with the source, which can defeat it. So a shallow
draft counts only once it is proved.
"""

from __future__ import annotations

from math import inf

from nandnet.base.errors import NandnetError
from nandnet.base.progress import progress_bar
from nandnet.bits.effort import Effort
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict
from nandnet.proof.decision import check_compiled, decide
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_as_they_stand
from nandnet.threshold.draft import Draft
from nandnet.threshold.job import MIN_RESTRUCTURED, Job, engine
from nandnet.threshold.shallow.constructions import constructions, wider_two_layers
from nandnet.threshold.shallow.levels import ShallowSearch
from nandnet.threshold.shallow.mapping import mappings

RAISED_FANIN = 256  # the default rises to this where one weighted sum then gives two layers
ANY_FANIN = 1 << 12  # enough for a hidden neuron on every row of a table
HOPELESS = 4  # a construction this many times shallower than the gates is taken without a search
MAX_PROOF_STEPS, PROOF_STEPS_PER_OPERATION = 5e6, 30  # well within those of the compile's own check


class DepthChooser:
    """All drafts here are finished ones."""

    def __init__(self, job: Job) -> None:
        self._job, self._objective = job, job.objective
        self._limit = job.objective.max_depth or inf
        self._is_small = job.plain.size < MIN_RESTRUCTURED
        self._plain = job.finished(job.plain)
        self._found = [self._plain]  # the searches go on from the best of these
        self._proved: dict[Draft, Network] = {}

    def network(self) -> Network:
        job, objective = self._job, self._objective
        # A bound that the search for fewest neurons happens to meet must cost no neurons.
        if objective.minimize == "neurons" and objective.max_depth:
            self._found += job.fewest()
        built, has_searched = self._constructions(), False
        while True:  # a construction is proved last, in case the search beats it
            best = job.best(built + self._found)
            if not has_searched and (best not in built or self._search_may_win(best)):
                self._search()
                has_searched = True
            elif best in built and not self._is_right(best):
                built.remove(best)
            else:
                break
        if objective.max_depth == 2 and best.depth() > 2:
            self._ask_for_fanin(best.depth())
        return self._proved.get(best) or job.network(best)

    def _constructions(self) -> list[Draft]:
        job, objective = self._job, self._objective
        may_help = objective.minds_depth or self._is_small  # strict layers favour a shallow network
        if not may_help or (objective.effort == 0 and objective.max_depth is None):
            return []
        built = constructions(job.circuit, job.bounds)
        wants_two = objective.minimize == "depth" or objective.max_depth == 2
        if wants_two and objective.max_fanin is None and all(draft.depth() > 2 for draft in built):
            built += wider_two_layers(job.circuit, job.bounds._replace(fanin=RAISED_FANIN), may_cover=False)
        return built[::-1]  # so that the first of equals wins

    def _search_may_win(self, built: Draft) -> bool:
        """Not against a construction that is far shallower than the gates, or far smaller in two layers."""
        if built.depth() > self._limit or (self._objective.minimize == "neurons" and self._limit > 2):
            return True
        depth = built.depth() if self._objective.minimize == "depth" else self._limit
        is_far_smaller = depth <= 2 and HOPELESS * built.size < self._plain.size
        return HOPELESS * depth > self._plain.depth() and not is_far_smaller

    def _search(self) -> None:
        """Map the circuit, and search on from the best mapping. It soon gives up on a depth out of reach."""
        job, objective, found = self._job, self._objective, self._found
        if len(found) == 1 and (self._is_small or objective.minimize == "neurons"):
            found += job.fewest()
        circuits = [job.circuit]
        if objective.effort > 0 and not self._is_small and job.may_restructure:
            circuits.append(job.restructured)
        for circuit in circuits:  # in turn, so that -O1 has whatever -O0 can prove
            builds = mappings(circuit, job.bounds, objective)
            self._offer([job.finished(job.drafted(build)) for build in builds])
        for effort in range(1, objective.effort + 1):
            start = self._lowered(job.best(found))
            if start.depth() > self._limit:
                break
            self._offer([self._within_depth(start, effort)])

    def _lowered(self, start: Draft) -> Draft:
        """The draft to search on from, after a brief try for one level less, if that would do."""
        job, depth = self._job, start.depth() - 1
        if depth != self._limit and (self._objective.minimize != "depth" or depth > self._limit):
            return start
        search = ShallowSearch(start, job.rows, *engine(start.size, job.inputs, 1), 0, depth)
        search.lower()
        lowered = job.finished(search.draft)
        if lowered.depth() > depth:  # it differs so little that the next proof can stand for it
            return job.best([start, lowered])
        self._offer([lowered])
        return job.best(self._found)

    def _within_depth(self, start: Draft, effort: int) -> Draft:
        """Search on from a draft, at the depth that it has or may have."""
        job, objective, depth = self._job, self._objective, start.depth()
        if objective.minimize == "neurons" and not objective.layered:
            depth = objective.max_depth or depth
        search = ShallowSearch(start, job.rows, *engine(start.size, job.inputs, effort), effort, depth)
        with progress_bar(f"Searching within depth {depth} (-O{effort})", 1) as report:
            for done in search.run(until=1):
                report(done)
            search.lighten()
        return job.finished(search.draft)

    def _offer(self, drafts: list[Draft]) -> None:
        """Take the best that beats all found so far and is soon proved, if any."""
        steps = MAX_PROOF_STEPS
        while (best := self._best_with(drafts)) in drafts:
            network = self._job.network(best)
            verdict = self._brief_check(network, steps)
            if verdict.status != "undecided":  # a difference is a fault, which the compile reports
                self._proved[best] = network.annotated(check=verdict)
                self._found.append(best)
                return
            drafts, steps = [draft for draft in drafts if draft is not best], steps / 4

    def _best_with(self, drafts: list[Draft]) -> Draft:
        """A later draft may have lighter weights, so it wins a tie where its proof costs little."""
        return self._job.best(self._found + drafts if self._is_small else drafts + self._found)

    def _brief_check(self, network: Network, steps: float) -> Verdict:
        """The drafts follow the source's own gates, so looking for regrouped sums would only cost time."""
        miter = Miter(self._job.circuit, network, pair_as_they_stand(self._job.circuit, network))
        differences = miter.differences()
        effort = Effort(steps + PROOF_STEPS_PER_OPERATION * len(differences.operations))
        return decide(miter, differences, effort, merges_sums=False)

    def _is_right(self, guess: Draft) -> bool:
        network = self._job.network(guess)
        verdict = check_compiled(self._job.circuit, network)
        self._proved[guess] = network.annotated(check=verdict)
        return verdict.status == "equivalent"

    def _ask_for_fanin(self, depth: int) -> None:
        bounds = self._job.bounds
        wider = wider_two_layers(self._job.circuit, bounds._replace(fanin=ANY_FANIN), may_cover=True)
        for draft in sorted(wider, key=_fanin):
            if _fanin(draft) > bounds.fanin and self._is_right(draft):
                found = f"at fan-in {bounds.fanin}: the least depth reached is {depth}"
                hint = f"two layers need wider neurons: --max-fanin {_fanin(draft)}"
                raise NandnetError(f"no network of depth 2 was found {found}", hint=hint)


def _fanin(draft: Draft) -> int:
    return max(len(unit.weights) for unit in draft.units.values())
