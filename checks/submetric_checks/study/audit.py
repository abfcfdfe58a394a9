"""The verdict on one pair, at any bounds; and the same verdict on all pairs at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import TypeAlias

import numpy as np

from submetric.ruler import PairBounds
from submetric.scores import checked
from submetric.study.audit import (
    Audit,
    PairVerdict,
    Violation,
    audit_scores,
    pair_verdict,
)
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
    Examples,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
)
from submetric_spec.logic import Number, between, implies, negation
from submetric_spec.study.audit import AUDIT, is_fair_pair

Judge: TypeAlias = Callable[..., PairVerdict]
Auditor: TypeAlias = Callable[..., Audit[int]]
CLEARED, UNDETERMINED, VIOLATION = PairVerdict

CLEARS_MORE = Edit("lipschitz * lower", "lipschitz * lower * Fraction(101, 100)")
CONVICTS_MORE = Edit("lipschitz * upper", "lipschitz * upper * Fraction(99, 100)")
CLEARS_FEWER = Edit("lipschitz * lower", "lipschitz * lower * Fraction(99, 100)")
CONVICTS_FEWER = Edit("lipschitz * upper", "lipschitz * upper * Fraction(101, 100)")


@dataclass(frozen=True)
class _Pair:
    gap: Number
    lower: Number
    upper: Number
    lipschitz: Number
    tolerance: Number

    def is_fair_at(self, distance: Number) -> bool:
        return is_fair_pair(self.gap, distance, self.lipschitz, self.tolerance)

    def judged_by(self, judge: Judge) -> PairVerdict:
        return judge(self.gap, self.lower, self.upper, self.lipschitz, self.tolerance)


def _any_pair(given: Given) -> _Pair:
    gap, lower, upper = given.unit("gap"), given.real("lower"), given.real("upper")
    lipschitz, tolerance = given.real("L"), given.real("t")
    given.assume((lipschitz > 0) & (tolerance >= 0))
    return _Pair(gap, lower, upper, lipschitz, tolerance)


def _is_fair_within_its_bounds(given: Given, pair: _Pair) -> bool:
    distance = given.unit("D(u, v)")
    given.assume(between(pair.lower, distance, pair.upper))
    return pair.is_fair_at(distance)


@checks(
    AUDIT,
    Mutant("clears up to 101/100 of the lower bound", judge=CLEARS_MORE),
    Mutant("clears with twice the tolerance", judge=Edit("lower + ", "lower + 2 * ")),
    Mutant("clears without the constant", judge=Edit("lipschitz * lower", "lower")),
)
def a_cleared_pair_is_fair(judge: Judge = pair_verdict) -> Trials:
    def theorem(given: Given) -> Verdict:
        pair = _any_pair(given)
        is_fair, found = _is_fair_within_its_bounds(given, pair), pair.judged_by(judge)
        return Verdict(implies(found == CLEARED, is_fair), verdict=found.name)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    AUDIT,
    Mutant("convicts from 99/100 of the upper bound", judge=CONVICTS_MORE),
    Mutant("convicts with no tolerance", judge=Edit("upper + tolerance", "upper")),
    Mutant(
        "convicts a gap at the bound", judge=Edit("<= lipschitz * upper", "< lipschitz * upper")
    ),
)
def a_violation_is_real(judge: Judge = pair_verdict) -> Trials:
    def theorem(given: Given) -> Verdict:
        pair = _any_pair(given)
        is_fair, found = _is_fair_within_its_bounds(given, pair), pair.judged_by(judge)
        return Verdict(implies(found == VIOLATION, negation(is_fair)), verdict=found.name)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    AUDIT,
    Mutant("decides nothing", judge=lambda *_: UNDETERMINED),
    Mutant("clears only up to 99/100 of the lower bound", judge=CLEARS_FEWER),
    Mutant("convicts only from 101/100 of the upper bound", judge=CONVICTS_FEWER),
    Mutant("leaves a gap at the bound", judge=Edit("<= lipschitz * lower", "< lipschitz * lower")),
)
def decides_whenever_it_can(judge: Judge = pair_verdict) -> Trials:
    def theorem(given: Given) -> Verdict:
        pair = _any_pair(given)
        given.assume(between(0, pair.lower, pair.upper) & (pair.upper <= 1))
        allow_both = pair.is_fair_at(pair.upper) & negation(pair.is_fair_at(pair.lower))
        found = pair.judged_by(judge)
        return Verdict(implies(found == UNDETERMINED, allow_both), verdict=found.name)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    AUDIT,
    Mutant("trusts the lower bound", judge=Edit("within_lower and within_upper", "within_lower")),
    Mutant("trusts the upper bound", judge=Edit("within_lower or within_upper", "within_upper")),
    Mutant("never clears", judge=Edit("and within_upper", "and within_upper and lower <= upper")),
    Mutant("never convicts", judge=Edit("or within_upper", "or within_upper or lower > upper")),
)
def contradictory_bounds_must_agree(judge: Judge = pair_verdict) -> Trials:
    def theorem(given: Given) -> Verdict:
        pair = _any_pair(given)
        given.assume(pair.lower > pair.upper)
        at_lower, at_upper = pair.is_fair_at(pair.lower), pair.is_fair_at(pair.upper)
        found = pair.judged_by(judge)
        wanted = {
            CLEARED: at_lower & at_upper,
            UNDETERMINED: at_lower ^ at_upper,
            VIOLATION: negation(at_lower | at_upper),
        }
        return Verdict(wanted[found], verdict=found.name)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    AUDIT,
    Mutant("has no tolerance", judge=Edit("= TOLERANCE", "= 0")),
    Mutant("has thrice the tolerance", judge=Edit("= TOLERANCE", "= 3 * TOLERANCE")),
    Mutant("audits with no tolerance", audit=Edit("= TOLERANCE", "= 0")),
    Mutant("audits with thrice the tolerance", audit=Edit("= TOLERANCE", "= 3 * TOLERANCE")),
    Mutant("keeps scores in 32 bits", audit=Edit("np.float64", "np.float32", checked)),
)
def rounding_convicts_no_fair_pair(
    judge: Judge = pair_verdict, audit: Auditor = audit_scores
) -> Trials:
    def tight(case: tuple[Fraction, Fraction, Fraction, int]) -> Verdict:
        """The second score is that of a representative between the other two."""
        low, middle, high, lipschitz = case
        bound = float((middle - low) / lipschitz) + float((high - middle) / lipschitz)
        gaps = [float(high + more) - float(low) for more in (0, Fraction(2, 10**9))]
        found = [judge(gap, bound, bound, lipschitz).name for gap in gaps]
        return Verdict(found == ["CLEARED", "VIOLATION"], gaps=gaps, bound=bound, verdicts=found)

    def cases(steps: int) -> Iterator[tuple[Fraction, Fraction, Fraction, int]]:
        scores = combinations([Fraction(step, steps) for step in range(steps)], 3)
        return ((*three, lipschitz) for three, lipschitz in product(scores, (1, 3, 1000)))

    domain = "any three scores that are multiples of 1/{}, with L = 1, 3 or 1,000"

    def all_tight(case: tuple[int, int, int, Fraction]) -> Verdict:
        """On a line, the first makes each lower bound tight, and `middle` each upper across it."""
        steps, middle, lipschitz, more = case
        everyone, unit = range(steps), Fraction(1, steps * lipschitz)
        rows = {r: {u: (float(abs(u - r) * unit),) * 2 for u in everyone} for r in (0, middle)}
        scores = {u: float(Fraction(u, steps) + more * (u > middle)) for u in everyone}
        done = audit(PairBounds(everyone, rows), scores, lipschitz=lipschitz)
        found = list(done.violations())
        across = [(u, v) for u, v in combinations(everyone, 2) if more and u <= middle < v]
        is_right = found == across and not done.undetermined
        return Verdict(is_right, case=case, violations=found, undetermined=done.undetermined)

    def lines(steps: int) -> Iterator[tuple[int, int, int, Fraction]]:
        return product([steps], range(steps), (1, 3, 1000), (Fraction(0), Fraction(2, 10**9)))

    at_once = "audit_scores on all the multiples of 1/{}, split at any one, with the same L"
    return [Exhaust(tight, cases, domain, (20, 100)), Exhaust(all_tight, lines, at_once, (20, 100))]


@checks(
    AUDIT,
    Mutant(
        "counts a person with themselves", audit=Edit("np.arange(size) > ", "np.arange(size) >= ")
    ),
    Mutant("skips a row between blocks", audit=Edit("size, height)", "size, height + 1)")),
    Mutant("names rows within their block", audit=Edit("start + i[k]", "i[k]")),
    Mutant(
        "convicts a gap at the bound", audit=Edit("> lipschitz * upper", ">= lipschitz * upper")
    ),
    Mutant("leaves a gap at the bound", audit=Edit("> lipschitz * lower", ">= lipschitz * lower")),
    Mutant("clears with no tolerance", audit=Edit("lower + tolerance", "lower")),
    Mutant("convicts without the constant", audit=Edit("> lipschitz * upper", "> upper")),
    Mutant(
        "takes all the undetermined for contradictory", audit=Edit("& ~past_lower", "^ past_lower")
    ),
    Mutant("reports the excess for the gap", audit=Edit("gap.item", "excess.item")),
    Mutant("lists a contradictory pair", audit=Edit("past_lower & past_upper,", "past_upper,")),
    Mutant("ranks by the gap alone", audit=Edit("_largest(excess,", "_largest(gap,")),
    Mutant("sorts the people", audit=Edit("list(bounds.", "sorted(bounds.")),
    Mutant(
        "takes the scores in their own order",
        audit=Edit("scores[person] for person in everyone", "*scores.values()", checked),
    ),
    Mutant("reports L times the upper bound", audit=Edit(" upper.item", " lipschitz * upper.item")),
)
def all_pairs_get_the_plain_verdict(audit: Auditor = audit_scores) -> Trials:
    def compare(case: tuple[int, int, float, float]) -> Verdict:
        size, rows, lipschitz, tolerance = case
        bounds, scores = _on_a_grid(size, np.random.default_rng([size, rows]))
        plain: dict[PairVerdict, list[tuple[int, int]]] = {verdict: [] for verdict in PairVerdict}
        told, contradictory = {}, 0
        for u, v in combinations(bounds.individuals, 2):
            gap, lower, upper = abs(scores[u] - scores[v]), bounds.lower(u, v), bounds.upper(u, v)
            verdict = pair_verdict(gap, lower, upper, lipschitz, tolerance)
            plain[verdict].append((u, v))
            told[u, v] = Violation(u, v, gap, float(upper), gap - lipschitz * upper)
            contradictory += verdict == UNDETERMINED and lower > upper
        worst = sorted((told[pair] for pair in plain[VIOLATION]), key=lambda one: -one.excess)[:2]
        wanted = [*map(len, plain.values()), contradictory, plain[VIOLATION], worst]
        rule = {"lipschitz": lipschitz, "tolerance": tolerance}
        done = audit(bounds, scores, **rule, worst=2, pairs_at_once=max(1, rows * size))
        counts = [done.cleared, done.undetermined, done.violated, done.contradictory]
        found = [*counts, list(done.violations()), list(done.worst)]
        return Verdict(found == wanted, people=size, rows=rows, found=found, should_be=wanted)

    def cases(most: int) -> Iterator[tuple[int, int, float, float]]:
        shapes = ((size, rows) for size in range(1, most + 1) for rows in range(size + 1))
        rules = ((1, 0), (0.5, 1 / 16), (2, 1e-9))
        return ((*shape, *rule) for shape, rule in product(shapes, rules))

    domain = (
        "each number of people up to {} in blocks of each height and of one pair, on one shuffled "
        "table of intervals and scores for each, with ties and contradictions"
    )
    return [Examples(compare, cases, domain, (10, 30))]


def _on_a_grid(size: int, rng: np.random.Generator) -> tuple[PairBounds[int], dict[int, float]]:
    """Intervals that no metric need fit, and scores, in sixteenths so that many are tied.

    Everyone is a representative, but only two have intervals: more would contradict each other on
    nearly every pair. The people, the representatives and the scores each have their own order.
    """
    lows, widths = rng.integers(0, [[[8]], [[3]]], (2, 2, size)) / 16
    intervals = {
        r: {u: (lows[r, u], lows[r, u] + widths[r, u]) for u in range(size)} | {r: (0, 0)}
        for r in range(min(2, size))
    }
    scores = dict(enumerate(rng.integers(17, size=size) / 16))
    everyone, representatives = (rng.permutation(size).tolist() for _ in range(2))
    return PairBounds(everyone, {r: intervals.get(r, {}) for r in representatives}), scores
