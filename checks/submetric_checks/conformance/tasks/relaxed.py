"""Algorithms 9, 10 and 11: labelling with a relaxed arbiter."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from submetric_checks.conformance import inputs, wire
from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Rule
from submetric_checks.conformance.host import Host
from submetric_checks.conformance.tasks.task import Bounds, Task, only
from submetric_checks.conformance.wire import Message, entry, listed, number
from submetric_spec.claims import Claim
from submetric_spec.ilvento.grouping import ALG_9, ALG_10, THM_21, THM_22, most_groups
from submetric_spec.ilvento.ordering import lg
from submetric_spec.ilvento.submetrics import contracts_by_at_most, overestimates_by_at_most
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.unambiguous import ALG_11, is_clear

_TRUE_AND_KEPT = Rule(ALG_11, "labels_are_true_and_the_clear_are_kept")
_PAIR_QUERIES = Rule(THM_22, "queries_within_bounds")


class _Theorem:
    """Theorem 21 or 22. Only the error is judged, so labels need no clamp and r's need not be 0."""

    def __init__(self, claim: Claim) -> None:
        self.over = Rule(claim, "is_a_4_alpha_h_submetric")
        self.under = Rule(claim, "keeps_distances_up_to_4_alpha_h")

    def judge_one(self, host: Host, result: Message) -> None:
        case = host.case
        self._require(
            case, case.representatives[0], entry(result, "labels", listed(number, case.size))
        )

    def judge_rows(self, host: Host, result: Message) -> None:
        case = host.case
        rows = entry(result, "labels", listed(listed(number, case.size), len(case.representatives)))
        for r, labels in zip(case.representatives, rows, strict=True):
            self._require(case, r, labels)

    def _require(self, case: Case, r: int, labels: Sequence[float]) -> None:
        error = 4 * case.alpha_h
        beyond = f"by more than 4 alpha_H = {error}"
        for u, (label, distance) in enumerate(zip(labels, case.distances[r], strict=True)):
            if not distance - error <= label <= distance + error:
                raise (self.over if label > distance else self.under).broken(
                    f"individual {u} has the label {label}, which misses D({r}, {u}) = {distance} "
                    + beyond
                )
        learned = np.minimum(1, np.abs(np.subtract.outer(labels, labels)))
        view = np.abs(np.subtract.outer(case.table[r], case.table[r]))
        sides: list[tuple[Rule, Callable[..., Any], Any, str]] = [
            (self.over, overestimates_by_at_most, case.table, "exceeds D"),
            (self.under, contracts_by_at_most, view, f"falls short of D_{r}"),
        ]
        for rule, holds, truth, how in sides:
            for u, v in np.argwhere(~holds(learned, truth, error)):
                raise rule.broken(
                    f"the labels put {u} and {v} at {learned[u, v]}, which {how}({u}, {v}) = "
                    f"{truth[u, v]} {beyond}"
                )


def grouping_bounds(rule: Rule, kind: str, items: int, alpha_l: float) -> Bounds:
    """The theorems' counts, with the pairs (r, r) as items too, so that they may be asked about."""
    groups = most_groups(items - 1, alpha_l)
    return only(rule, **{"real": groups, kind: items * lg(groups + 1)})


def sample_bounds(
    rule: Rule, case: Case, representatives: Iterable[int], sample: Sequence[int]
) -> Bounds:
    items = sum(len({r, *sample}) for r in representatives)
    return grouping_bounds(rule, "quad", items, case.alpha_l)


def require_examples(
    rule: Rule, case: Case, r: int, t: float, sample: Sequence[int], kept: Sequence[tuple[int, int]]
) -> None:
    """`kept` is the sample with true labels, less some draws that are not clear of `t`."""
    where = f"for the representative {r} and the threshold {t}"
    for u, label in kept:
        if label != is_below(case.metric, r, t, u):
            raise rule.broken(f"{where}, {u} has the bit {label}, at distance {case.metric(r, u)}")
    place = 0
    for u in sample:
        if place < len(kept) and kept[place][0] == u:
            place += 1
        elif is_clear(case.metric(r, u), t, case.alpha_h):
            raise rule.broken(
                f"{where}, a draw of {u}, at distance {case.metric(r, u)}, is left out or out of "
                "the sample's order"
            )
    if place < len(kept):
        raise rule.broken(f"{where}, example {place} is not in the sample, or is out of its order")


def _judge_examples(host: Host, result: Message) -> None:
    case = host.case
    row = listed(wire.examples(case.size), len(case.thresholds))
    rows = entry(result, "examples", listed(row, len(case.representatives)))
    for r, by_threshold in zip(case.representatives, rows, strict=True):
        for t, kept in zip(case.thresholds, by_threshold, strict=True):
            require_examples(_TRUE_AND_KEPT, case, r, t, case.draws, kept)


def _everyone_is_clear(case: Case) -> bool:
    triples = product(case.representatives, case.draws, case.thresholds)
    return all(is_clear(case.metric(r, u), t, case.alpha_h) for r, u, t in triples)


_ONE_QUERIES = Rule(THM_21, "queries_within_bounds")

TASKS = (
    Task(
        ALG_9,
        lambda c: {"size": c.size, "representative": c.representatives[0]},
        _Theorem(THM_21).judge_one,
        inputs.relaxed_cases,
        ("labels",),
        lambda c: False,
        lambda c: grouping_bounds(_ONE_QUERIES, "triplet", c.size, c.alpha_l),
    ),
    Task(
        ALG_10,
        lambda c: {"size": c.size, "representatives": list(c.representatives)},
        _Theorem(THM_22).judge_rows,
        partial(inputs.relaxed_cases, most_representatives=4),
        ("labels",),
        lambda c: False,
        lambda c: sample_bounds(_PAIR_QUERIES, c, c.representatives, range(c.size)),
    ),
    Task(
        ALG_11,
        lambda c: {
            "size": c.size,
            "sample": list(c.draws),
            "representatives": list(c.representatives),
            "thresholds": list(c.thresholds),
            "alpha_h": c.alpha_h,
        },
        _judge_examples,
        inputs.ambiguous_cases,
        ("examples",),
        _everyone_is_clear,
        lambda c: sample_bounds(_PAIR_QUERIES, c, c.representatives, c.draws),
    ),
)
