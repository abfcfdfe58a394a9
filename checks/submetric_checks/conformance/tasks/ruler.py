"""The ruler: intervals that hold, surely or probably, from questions within a budget."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from math import prod
from random import Random
from statistics import fmean
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from submetric.ruler import Errors, NoisyRuler, PairBounds, Ruler
from submetric.ruler._history import History
from submetric_checks.conformance import readers
from submetric_checks.conformance.case import Case, Cases, Points
from submetric_checks.conformance.dialogue import ARITY, Dialogue
from submetric_checks.conformance.generators import line, numbered, pick, scattered, uniform
from submetric_checks.conformance.protocol import TICK, ClauseId, Failure, Message
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.readers import Reader, array_of, entry, list_of
from submetric_checks.conformance.task import LEGAL, Bounds, Input, Task, arbiter_bounds
from submetric_checks.engines.mutation import Edit
from submetric_spec.ruler import intervals
from submetric_spec.ruler.bounds import PAIR_BOUNDS
from submetric_spec.ruler.intervals import RULER, Interval, holds

_SURE = ClauseId(RULER, "sure_with_an_exact_arbiter")
_BUDGET = ClauseId(RULER, "sure_within_a_budget")
_REVERSALS = ClauseId(RULER, "probably_holds_under_reversals")
_NOISE = ClauseId(RULER, "probably_holds_under_noise")
_ESTIMATE = ClauseId(PAIR_BOUNDS, "the_estimate_exceeds_by_at_most_the_slack")

#: If the arbiter errs, a case is played ROUNDS times, and on average MAY_MISS of the intervals may
#: miss. An implementation that keeps to that fails the case with chance at most FALSE_ALARM.
ROUNDS, MAY_MISS, FALSE_ALARM = 24, 0.05, 1e-6

_SLACK = 0.05
#: Under errors the claim bounds no count, so this only stops a program that would never end.
_QUESTIONS_PER_INTERVAL = 200

Rows: TypeAlias = dict[int, dict[int, Interval]]
Matrix: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class RulerCase(Case):
    #: If there is a budget, it is sent instead of the representatives and alpha.
    budget: int | None = None
    #: Whether the result must hold a matrix of estimates.
    matrix: bool = False
    #: The share of pairs whose lower bound must reach half their distance.
    least_kept: float = 0.0

    def simpler(self) -> Iterator[Self]:
        if self.least_kept and not self.arbiter_errs:  # that share is fair for this metric only
            return iter([replace(self, least_kept=0.0)])
        return super().simpler()


def _cases(rng: Random) -> Cases[RulerCase]:
    def on(points: Points, alpha: float, *chosen: int) -> RulerCase:
        return RulerCase(points, chosen, alpha, matrix=True)

    def random_case(size: int) -> RulerCase:
        alpha = rng.choice([1 / 16, 1 / 8, 3 / 16, 1 / 4, 1 / 2])
        budget = rng.choice([None, None, rng.randint(0, 12 * size)])
        points, chosen = scattered(rng, size), pick(rng, size, 4)
        return RulerCase(points, chosen, alpha, budget=budget, matrix=rng.random() < 1 / 2)

    eighths = line(*(k / 8 for k in (7, 2, 5, 0, 3, 8, 1, 4)))
    yield "one", on(line(0), 1 / 4, 0)
    yield "two", on(line(0, 1), 1 / 2, 0)
    yield "twins", on(line(1 / 2, 1 / 2), 1 / 4, 1, 0)
    yield "ties", on(line(1 / 2, 0, 1, 1 / 4, 3 / 4, 1 / 2, 1), 1 / 8, 0, 2)
    yield "exactly-alpha", on(line(0, 1 / 4, 1 / 4, 1 / 8, 1 / 2, 3 / 8, 3 / 4, 1), 1 / 4, 0)
    yield "just-over-alpha", on(line(0, 1 / 4 + TICK, 1 / 4 + TICK, 1 / 8), 1 / 4, 0)
    yield "alpha-is-1", on(eighths, 1, 3)
    yield "shuffled", on(eighths, 1 / 4, 4, 0, 3)
    yield "just-below-a-mark", on(((0, 0), (1 / 2, 3 / 8 - TICK), (3 / 8, 0)), 1 / 4, 0, 2)
    yield "one-with-a-budget", RulerCase(budget=20, matrix=True)
    for budget in (0, 19, 20, 39, 40):
        yield f"budget-{budget}", RulerCase(eighths, budget=budget, matrix=True)
    yield from numbered(map(random_case, [*range(3, 11), *range(18, 34)]))
    yield "large", RulerCase(uniform(rng, 150, 2), (0, 75, 149), 1 / 8)
    yield "kept", RulerCase(uniform(rng, 64, 1), budget=1280, matrix=True, least_kept=1 / 4)
    yield from _erring_cases(rng)


def _erring_cases(rng: Random) -> Cases[RulerCase]:
    both = RulerCase(matrix=True, flip=1 / 16, deviation=1 / 64, seed=rng.getrandbits(32))
    yield "errors-one", replace(both, alpha=1 / 4)
    yield "errors-budget-0", replace(both, points=line(0, 1), budget=0)

    def repeated(size: int, dimensions: int) -> RulerCase:
        points = uniform(rng, size, dimensions)
        return RulerCase(points, (3, 0), rounds=ROUNDS, seed=rng.getrandbits(32))

    yield "flip", replace(repeated(18, 2), alpha=3 / 8, flip=1 / 4)
    yield "noise", replace(repeated(10, 2), alpha=3 / 8, deviation=1 / 16)
    budgeted = replace(repeated(10, 1), budget=120, matrix=True, least_kept=1 / 16)
    yield "flip-and-noise", replace(budgeted, flip=both.flip, deviation=both.deviation)


def _rows(case: RulerCase, result: Message) -> Rows:
    chosen = entry(result, "representatives", list_of(readers.individual(case.size)))
    table = array_of(readers.number, len(chosen), case.size)
    ends = zip(chosen, entry(result, "lower", table), entry(result, "upper", table), strict=True)
    rows: Rows = {r: dict(enumerate(zip(low, high, strict=True))) for r, low, high in ends}
    if case.budget is None and sorted(chosen) != sorted(case.representatives):
        raise Failure(f"representatives must be those given, not {chosen}")
    if len(rows) < len(chosen):
        raise Failure(f"representatives must list nobody twice, not {chosen}")
    return rows


def _intervals(rows: Rows) -> Iterator[tuple[int, int, Interval]]:
    return ((r, u, interval) for r, row in rows.items() for u, interval in row.items())


def _pair_bounds(case: RulerCase, rows: Rows) -> tuple[Matrix, Matrix]:
    """Computed afresh, so that an error in the reference's PairBounds cannot affect the judge."""
    lower, upper = np.zeros_like(case.array), np.ones_like(case.array)
    for row in rows.values():
        low, high = np.array(list(row.values())).T
        gaps = np.subtract.outer(low, high)
        lower = np.maximum(lower, np.maximum(gaps, gaps.T))
        upper = np.minimum(upper, np.add.outer(high, high))
    return lower, upper


