"""Algorithms 1, 3, 4 and 5: ordering and labelling with an exact arbiter."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from random import Random

from submetric import learn_submetric
from submetric.ilvento import label_ordering, label_orderings, order_by_distance
from submetric.ilvento.ordering import binary_insert
from submetric_checks.conformance import readers
from submetric_checks.conformance.case import Case, Cases, Points
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.generators import line, numbered, pick, scattered, uniform
from submetric_checks.conformance.protocol import TICK, ClauseId, Message
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.readers import Reader, list_of
from submetric_checks.conformance.task import LEGAL, Bounds, Input, Task, arbiter_bounds
from submetric_checks.engines.mutation import Edit
from submetric_spec.claims import Claim
from submetric_spec.ilvento import labelling, many_representatives, ordering
from submetric_spec.ilvento.one_representative import ALG_1, THM_2
from submetric_spec.ilvento.ordering import ALG_3, LEMMA_12, ONLY_TRIPLETS
from submetric_spec.ilvento.underestimators import is_consistent_underestimator

_LabelCheck = Callable[[Claim, Case, int, Sequence[float]], None]
_ORDERED = ClauseId(LEMMA_12, "ordering_is_consistent")


def _cases(rng: Random, most_representatives: int = 1) -> Cases[Case]:
    def on(points: Points, alpha: float) -> Case:
        return Case(points, tuple(range(min(len(points), most_representatives))), alpha)

    def random_case(points: Points) -> Case:
        alpha = rng.choice([0, 1 / 16, 1 / 8, 3 / 16, 1 / 4, 3 / 8, 1 / 2, 1])
        return Case(points, pick(rng, len(points), most_representatives), alpha)

    yield "one", on(line(0), 1 / 4)
    yield "two", on(line(0, 1), 1 / 2)
    yield "twins", Case(line(1 / 2, 1 / 2), (1,), 1 / 4)
    yield "all-alike", Case(line(0, 0, 0, 0, 0), (2,), 0)
    yield "ties", on(line(1 / 2, 0, 1, 1 / 4, 3 / 4, 1 / 2, 1), 1 / 8)
    yield "a-tick-apart", on(line(0, 1 / 2 + TICK, 1 / 2, 1 / 2 - TICK, TICK), 0)
    yield "exactly-alpha", on(line(0, 1 / 4, 1 / 4, 1 / 4, 1 / 2, 1 / 2, 3 / 4, 1), 1 / 4)
    yield "just-over-alpha", on(line(0, 1 / 4 + TICK, 1 / 4 + TICK), 1 / 4)
    yield "alpha-is-1", on(line(*(k / 8 for k in range(9))), 1)
    yield "shuffled", Case(line(*(k / 8 for k in (7, 2, 5, 0, 3, 8, 1, 4))), (3,), 1 / 4)
    sizes = [3 + k // 4 for k in range(48)]
    yield from numbered(random_case(scattered(rng, size)) for size in sizes)
    # These need as many questions as the bounds allow, or nearly.
    yield "even-steps", on(line(*(k / 32 for k in range(33))), 1 / 4)
    yield "nearest-first", on(line(*(k / 64 for k in range(40))), 0)
    yield "farthest-first", on(line(0, *(k / 64 for k in range(64, 0, -1))), 1 / 8)
    jumps = (sum(k > edge for edge in (10, 37, 59)) * (1 / 4 + TICK) for k in range(65))
    yield "clumps", on(line(*jumps), 1 / 4)
    size = 300 // most_representatives
    yield "many-ties", on(line(*(rng.randint(0, 4) / 4 for _ in range(size // 2))), 1 / 8)
    yield "large", on(line(0) + uniform(rng, size - 1, 1), 1 / 4)


def _judge_ordering(dialogue: Dialogue[Case]) -> None:
    case, given = dialogue.case, dialogue.individuals("ordering", None)
    r = case.representative
    if ordering.is_consistent_ordering(given, case.metric, r, range(case.size)):
        return
    counts = Counter(given)
    for u in range(case.size):
        if counts[u] != 1:
            raise _ORDERED.broken(f"individual {u} is listed {counts[u]} times, not once")
    for u, v in pairwise(given):
        if case.metric(r, u) > case.metric(r, v):
            raise _ORDERED.broken(
                f"{u} comes before {v}, but D({r}, {u}) = {case.metric(r, u)} and "
                f"D({r}, {v}) = {case.metric(r, v)}"
            )
    raise _ORDERED.broken(f"the ordering starts with {given[0]}, not the representative {r}")


def judge_labels(require: _LabelCheck, claim: Claim, dialogue: Dialogue[Case]) -> None:
    """Check the one list of labels in the result."""
    case = dialogue.case
    require(claim, case, case.representative, dialogue.numbers("labels", case.size))


def judge_rows(require: _LabelCheck, claim: Claim, dialogue: Dialogue[Case]) -> None:
    """Check the result's list of labels for each representative."""
    case, chosen = dialogue.case, dialogue.case.representatives
    for r, labels in zip(chosen, dialogue.numbers("labels", len(chosen), case.size), strict=True):
        require(claim, case, r, labels)


