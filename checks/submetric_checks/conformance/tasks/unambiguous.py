"""Algorithm 11: training labels, without those that a relaxed arbiter's error could flip."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import Any

from submetric.ilvento import unambiguous_labels
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_checks.conformance import readers
from submetric_checks.conformance.case import Case, Cases
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.generators import line, numbered, pick
from submetric_checks.conformance.protocol import TICK, ClauseId
from submetric_checks.conformance.readers import array_of, entry, list_of
from submetric_checks.conformance.task import LEGAL, Input, Task
from submetric_checks.conformance.tasks import grouping
from submetric_spec.ilvento.grouping import THM_22
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.unambiguous import ALG_11, is_clear

_TRUE_AND_KEPT = ClauseId(ALG_11, "labels_are_true_and_the_clear_are_kept")
NEVER_SENT = "they concern input that the protocol never sends"


def band_edges() -> Cases[Case]:
    """An individual with the largest possible error, at each edge of the band around 1/2."""
    high = 1 / 32
    base = Case(thresholds=(0, 1 / 2), alpha_l=high / 2, alpha_h=high, draws=(1, 2, 2))
    edges = {"ambiguous": (1 / 2 - TICK, 1 / 2), "clear": (1 / 2 - 4 * high, 1 / 2 + 4 * high)}
    for name, (below, above) in edges.items():
        for side, edge, noise in (("below", below, high - TICK), ("above", above, TICK - high)):
            points = line(0, edge + noise, edge)
            yield f"just-{name}-{side}", replace(base, points=points, noise=noise)


def spaced_sample(rng: Random, size: int) -> Case:
    """A relaxed arbiter, thresholds more than 2 alpha_H apart, and draws with repeats."""
    alpha_h = rng.choice([1 / 64, 1 / 32, 1 / 16])
    gap = rng.choice([2 * alpha_h + TICK, 3 * alpha_h, 1 / 4, 1 / 2])
    case = Case(
        grouping.random_points(rng, size, alpha_h),
        pick(rng, size, 3),
        thresholds=tuple(k * gap for k in range(rng.randint(2, 5)) if k * gap <= 1),
        draws=tuple(rng.choices(range(size), k=2 * size)),
    )
    return grouping.with_arbiter(rng, case, alpha_h)


def _cases(rng: Random) -> Cases[Case]:
    yield "one", Case(alpha_h=1 / 32)
    yield "two", Case(line(0, 1), thresholds=(0, 1 / 2), alpha_h=1 / 32, draws=(1, 0, 1))
    narrow = 0, 1 / 16 + TICK
    yield "narrowest-gap", Case(line(0, 1), thresholds=narrow, alpha_h=1 / 32, draws=(0, 1))
    yield "few-groups", grouping.few_groups(Case())
    yield from grouping.in_both_orders(band_edges())
    yield from numbered(spaced_sample(rng, 2 + k // 3) for k in range(30))
    yield "large", replace(spaced_sample(rng, 100), alpha_l=1 / 128)


def require_examples(
    clause: ClauseId, case: Case, r: int, t: float, sample: Sequence[int], kept: Sequence[Any]
) -> None:
    """`kept` must be the sample with true labels. Only draws too near to `t` may be missing."""
    where = f"for the representative {r} and the threshold {t}"
    distance = case.distances[r]
    for u, label in kept:
        if label != is_below(case.metric, r, t, u):
            raise clause.broken(f"{where}, {u} has the bit {label}, at distance {distance[u]}")
    index = 0
    for u in sample:
        if index < len(kept) and kept[index][0] == u:
            index += 1
        elif is_clear(distance[u], t, case.alpha_h):
            raise clause.broken(
                f"{where}, a draw of {u}, at distance {distance[u]}, is left out or out of "
                "the sample's order"
            )
    if index < len(kept):
        raise clause.broken(
            f"{where}, example {index} is not in the sample, or is out of its order"
        )


def _judge(dialogue: Dialogue[Case]) -> None:
    case = dialogue.case
    shape = len(case.representatives), len(case.thresholds)
    rows = entry(dialogue.result, "examples", array_of(readers.examples(case.size), *shape))
    for r, by_threshold in zip(case.representatives, rows, strict=True):
        for t, kept in zip(case.thresholds, by_threshold, strict=True):
            require_examples(_TRUE_AND_KEPT, case, r, t, case.draws, kept)


def _everyone_is_clear(case: Case) -> bool:
    triples = product(case.representatives, case.draws, case.thresholds)
    return all(is_clear(case.metric(r, u), t, case.alpha_h) for r, u, t in triples)


def _alg_11(arbiter: RelaxedArbiter[int], representatives: list[int], **inputs: Any) -> object:
    kept = unambiguous_labels(arbiter, inputs["sample"], representatives, inputs["thresholds"])
    return [[[(u, int(bit)) for u, bit in row] for row in kept[r]] for r in representatives]


_SAMPLE = Input("sample", lambda e: list_of(readers.individual(e["size"])), lambda case: case.draws)

TASKS = (
    Task(
        ALG_11,
        ["size", _SAMPLE, "representatives", "thresholds", "alpha_h"],
        ["examples"],
        cases=_cases,
        judge=_judge,
        reference=_alg_11,
        is_unique=_everyone_is_clear,
        bounds=lambda c: grouping.grouping_bounds(THM_22, c, c.representatives, c.draws),
        answer_readers=grouping.relaxed_answers,
        undetectable={
            LEGAL: ["is_unambiguous: keeps a label on the band's edge"],
            NEVER_SENT: [
                "require_spacing: takes gaps of just 2 alpha_H",
                "require_spacing: skips the first gap",
                "require_spacing: does not name the condition",
            ],
        },
    ),
)