def _guarantee(case: RulerCase) -> ClauseId:
    if case.arbiter_errs:
        return _NOISE if case.deviation else _REVERSALS
    return _SURE if case.budget is None else _BUDGET


def _judge(dialogue: Dialogue[RulerCase]) -> None:
    case = dialogue.case
    rows, clause = _rows(case, dialogue.result), _guarantee(case)
    for r, u, (low, high) in _intervals(rows):
        said = f"it puts D({r}, {u}) from {low} to {high}"
        if not holds((low, high), low):
            raise clause.broken(f"{said}, which is no interval within [0, 1]")
        if not (case.arbiter_errs or holds((low, high), case.metric(r, u))):
            raise clause.broken(f"{said}, but it is {case.metric(r, u)}")
        if case.budget is None and not intervals.are_narrow({r: {u: (low, high)}}, case.alpha):
            raise clause.broken(f"{said}, which is wider than alpha = {case.alpha}")
    if case.budget is not None:
        asked, real = len(dialogue.transcript), dialogue.counts["real"]
        if not intervals.is_within_budget(asked, real, case.budget):
            raise _BUDGET.broken(
                f"it asked {asked:,} questions, {real:,} of them real, where the budget allows "
                f"{case.budget:,} and {case.budget // 20:,}"
            )
    if case.matrix:
        _require_estimates(
            case, rows, np.array(dialogue.numbers("distances", case.size, case.size))
        )


