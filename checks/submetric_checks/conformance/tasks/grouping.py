"""Algorithms 9 and 10: labelling with a relaxed arbiter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random
from typing import Any

import numpy as np

from submetric import LabelledSubmetric, learn_relaxed_submetric
from submetric.ilvento import group_pairs_then_label
from submetric.ilvento.grouping import Compare, Pair, insert_or_join, label_by_groups
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_checks.conformance import readers
from submetric_checks.conformance.case import Case, Cases, Points
from submetric_checks.conformance.generators import line, numbered, pick, scattered, uniform
from submetric_checks.conformance.protocol import TICK, ClauseId, Message
from submetric_checks.conformance.task import LEGAL, NOT_IN_THE_RESULT, Bounds, Task, arbiter_bounds
from submetric_checks.conformance.tasks.labelling import judge_labels, judge_rows
from submetric_checks.engines.mutation import Edit
from submetric_spec.claims import Claim
from submetric_spec.ilvento.grouping import ALG_9, ALG_10, THM_21, THM_22, most_groups
from submetric_spec.ilvento.ordering import lg
from submetric_spec.ilvento.submetrics import contracts_by_at_most, overestimates_by_at_most
from submetric_spec.logic import Number


def in_both_orders(cases: Iterable[tuple[str, Case]]) -> Cases[Case]:
    """Each case, and a copy with all but 0 in reverse order, where others lead the groups."""
    yield from (forwards := list(cases))
    for name, case in forwards:
        points = (case.points[0], *case.points[:0:-1])
        opposite_noise = tuple(-u % case.size for u in case.opposite_noise)
        yield f"{name}-reversed", replace(case, points=points, opposite_noise=opposite_noise)


def with_arbiter(rng: Random, case: Case, alpha_h: float) -> Case:
    """Add a random relaxed arbiter, most often with the largest noise allowed."""
    return replace(
        case,
        alpha_h=alpha_h,
        alpha_l=rng.choice([0, alpha_h / 4, alpha_h / 2, alpha_h / 2, alpha_h - TICK]),
        noise=rng.choice([-1, -1, 0, 1, 1]) * (alpha_h - TICK),
        opposite_noise=tuple(u for u in range(case.size) if rng.random() < 1 / 2),
        unsure=rng.choice([(1,), (1,), (0,), (1, 0), (0, 1, 1), (0, 0, 1, 0, 1)]),
    )


def random_points(rng: Random, size: int, alpha_h: float) -> Points:
    """Half of the time, the gaps fall on the edges of the grey zone, or a tick to either side."""
    if rng.random() >= 1 / 2:
        return scattered(rng, size)
    steps = min(rng.choice([8, 24, 256]), int(2 / alpha_h))
    near = (rng.randint(0, steps) * alpha_h / 2 + rng.randint(-1, 1) * TICK for _ in range(1, size))
    return line(0, *(min(1, max(0, position)) for position in near))


def few_groups(case: Case) -> Case:
    """An arbiter so coarse that three groups are allowed, and each of them is needed."""
    points = line(0, 1, 1 / 2, 0, 1, 1 / 2)
    coarse = replace(case, points=points, alpha_l=3 / 8, alpha_h=7 / 16, noise=0.0)
    return replace(coarse, thresholds=(0, 1), draws=tuple(range(len(points))))


def _cases(rng: Random, most_representatives: int = 1) -> Cases[Case]:
    high, low = 1 / 32, 1 / 64
    worst = high - TICK  # the largest noise allowed

    def on(points: Points, unsure: int = 1, noise: float = worst) -> Case:
        chosen = tuple(range(min(len(points), most_representatives, 2)))
        return Case(points, chosen, alpha_l=low, alpha_h=high, noise=noise, unsure=(unsure,))

    def random_case(size: int) -> Case:
        alpha_h = rng.choice([1 / 128, 1 / 64, 1 / 32, 1 / 16])
        points = random_points(rng, size, alpha_h)
        chosen = pick(rng, size, most_representatives)
        return with_arbiter(rng, Case(points, chosen), alpha_h)

    def leaders_and_followers() -> Cases[Case]:
        # A group is as wide as it can be, so only its leader may stand for it.
        around = on(line(0, *(1 / 2 + k * worst for k in (-1, 0, -2, 1, 2))))
        yield "followers-on-both-sides", replace(around, opposite_noise=(3,))
        # Two leaders with opposite noise each take a follower, and the followers are twins.
        twins = on(line(0, 1 / 2 - worst, 1 / 2 + worst, 1 / 2, 1 / 2))
        for name, unsure in (("first", (1, 0, 1)), ("second", (0, 1, 1))):
            yield f"nearly-4-alpha-h-{name}", replace(twins, opposite_noise=(1,), unsure=unsure)
        yield "twelve-groups", on(line(*(k / 16 for k in range(12))))

    yield "one", on(line(0))
    yield "two", on(line(0, 1))
    yield "twins", on(line(1 / 2, 1 / 2), noise=-worst)
    yield "few-groups", few_groups(on(line(0, 1)))
    yield "answers-outside-0-and-1", replace(on(line(0, low + TICK, 1), 0), opposite_noise=(1,))
    yield "precise", replace(on(line(0, 1, 1 / 2), noise=0), alpha_l=TICK, alpha_h=4 * TICK)
    coarse = on(line(0, *(k * 9 / 32 for k in (3, 2, 1, 3, 2, 1, 2, 3))), 0)
    yield "four-groups", replace(coarse, alpha_l=1 / 4, alpha_h=9 / 32)
    # Each is too close to call against the one before, but the ends are far apart.
    yield "chain", on(line(*(k * worst for k in range(16))))
    yield "falling-chain", on(line(0, *(k * worst for k in range(16, 0, -1))), noise=-worst)
    yield from in_both_orders(leaders_and_followers())
    yield from numbered(random_case(3 + k // 3) for k in range(48))
    yield "most-groups", on(line(*(k * (low + TICK) for k in range(64))), 0)
    size = 300 // min(most_representatives, 2)
    large = on(line(0) + uniform(rng, size - 1, 1))
    yield "large", replace(large, opposite_noise=pick(rng, size, size), unsure=(1, 0))
    yield "large-and-coarse", replace(large, alpha_l=1 / 8, alpha_h=5 / 32, unsure=(0,))


def _require_labels(theorem: Claim, case: Case, r: int, labels: Sequence[float]) -> None:
    """Only the error is judged, so labels need not be clamped, and r's own need not be 0."""
    over = ClauseId(theorem, "is_a_4_alpha_h_submetric")
    under = ClauseId(theorem, "keeps_distances_up_to_4_alpha_h")
    error = 4 * case.alpha_h
    beyond = f"by more than 4 alpha_H = {error}"
    for u, (label, distance) in enumerate(zip(labels, case.distances[r], strict=True)):
        if not distance - error <= label <= distance + error:
            raise (over if label > distance else under).broken(
                f"individual {u} has the label {label}, which misses D({r}, {u}) = {distance} "
                + beyond
            )
    learned = np.minimum(1, np.abs(np.subtract.outer(labels, labels)))
    seen_from_r = np.abs(np.subtract.outer(case.array[r], case.array[r]))
    sides: list[tuple[ClauseId, Callable[..., Any], Any, str]] = [
        (over, overestimates_by_at_most, case.array, "exceeds D"),
        (under, contracts_by_at_most, seen_from_r, f"falls short of D_{r}"),
    ]
    for clause, holds, truth, how in sides:
        for u, v in np.argwhere(~holds(learned, truth, error)):
            raise clause.broken(
                f"the labels put {u} and {v} at {learned[u, v]}, which {how}({u}, {v}) = "
                f"{truth[u, v]} {beyond}"
            )


