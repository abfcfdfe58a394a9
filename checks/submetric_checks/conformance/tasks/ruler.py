"""The ruler: intervals that hold, surely or probably, from questions within a budget."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod
from statistics import fmean
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Failure, Rule
from submetric_checks.conformance.host import ARITY, Host
from submetric_checks.conformance.ruler_inputs import ruler_cases
from submetric_checks.conformance.tasks.task import Bounds, Task, only
from submetric_checks.conformance.wire import Message, entry, individual, listed, number
from submetric_spec.ruler.bounds import PAIR_BOUNDS
from submetric_spec.ruler.intervals import (
    RULER,
    Interval,
    are_narrow,
    holds,
    is_within_budget,
    most_comparisons,
)

_SURE = Rule(RULER, "sure_with_an_exact_arbiter")
_BUDGET = Rule(RULER, "sure_within_a_budget")
_REVERSALS = Rule(RULER, "probably_holds_under_reversals")
_NOISE = Rule(RULER, "probably_holds_under_noise")
_ESTIMATE = Rule(PAIR_BOUNDS, "the_estimate_exceeds_by_at_most_the_slack")

#: Under errors: the share of intervals that may miss on average, and the most that the chance is
#: of failing one case of an implementation that keeps to that.
MAY_MISS, FALSE_ALARM = 0.05, 1e-6

_SLACK = 0.05
#: Under errors the claim bounds no count, so this only stops a program that would never end.
_QUESTIONS_EACH = 200

Rows: TypeAlias = dict[int, dict[int, Interval]]
Matrix: TypeAlias = NDArray[np.float64]


def _opening(case: Case) -> Message:
    told: Message = {"size": case.size}
    if case.budget is None:
        told |= {"representatives": list(case.representatives), "alpha": case.alpha}
    else:
        told["budget"] = case.budget
    optional = {"flip": case.flip, "noise": case.deviation, "matrix": case.matrix}
    return told | {key: value for key, value in optional.items() if value}


def _rows(case: Case, result: Message) -> Rows:
    chosen = entry(result, "representatives", listed(individual(case.size)))
    table = listed(listed(number, case.size), len(chosen))
    ends = zip(chosen, entry(result, "lower", table), entry(result, "upper", table), strict=True)
    rows: Rows = {r: dict(enumerate(zip(low, high, strict=True))) for r, low, high in ends}
    if case.budget is None and sorted(chosen) != sorted(case.representatives):
        raise Failure(f"representatives must be those given, not {chosen}")
    if len(rows) < len(chosen):
        raise Failure(f"representatives must list nobody twice, not {chosen}")
    return rows


def _each(rows: Rows) -> Iterator[tuple[int, int, Interval]]:
    return ((r, u, interval) for r, row in rows.items() for u, interval in row.items())


def _pair_bounds(case: Case, rows: Rows) -> tuple[Matrix, Matrix]:
    """Worked out here, so that a mistake in the reference's cannot reach the judge."""
    lower, upper = np.zeros_like(case.table), np.ones_like(case.table)
    for row in rows.values():
        low, high = np.array(list(row.values())).T
        gaps = np.subtract.outer(low, high)
        lower = np.maximum(lower, np.maximum(gaps, gaps.T))
        upper = np.minimum(upper, np.add.outer(high, high))
    return lower, upper


def _guarantee(case: Case) -> Rule:
    if case.errs:
        return _NOISE if case.deviation else _REVERSALS
    return _SURE if case.budget is None else _BUDGET