def _require_estimates(case: RulerCase, rows: Rows, estimates: Matrix) -> None:
    """If the arbiter errs, the upper bound replaces the distance. Crossed bounds are skipped."""
    lower, upper = _pair_bounds(case, rows)
    top, name = (upper, "the upper bound") if case.arbiter_errs else (case.array, "the distance")
    slack = _SLACK if case.budget is not None else max(_SLACK, case.alpha)
    for u, v in np.argwhere(((estimates < lower) | (estimates > top + slack)) & (lower <= top)):
        raise _ESTIMATE.broken(
            f"distances[{u}][{v}] is {estimates[u, v]}, but it must be from the lower bound "
            f"{lower[u, v]} to {name} {top[u, v]} plus {slack}"
        )


def _judge_rounds(case: RulerCase, results: Sequence[Message]) -> None:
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


def _share_missed(case: RulerCase, rows: Rows) -> float:
    misses = [not holds(ends, case.metric(r, u)) for r, u, ends in _intervals(rows) if r != u]
    return fmean(misses) if misses else 0.0


def misses_too_often(shares: Sequence[float]) -> bool:
    """Whether independent rounds show that more than MAY_MISS of the intervals miss on average.

    Misses within a round may depend on each other in any way. Each factor has mean at most 1 all
    the same, so by Markov's inequality the product gets so high with chance at most FALSE_ALARM.

    >>> misses_too_often([0.12] * 24), misses_too_often([0.13] * 24)
    (False, True)
    """
    return prod((1 + share / MAY_MISS) / 2 for share in shares) >= 1 / FALSE_ALARM


def share_kept(case: RulerCase, rows: Rows) -> float:
    lower = _pair_bounds(case, rows)[0]
    pairs = combinations(range(case.size), 2)
    return fmean(2 * lower[u, v] >= case.metric(u, v) for u, v in pairs)


def _bounds(case: RulerCase) -> Bounds:
    """The claim's counts, with (r, r) and both (r, s) and (s, r) as distances to measure."""
    if case.budget is not None:
        return arbiter_bounds(
            _BUDGET, real=case.budget // 20, triplet=case.budget, quad=case.budget
        )
    if case.arbiter_errs:
        return {}
    items = len(case.representatives) * case.size
    relative = items * intervals.most_comparisons(items)
    return arbiter_bounds(_SURE, real=items, triplet=relative, quad=relative)


def _spare_questions(case: RulerCase) -> int:
    count = len(case.representatives) * case.size
    return 1000 + (0 if _bounds(case) else _QUESTIONS_PER_INTERVAL * count)


def _answer_readers(inputs: Message) -> dict[str, Reader[Any]]:
    def or_skip(read: Reader[Any]) -> Reader[Any]:
        return lambda value, name: None if value is None else read(value, name)

    real = readers.number if inputs.get("noise") or inputs.get("alpha_h") else readers.distance
    comparison = or_skip(readers.relaxed_comparison)
    return {"real": or_skip(real), "triplet": comparison, "quad": comparison}


def _new_ruler(
    size: int, flip: float = 0, noise: float = 0, alpha_h: float = 0, **goal: Any
) -> Ruler[int] | NoisyRuler[int]:
    errors = Errors(flip, noise)
    goal = {key: goal.get(key) for key in ("budget", "representatives", "alpha")}
    if not (errors.flip or errors.noise):
        return Ruler(range(size), **goal, alpha_h=alpha_h)
    if alpha_h:
        raise ValueError("alpha_h is for an arbiter who is never wrong; omit it, or flip and noise")
    return NoisyRuler(range(size), **goal, errors=errors)


