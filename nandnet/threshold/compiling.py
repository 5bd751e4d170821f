"""The threshold basis: start from the gates and from the truth table, search, and keep the best."""

from __future__ import annotations

from math import inf

from nandnet.base.progress import progress_bar
from nandnet.bits.effort import Effort
from nandnet.bits.program import BitBuilder
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.objective import Objective
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_as_they_stand
from nandnet.proof.search import search as search_miter
from nandnet.threshold.draft import Bounds, Draft
from nandnet.threshold.finishing import to_network
from nandnet.threshold.job import MIN_RESTRUCTURED, Job, engine
from nandnet.threshold.levels import ShallowSearch
from nandnet.threshold.mapping import mappings

# With these, no partial sum passes 2^20, and float32 holds every integer up to 2^24.
DEFAULT_FANIN = 64
DEFAULT_WEIGHT = 4096
MAX_WEIGHT = 1 << 24  # no bound above this is ever reached, so sums fit the search's int32

MAX_PROOF_STEPS, PROOF_STEPS_PER_OPERATION = 5e6, 30  # well within those of the compile's own check


def threshold_network(circuit: Circuit, objective: Objective) -> Network:
    """Few neurons for a circuit, with even weights and odd biases, so that no sum is ever 0.

    `max_weight` bounds the size of each weight on an edge, and not the bias, which is at most one more than
    the total size of its neuron's weights. Each effort includes the work of those below it.
    """
    fanin, weight = int(objective.max_fanin or DEFAULT_FANIN), int(objective.max_weight or DEFAULT_WEIGHT)
    job = Job(circuit, Bounds(fanin, min(weight, MAX_WEIGHT) // 2), objective)
    plain = job.translated(circuit, BitBuilder)
    results = _shallowest(job, plain) if job.minds_depth else [job.finished(plain), *job.fewest(plain)]
    return to_network(job.best(results), circuit)


def _shallowest(job: Job, plain: Draft) -> list[Draft]:
    """Finished drafts for an objective that minds depth. It soon gives up on one out of reach."""
    objective, results = job.objective, [job.finished(plain)]
    limit = objective.max_depth or inf
    # The search that minds no depth is worth its steps if they are few, or if the limit is loose.
    if plain.size < MIN_RESTRUCTURED or (objective.minimize == "neurons" and results[0].depth() <= limit):
        results += job.fewest(plain)
    circuits = [job.circuit]
    if objective.effort > 0 and plain.size >= MIN_RESTRUCTURED and job.may_restructure:
        circuits.append(job.restructured)
    for circuit in circuits:  # in turn, so that -O1 has whatever -O0 can prove
        drafts = [job.finished(job.drafted(build)) for build in mappings(circuit, job.bounds, objective)]
        results += _provable(job, drafts, results)
    for effort in range(1, objective.effort + 1):
        results += _provable(job, _lowered(job, job.best(results)), results)
        if (start := job.best(results)).depth() > limit:
            break
        results += _provable(job, [_within_depth(job, start, effort)], results)
    return results


def _provable(job: Job, drafts: list[Draft], rivals: list[Draft]) -> list[Draft]:
    """The best draft that beats its rivals and is soon proved, if any.

    Sums of neurons leave the prover few signals in common with the source, which can defeat it.
    """
    steps = MAX_PROOF_STEPS
    while (best := job.best(rivals + drafts)) in drafts:
        network = to_network(best.copy(), job.circuit)  # naming negates neurons, which sways the prover
        miter = Miter(job.circuit, network, pair_as_they_stand(job.circuit, network))
        differences = miter.differences()
        effort = Effort(steps + PROOF_STEPS_PER_OPERATION * len(differences.operations))
        finding = search_miter(differences, effort)
        if finding.row or not finding.open:  # a difference is a fault, which the compile's check reports
            return [best]
        drafts, steps = [draft for draft in drafts if draft is not best], steps / 4
    return []


def _lowered(job: Job, start: Draft) -> list[Draft]:
    """A brief try for one level less, if that is wanted and would do."""
    depth, limit = start.depth() - 1, job.objective.max_depth
    if depth != limit and (job.objective.minimize != "depth" or depth > (limit or inf)):
        return []
    search = ShallowSearch(start, job.rows, *engine(start.size, job.inputs, 1), 0, depth)
    search.lower()
    return [job.finished(search.draft)]


def _within_depth(job: Job, start: Draft, effort: int) -> Draft:
    """Search on from a draft, at the depth that it has or may have."""
    objective, depth = job.objective, start.depth()
    if objective.minimize == "neurons" and not objective.layered:
        depth = objective.max_depth or depth
    search = ShallowSearch(start, job.rows, *engine(start.size, job.inputs, effort), effort, depth)
    with progress_bar(f"Searching within depth {depth} (-O{effort})", 1) as report:
        for done in search.run(until=1):
            report(done)
        search.lighten()
    return job.finished(search.draft)