def grouping_bounds(
    theorem: Claim, case: Case, chosen: Iterable[int], sample: Sequence[int], kind: str = "quad"
) -> Bounds:
    """The theorem's counts. The pairs (r, r) are counted too, so that they may be asked about."""
    pairs = sum(len({r, *sample}) for r in chosen)
    groups = most_groups(pairs - 1, case.alpha_l)
    clause = ClauseId(theorem, "queries_within_bounds")
    return arbiter_bounds(clause, **{"real": groups, kind: pairs * lg(groups + 1)})


def relaxed_answers(inputs: Message) -> dict[str, readers.Reader[Any]]:
    comparison = readers.relaxed_comparison
    return {"real": readers.number, "triplet": comparison, "quad": comparison}


def _alg_9(arbiter: RelaxedArbiter[int], size: int, representative: int) -> object:
    learned = learn_relaxed_submetric(arbiter, range(size), [representative])
    return dict(learned.labels[representative])


def _alg_10(arbiter: RelaxedArbiter[int], size: int, representatives: list[int]) -> object:
    labels = group_pairs_then_label(arbiter, range(size), representatives).labels
    return [dict(labels[r]) for r in representatives]


def _label_apart(
    arbiter: RelaxedArbiter[int], everyone: Sequence[int], chosen: Sequence[int], ask: Compare[int]
) -> LabelledSubmetric[int]:
    """A mutant: the pairs (r, r) form a group that nobody may join, and is asked about too."""
    groups: list[list[Pair[int]]] = []
    for r, u in product(chosen, everyone):
        if u != r:
            insert_or_join(groups, (r, u), ask)
    labels: dict[int, dict[int, Number]] = {r: {} for r in chosen}
    for group in ([(r, r) for r in chosen], *groups):
        value = min(1, max(0, arbiter.estimate(*group[0])))
        for r, u in group:
            labels[r][u] = value
    return LabelledSubmetric(labels, 4 * arbiter.alpha_h)


TASKS = (
    Task(
        ALG_9,
        ["size", "representative"],
        ["labels"],
        cases=_cases,
        judge=partial(judge_labels, _require_labels, THM_21),
        reference=_alg_9,
        bounds=lambda c: grouping_bounds(THM_21, c, [c.representative], range(c.size), "triplet"),
        answer_readers=relaxed_answers,
        mutants={
            "scans the groups in turn": (insert_or_join, Edit("(low + high) // 2", "low")),
            "lets the newcomer lead": (insert_or_join, Edit("append(pair)", "insert(0, pair)")),
            "compares with a follower": (insert_or_join, Edit("[middle][0]", "[middle][-1]")),
            "asks a follower's distance": (label_by_groups, Edit("group[0]", "group[-1]")),
            "skips the representative's group": (label_by_groups, _label_apart),
        },
        undetectable={
            LEGAL: ["ask_estimate: does not clamp below", "ask_estimate: does not clamp above"],
            NOT_IN_THE_RESULT: ["_warn_unless_possible: warns of a legal arbiter"],
        },
    ),
    Task(
        ALG_10,
        ["size", "representatives"],
        ["labels"],
        cases=partial(_cases, most_representatives=4),
        judge=partial(judge_rows, _require_labels, THM_22),
        reference=_alg_10,
        bounds=lambda case: grouping_bounds(THM_22, case, case.representatives, range(case.size)),
        answer_readers=relaxed_answers,
    ),
)