def _measure(arbiter: Questions, size: int, matrix: bool = False, **inputs: Any) -> Message:
    ruler, everyone = _new_ruler(size, **inputs), range(size)
    while (question := ruler.next_question()) is not None:
        answer = question.put_to(arbiter)
        if inputs.get("noise") and question.kind == "real" and answer is not None:
            answer = min(1, max(0, answer))  # normal noise has no limit
        ruler.record(question, answer)
    bounds = ruler.bounds()
    if not bounds.representatives:  # nothing was asked, but the adapter always gives one row
        bounds = PairBounds(everyone, {0: {}})
    rows = [[bounds.interval(r, u) for u in everyone] for r in bounds.representatives]
    return {
        "representatives": bounds.representatives,
        "lower": [[low for low, _ in row] for row in rows],
        "upper": [[high for _, high in row] for row in rows],
        **({"distances": bounds.matrices().estimate} if matrix else {}),
        "contradictions": [asdict(found) for found in ruler.contradictions()],
    }


# All are optional, since the ruler itself says if too few are given. `conform` sends no alpha_h.
_OPTIONS = (
    Input("representatives", value=lambda c: c.representatives if c.budget is None else None),
    Input("alpha", value=lambda case: case.alpha if case.budget is None else None),
    Input("budget", lambda _: readers.integer_below(2**53, "a budget is an integer")),
    Input("flip", value=lambda case: case.flip or None),
    Input("noise", value=lambda case: case.deviation or None),
    Input("alpha_h", value=lambda case: None),
    Input("matrix", lambda _: readers.flag, lambda case: case.matrix or None),
)


_UNDETECTABLE = {
    LEGAL: [
        "ProvedIntervals.learn_order: bounds the nearer by the farther's lower end",
        "ProvedIntervals.learn_order: reports a tie",
        "ProvedIntervals.learn_range: forgets on a number",
        "ProvedIntervals.use_triangles: reports a flat triangle",
        "Ruler._question: cuts the marks at a third",
    ],
    "they concern a ruler's alpha_h or skips, which conform never sends": [
        "Ruler._learn: allows a number 99/100 of its noise",
        "Ruler._learn: allows a number 9/10 of its noise",
        "Ruler._learn: takes too close as within 99/100 of alpha_H",
        "Ruler._learn: takes too close as within alpha_H/2",
        "Ruler._learn: takes farther as farther by alpha_H",
        "Ruler._marks_inside: asks a skipped comparison again",
    ],
    "they concern a ruler's reasons, or its bounds before the last answer": [
        "ProvedIntervals.learn_order: forgets the mark's own answer",
        "Ruler._learn: keeps stale bounds",
        "Ruler._propagate: learns as it is read",
    ],
    "they concern answers that a ruler did not ask for, which conform never sends": [
        "History.reversals: reports any repeat",
        "Ruler._propagate: hears an early order as an order by alpha/4",
        "Ruler._keep_if_early: hears an early too close as farther",
        "Ruler._marks_inside: asks an early comparison again",
    ],
}

TASKS = (
    Task(
        RULER,
        ["size", *(replace(option, is_optional=True) for option in _OPTIONS)],
        ["representatives", "lower", "upper"],
        cases=_cases,
        judge=_judge,
        reference=_measure,
        bounds=_bounds,
        other_questions=list(ARITY),
        spare_questions=_spare_questions,
        judge_rounds=_judge_rounds,
        answer_readers=_answer_readers,
        mutants={
            "asks one past the budget": (History.is_spent, Edit(">=", ">")),
            "asks one real query too many": (History.has_real_queries_left, Edit("<", "<=")),
            "estimates by the middle": (PairBounds.matrices, Edit("float(self.slack)", "1")),
        },
        undetectable=_UNDETECTABLE,
    ),
)