def _judge(host: Host, result: Message) -> None:
    case, rows = host.case, _rows(host.case, result)
    rule = _guarantee(case)
    for r, u, (low, high) in _each(rows):
        said = f"it puts D({r}, {u}) from {low} to {high}"
        if not holds((low, high), low):
            raise rule.broken(f"{said}, which is no interval within [0, 1]")
        if not (case.errs or holds((low, high), case.metric(r, u))):
            raise rule.broken(f"{said}, but it is {case.metric(r, u)}")
        if case.budget is None and not are_narrow({r: {u: (low, high)}}, case.alpha):
            raise rule.broken(f"{said}, which is wider than alpha = {case.alpha}")
    if case.budget is not None:
        asked, real = len(host.transcript), host.counts["real"]
        if not is_within_budget(asked, real, case.budget):
            raise _BUDGET.broken(
                f"it asked {asked:,} questions, {real:,} of them real, where the budget allows "
                f"{case.budget:,} and {case.budget // 20:,}"
            )
    if case.matrix:
        matrix = listed(listed(number, case.size), case.size)
        _require_estimates(case, rows, np.array(entry(result, "distances", matrix)))


def _require_estimates(case: Case, rows: Rows, estimates: Matrix) -> None:
    """Under errors the upper bound stands in for the truth, and bounds that cross say nothing."""
    lower, upper = _pair_bounds(case, rows)
    top, name = (upper, "the upper bound") if case.errs else (case.table, "the distance")
    slack = _SLACK if case.budget is not None else max(_SLACK, case.alpha)
    for u, v in np.argwhere(((estimates < lower) | (estimates > top + slack)) & (lower <= top)):
        raise _ESTIMATE.broken(
            f"distances[{u}][{v}] is {estimates[u, v]}, but it must be from the lower bound "
            f"{lower[u, v]} to {name} {top[u, v]} plus {slack}"
        )


def _judge_rounds(case: Case, results: Sequence[Message]) -> None:
    played = [_rows(case, result) for result in results]
    if case.rounds > 1:
        missed = [_share_missed(case, rows) for rows in played]
        if misses_too_often(missed):
            raise _guarantee(case).broken(
                f"in {case.rounds} rounds, {fmean(missed):.1%} of the intervals missed their "
                f"distance, where {MAY_MISS:.0%} may; the last round is shown"
            )
    if case.least_kept and (kept := fmean(share_kept(case, r) for r in played)) < case.least_kept:
        raise Failure(
            f"the lower bound reaches half the distance for {kept:.1%} of the pairs, and the "
            f"protocol asks of this case {case.least_kept:.2%}"
        )


def _share_missed(case: Case, rows: Rows) -> float:
    misses = [not holds(ends, case.metric(r, u)) for r, u, ends in _each(rows) if r != u]
    return fmean(misses) if misses else 0.0


def misses_too_often(shares: Sequence[float]) -> bool:
    """Whether independent rounds show that more than MAY_MISS of the intervals miss on average.

    Misses within a round may depend on each other in any way. Each factor has mean at most 1 all
    the same, so by Markov's inequality the product gets so high with chance at most FALSE_ALARM.

    >>> misses_too_often([0.12] * 24), misses_too_often([0.13] * 24)
    (False, True)
    """
    return prod((1 + share / MAY_MISS) / 2 for share in shares) >= 1 / FALSE_ALARM


def share_kept(case: Case, rows: Rows) -> float:
    lower = _pair_bounds(case, rows)[0]
    pairs = combinations(range(case.size), 2)
    return fmean(2 * lower[u, v] >= case.metric(u, v) for u, v in pairs)


def _bounds(case: Case) -> Bounds:
    """The claim's counts, with (r, r) and both (r, s) and (s, r) as distances to measure."""
    if case.budget is not None:
        return only(_BUDGET, real=case.budget // 20, triplet=case.budget, quad=case.budget)
    if case.errs:
        return {}
    items = len(case.representatives) * case.size
    relative = items * most_comparisons(items)
    return only(_SURE, real=items, triplet=relative, quad=relative)


def _spare_questions(case: Case) -> int:
    return 1000 + (0 if _bounds(case) else _QUESTIONS_EACH * len(case.representatives) * case.size)


TASK = Task(
    RULER,
    _opening,
    _judge,
    ruler_cases,
    ("representatives", "lower", "upper"),
    lambda case: False,
    _bounds,
    tuple(ARITY),
    _spare_questions,
    _judge_rounds,
)
