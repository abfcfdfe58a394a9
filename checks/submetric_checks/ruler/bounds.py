"""From intervals that hold to bounds on one pair, of any universe."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from submetric.ruler import PairBounds
from submetric.ruler.bounds import narrowed
from submetric_checks.engines.kit import (
    AllSizes,
    AtSize,
    Edit,
    Exhaust,
    Given,
    Induction,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
    without_forks,
)
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, any_three
from submetric_spec.ilvento.submetrics import overestimates_by_at_most
from submetric_spec.logic import Distance, Number, T, between, implies
from submetric_spec.ruler.bounds import PAIR_BOUNDS, keeps_what_a_representative_shows
from submetric_spec.ruler.intervals import Interval, are_narrow, holds

Step: TypeAlias = Callable[[Interval, Interval, Interval], Interval]
Bounds: TypeAlias = Callable[..., PairBounds[str]]

_EVERYONE = ("r", "u", "v")
_ANY_BOUNDS = AllSizes("the estimate is made from one pair's bounds, which range over all")
_NEARLY_TWICE = Mutant("within 1.99 alpha", times=Fraction(199, 100))


def any_interval(given: Given, name: str, around: Number | None = None) -> Interval:
    interval = given.unit(f"{name}, low"), given.unit(f"{name}, high")
    given.assume(interval[0] <= interval[1] if around is None else holds(interval, around))
    return interval


def _any_row(given: Given, metric: Distance[str]) -> dict[str, dict[str, Interval]]:
    return {"r": {w: any_interval(given, f"r to {w}", metric("r", w)) for w in "uv"}}


def read_bounds(bounds: PairBounds[T], u: T, v: T) -> Interval:
    """The lower and the upper bound, each as one term."""
    return without_forks(partial(bounds.lower, u, v)), without_forks(partial(bounds.upper, u, v))


@checks(
    PAIR_BOUNDS,
    Mutant("takes the gap between the lower ends", step=Edit("u_low - v_high", "u_low - v_low")),
    Mutant("raises the other gap", step=Edit("v_low - u_high", "v_low * 101 / 100 - u_high")),
    Mutant("shortens the detour", step=Edit("u_high + v_high", "u_high + v_high * 99 / 100")),
)
def one_more_representative_keeps_the_truth_inside(step: Step = narrowed) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric = any_pseudometric(given, _EVERYONE)
        before = any_interval(given, "u to v", metric("u", "v"))
        after = step(before, *_any_row(given, metric)["r"].values())
        return Verdict(holds(after, metric("u", "v")), bounds=after)

    return [Prove(theorem, Induction("the representatives"))]


@checks(
    PAIR_BOUNDS,
    _NEARLY_TWICE,
    Mutant("looks one way only", step=Edit(", v_low - u_high", "")),
    Mutant("forgets the earlier lower bound", step=Edit("max(lower, ", "max(0, ")),
    Mutant("forgets the earlier upper bound", step=Edit("min(upper, ", "min(1, ")),
    Mutant("takes no detour", step=Edit("min(upper, u_high + v_high)", "upper")),
)
def one_more_representative_loses_at_most_2_alpha(
    step: Step = narrowed, times: Number = 2
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, alpha = any_pseudometric(given, _EVERYONE), given.unit("alpha")
        before, row = any_interval(given, "u to v"), _any_row(given, metric)
        given.assume(are_narrow(row, alpha))
        after = step(before, *row["r"].values())
        keeps = keeps_what_a_representative_shows(after, metric, "r", "u", "v", times * alpha)
        return Verdict(keeps & (after[0] >= before[0]) & (after[1] <= before[1]), bounds=after)

    return [Prove(theorem, Induction("the representatives"))]


class _UnsureOfItself(PairBounds[str]):
    def interval(self, representative: str, u: str) -> Interval:
        return (0, 1) if u == representative else super().interval(representative, u)


@checks(
    PAIR_BOUNDS,
    Mutant(
        "skips the last representative",
        make=Edit("self.representatives:", "self.representatives[:-1]:", PairBounds._bounds),
    ),
    Mutant("does not know that u is u", make=Edit("0 if u == v else 1", "1", PairBounds._bounds)),
    Mutant("takes an absent interval as 0", make=Edit("(0, 1)", "(0, 0)", PairBounds.interval)),
    Mutant("does not know a representative's own interval", make=_UnsureOfItself),
)
def narrows_by_each_representative(make: Bounds = PairBounds) -> Trials:
    def theorem(given: Given) -> Verdict:
        u, v = given.choice("pair", [("u", "v"), ("u", "u"), ("r", "v"), ("u", "w")])
        rows = {r: {w: any_interval(given, f"{r} to {w}") for w in "uv"} for r in "sr"}

        def folded(end: int) -> Number:
            bounds: Interval = (0, int(u != v))
            for r, row in rows.items():
                whole = {**row, "r": (0, 1), "w": (0, 1), r: (0, 0)}
                bounds = narrowed(bounds, whole[u], whole[v])
            return bounds[end]

        lower, upper = read_bounds(make(list("rsuvw"), rows), u, v)
        least, most = (without_forks(partial(folded, end)) for end in (0, 1))
        return Verdict((lower == least) & (upper == most), lower=lower, upper=upper)

    def judge(case: tuple[int, int]) -> Verdict:
        count, position = case
        rows: dict[str, dict[str, Interval]] = {f"r{k}": {} for k in range(count)}
        rows[f"r{position}"] = {"u": (0, 0.125), "v": (0.375, 0.5)}
        bounds = make([*rows, "u", "v"], rows)
        found = bounds.lower("u", "v"), bounds.upper("u", "v")
        return Verdict(
            found == (0.25, 0.625), representatives=count, position=position, bounds=found
        )

    def positions(count: int) -> list[tuple[int, int]]:
        return [(count, position) for position in range(count)]

    domain = "{} representatives, of whom any one has intervals for the pair"
    return [Prove(theorem, AtSize("|R|", 2)), Exhaust(judge, positions, domain, (100, 500))]


@checks(
    PAIR_BOUNDS,
    Mutant(
        "lower is the estimate", make=Edit("_bounds(u, v)[0]", "estimate(u, v)", PairBounds.lower)
    ),
    Mutant("upper is 99/100 of itself", make=Edit("[1]", "[1] * 99 / 100", PairBounds.upper)),
    Mutant("upper is 101/100 of itself", make=Edit("[1]", "[1] * 101 / 100", PairBounds.upper)),
    Mutant("lower is 1/100 less", make=Edit("[0]", "[0] - self.slack", PairBounds.lower)),
    Mutant("lower is 0 in one order", make=Edit("[0]", "[0] if u < v else 0", PairBounds.lower)),
    Mutant("upper is 1 in one order", make=Edit("[1]", "[1] if u < v else 1", PairBounds.upper)),
)
def gives_a_0_submetric_and_an_upper_bound(make: Bounds = PairBounds) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, _, u, v = any_three(given)
        bounds = make(_EVERYONE, _any_row(given, metric), slack=Fraction(1, 100))
        (lower, upper), back = read_bounds(bounds, u, v), read_bounds(bounds, v, u)
        is_below = overestimates_by_at_most(lower, metric(u, v), 0)
        is_symmetric = (lower == back[0]) & (upper == back[1])
        is_above = between(metric(u, v), upper, 1)
        return Verdict(is_below & is_above & is_symmetric, lower=lower, upper=upper)

    return [Prove(theorem, AtSize("|R|", 1))]


@checks(
    PAIR_BOUNDS,
    _NEARLY_TWICE,
    Mutant("within 0.99 alpha from the representative", times_from_r=Fraction(99, 100)),
    Mutant("lower is 99/100 of itself", make=Edit("[0]", "[0] * 99 / 100", PairBounds.lower)),
    Mutant("upper is 1", make=Edit("self._bounds(u, v)[1]", "1", PairBounds.upper)),
)
def keeps_distances_up_to_2_alpha(
    make: Bounds = PairBounds, times: Number = 2, times_from_r: Number = 1
) -> Trials:
    def theorem(given: Given) -> Verdict:
        (metric, r, u, v), alpha = any_three(given), given.unit("alpha")
        given.assume(are_narrow(row := _any_row(given, metric), alpha))
        found = read_bounds(make(_EVERYONE, row), u, v)
        loss = (times_from_r if r in (u, v) else times) * alpha
        return Verdict(
            keeps_what_a_representative_shows(found, metric, r, u, v, loss), bounds=found
        )

    return [Prove(theorem, AtSize("|R|", 1))]


def _estimates(old: str, new: str) -> Edit:
    return Edit(old, new, PairBounds.estimate)


@checks(
    PAIR_BOUNDS,
    Mutant("adds 101/100 of the slack", make=_estimates("self.slack", "self.slack * 101 / 100")),
    Mutant("adds 99/100 of the slack", make=_estimates("self.slack", "self.slack * 99 / 100")),
    Mutant("takes the middle", make=_estimates("low + self.slack", "high")),
    Mutant(
        "always adds the slack",
        make=_estimates(
            "min(upper, max(lower, min(low + self.slack, (low + high) / 2)))",
            "min(1, low + self.slack)",
        ),
    ),
)
def the_estimate_exceeds_by_at_most_the_slack(make: Bounds = PairBounds) -> Trials:
    """At the pair (r, v) the bounds are that interval, so they range over all that hold."""

    def theorem(given: Given) -> Verdict:
        (metric, _, u, v), slack = any_three(given), given.unit("slack")
        bounds = make(_EVERYONE, _any_row(given, metric), slack=slack)
        (lower, upper), estimate = read_bounds(bounds, u, v), without_forks(partial(bounds, u, v))
        is_safe = overestimates_by_at_most(estimate, metric(u, v), slack)
        is_bold = (estimate >= lower + slack) | (2 * estimate >= lower + upper)
        return Verdict(between(lower, estimate, upper) & is_safe & is_bold, estimate=estimate)

    return [Prove(theorem, _ANY_BOUNDS)]


@checks(
    PAIR_BOUNDS,
    Mutant(
        "lower is the likely one",
        make=Edit("self._bounds", "self._likely._bounds", PairBounds.lower),
    ),
    Mutant(
        "upper is the likely one",
        make=Edit("self._bounds", "self._likely._bounds", PairBounds.upper),
    ),
    Mutant("may pass the upper bound", make=_estimates("min(upper, ", "min(1, ")),
    Mutant("may pass the lower bound", make=_estimates("max(lower, ", "max(0, ")),
    Mutant(
        "adds the slack to the likely upper end", make=_estimates("(low + self", "(high + self")
    ),
)
def likely_intervals_stay_within_the_bounds(make: Bounds = PairBounds) -> Trials:
    def theorem(given: Given) -> Verdict:
        distance, slack = given.unit("D(r, v)"), given.unit("slack")
        sure, likely = any_interval(given, "bounds", distance), any_interval(given, "likely")
        bounds = make(_EVERYONE, {"r": {"v": sure}}, slack=slack, likely={"r": {"v": likely}})
        lower, upper = read_bounds(bounds, "r", "v")
        estimate = without_forks(partial(bounds, "r", "v"))
        is_inside = (lower == sure[0]) & (upper == sure[1]) & between(lower, estimate, upper)
        is_safe = implies(holds(likely, distance), estimate <= distance + slack)
        return Verdict(is_inside & is_safe, estimate=estimate)

    return [Prove(theorem, _ANY_BOUNDS)]