def _require_labels(claim: Claim, case: Case, r: int, labels: Sequence[float]) -> None:
    clause, distance = ClauseId(claim, labelling.CONSISTENT_LABELS.name), case.distances[r]
    for u, label in enumerate(labels):
        if not labelling.is_rounded_by_at_most(*map(Fraction, (label, distance[u], case.alpha))):
            raise clause.broken(
                f"individual {u} has the label {label}, but D({r}, {u}) = {distance[u]}, so it "
                f"must be from {max(0, distance[u] - case.alpha)} to {distance[u]}"
            )
    # Labels rounded by at most alpha stretch no pair by more, so only their order is left to check.
    # If any pair is out of order, so are two neighbours in this list.
    for u, v in pairwise(sorted(range(case.size), key=lambda u: (distance[u], labels[u]))):
        if not is_consistent_underestimator({u: labels[u], v: labels[v]}, case.metric, r, 1):
            raise clause.broken(
                f"{u} is nearer to {r} than {v} is, but has the larger label: {labels[u]} "
                f"against {labels[v]}"
            )


def _orderings(case: Case) -> list[list[int]]:
    """Ties go in falling order, which exposes labels listed by position and not by individual."""
    return [
        sorted(range(case.size), key=lambda u: (u != r, case.metric(r, u), -u))
        for r in case.representatives
    ]


def _triplet_bounds(claim: Claim, case: Case) -> Bounds:
    most = ordering.triplet_query_bound(case.size)
    return arbiter_bounds(ClauseId(claim, ONLY_TRIPLETS.name), triplet=most)


def _real_bound(claim: Claim, case: Case) -> Bounds:
    """Lemma 13 takes the representative's own distance as known. Here it may be asked."""
    most = labelling.splitting_cost(case.size, case.alpha)
    return {"real": (most, ClauseId(claim, labelling.REAL_COUNT.name))}


def _merging_bounds(case: Case) -> Bounds:
    sizes = case.size, len(case.representatives)
    reals = many_representatives.merged_real_query_bound(*sizes, case.alpha)
    quads = many_representatives.quad_query_bound(*sizes)
    return arbiter_bounds(ClauseId(many_representatives.ALG_5, "merges_every_pair_in_order")) | {
        "real": (reals, ClauseId(many_representatives.THM_15, labelling.REAL_COUNT.name)),
        "quad": (quads, ClauseId(many_representatives.THM_15, "quad_queries_within_bound")),
    }


def _has_no_ties(case: Case) -> bool:
    r = case.representative
    return len({d for u, d in enumerate(case.distances[r]) if u != r}) == case.size - 1


def _cannot_round(case: Case) -> bool:
    return not case.alpha or not case.array.any()


def _alg_1(arbiter: Questions, size: int, representative: int, alpha: float) -> object:
    learned = learn_submetric(arbiter, range(size), [representative], alpha)
    return dict(learned.labels[representative])


def _alg_3(arbiter: Questions, size: int, representative: int) -> object:
    return order_by_distance(arbiter, range(size), representative)


def _alg_4(arbiter: Questions, size: int, ordering: list[int], alpha: float) -> object:
    return dict(label_ordering(arbiter, ordering, alpha).labels[ordering[0]])


def _alg_5(arbiter: Questions, size: int, orderings: list[list[int]], alpha: float) -> object:
    labels = label_orderings(arbiter, orderings, alpha).labels
    return [dict(labels[r]) for r, *_ in orderings]


def _ordering_reader(earlier: Message) -> Reader[list[int]]:
    return readers.distinct_individuals(earlier["size"], length=earlier["size"])


_NO_REALS: Bounds = {"real": (0, ClauseId(ALG_3, "ends_with_a_stable_ordering"))}
_NO_COMPARISONS = arbiter_bounds(ClauseId(labelling.ALG_4, "ends_with_answers_as_labels"))

_labelling_task = partial(Task, result_keys=["labels"], cases=_cases, is_unique=_cannot_round)

TASKS = (
    _labelling_task(
        ALG_1,
        ["size", "representative", "alpha"],
        judge=partial(judge_labels, _require_labels, ALG_1),
        reference=_alg_1,
        bounds=lambda case: _triplet_bounds(THM_2, case) | _real_bound(THM_2, case),
    ),
    Task(
        ALG_3,
        ["size", "representative"],
        ["ordering"],
        cases=_cases,
        judge=_judge_ordering,
        reference=_alg_3,
        is_unique=_has_no_ties,
        bounds=lambda case: _triplet_bounds(LEMMA_12, case) | _NO_REALS,
        mutants={
            "skips a position": (binary_insert, Edit("high = middle", "high = middle - 1")),
            "takes 0 for the representative": (
                order_by_distance,
                Edit("is_closer, representative", "is_closer, 0"),
            ),
        },
        undetectable={LEGAL: ["binary_insert: puts a newcomer before its ties"]},
    ),
    _labelling_task(
        labelling.ALG_4,
        ["size", Input("ordering", _ordering_reader, lambda case: _orderings(case)[0]), "alpha"],
        judge=partial(judge_labels, _require_labels, labelling.LEMMA_13),
        reference=_alg_4,
        bounds=lambda case: _NO_COMPARISONS | _real_bound(labelling.LEMMA_13, case),
    ),
    _labelling_task(
        many_representatives.ALG_5,
        ["size", Input("orderings", lambda e: list_of(_ordering_reader(e)), _orderings), "alpha"],
        cases=partial(_cases, most_representatives=5),
        judge=partial(judge_rows, _require_labels, many_representatives.ALG_5),
        reference=_alg_5,
        bounds=_merging_bounds,
    ),
)
