"""Definitions 4 and 5, and Proposition 9."""

from collections.abc import Callable, Collection
from fractions import Fraction
from itertools import product

from submetric import Pseudometric
from submetric.ilvento import largest_overestimate, nontriviality, subtract_alpha
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
    Given,
    Mutant,
    Prove,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import views
from submetric_checks.ilvento.instances.constants import HALF, QUARTER, TINY
from submetric_checks.ilvento.instances.populations import Population
from submetric_checks.ilvento.instances.symbolic import PAIR, any_table, explore, letters
from submetric_spec.ilvento import submetrics as spec
from submetric_spec.logic import Distance, Number, is_maximum

_TABLES = "all tables D' and D with values in [0, 1]"


def _any_tables(given: Given, size: int) -> tuple[Distance[str], Distance[str], list[str]]:
    everyone = letters(size)
    return any_table(given, "D'", everyone), any_table(given, "D", everyone), everyone


def _is_submetric_as_printed(
    submetric: Distance[str], metric: Distance[str], individuals: Collection[str], alpha: Number
) -> bool:
    return all(submetric(u, v) < metric(u, v) + alpha for u, v in product(individuals, repeat=2))


@checks(spec.DEF_4, Repair("<= in place of <", accepts=spec.is_submetric))
def strict_form_admits_a_0_submetric(
    accepts: Callable[..., bool] = _is_submetric_as_printed,
) -> Trials:
    metric = Pseudometric.on_line({"u": 0})
    holds = accepts(metric, metric, ["u"], 0)
    return [Witness([Verdict(holds, individuals=["u"], distance=metric("u", "u"), alpha=0)])]


@checks(
    spec.DEF_4,
    Mutant("is strict", accepts=Edit("estimate <=", "estimate <", spec.overestimates_by_at_most)),
    Mutant("skips the diagonal", accepts=Edit("repeat=2)", "repeat=2) if u != v")),
)
def accepts_an_overestimate_up_to_alpha(accepts: Callable[..., bool] = spec.is_submetric) -> Trials:
    metric = Pseudometric.on_line({"u": 0, "v": HALF, "w": 1})

    def accepted(pair: str, value: Number) -> bool:
        def submetric(u: str, v: str) -> Number:
            return value if u + v == pair else metric(u, v)

        return accepts(submetric, metric, metric.individuals, QUARTER)

    return [
        Stated(
            true={
                "0": accepted("uw", 0),
                "D + alpha": accepted("uv", HALF + QUARTER),
                "alpha on the diagonal": accepted("vv", QUARTER),
            },
            false={
                "10^-30 more at (u, v) alone": accepted("uv", HALF + QUARTER + TINY),
                "at (v, u) alone": accepted("vu", HALF + QUARTER + TINY),
                "on the diagonal": accepted("vv", QUARTER + TINY),
                "just above 1": accepted("uw", 1 + TINY),
                "just below 0": accepted("uw", -TINY),
            },
        )
    ]


@checks(
    spec.DEF_4,
    Mutant("may be negative", measure=Edit("max(0, max(", "max(-1, max(")),
    Mutant("reads each pair one way round", measure=Edit("in pairs", "in pairs if u <= v")),
)
def measures_the_least_alpha(measure: Callable[..., Number] = largest_overestimate) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        tables, alpha = _any_tables(given, size), given.unit("level")
        least, accepted = measure(*tables), spec.is_submetric(*tables, alpha)
        return Verdict((least >= 0) & (accepted == (alpha >= least)), measured=least)

    return explore(theorem, _TABLES, (2, 3))


def _keeps_as_printed(estimate: Number, truth: Number, fraction: Number) -> bool:
    return estimate / truth >= fraction


@checks(spec.DEF_5, Repair("multiplied out", event=spec.keeps))
def printed_ratio_is_defined(event: Callable[..., bool] = _keeps_as_printed) -> Trials:
    distance = Pseudometric.on_line({"u": Fraction(0)})("u", "u")
    try:
        event(distance, distance, 1)
    except ZeroDivisionError:
        return [Witness([Verdict(False, drawn=("u", "u"), ratio=f"{distance}/{distance}")])]
    return [Witness([Verdict(True)])]


@checks(
    spec.DEF_5,
    Mutant("needs more than c", accepts=Edit(">=", ">", spec.keeps)),
    Mutant("needs more than beta", accepts=Edit("beta <= sum", "beta < sum")),
)
def accepts_exactly_beta_and_c(accepts: Callable[..., bool] = spec.is_nontrivial) -> Trials:
    metric = Pseudometric.on_line({"u": 0, "v": 1})
    uneven = {"u": QUARTER, "v": 1 - QUARTER}
    diagonal = QUARTER**2 + (1 - QUARTER) ** 2

    def accepted(beta: Number, fraction: Number) -> bool:
        return accepts(lambda u, v: HALF * metric(u, v), metric, uneven, beta, fraction)

    return [
        Stated(
            true={
                "D/2 is (1, 1/2)-nontrivial": accepted(1, HALF),
                "at c = 1, beta is the weight of the diagonal": accepted(diagonal, 1),
            },
            false={
                "c larger by 10^-30": accepted(1, HALF + TINY),
                "beta larger by 10^-30": accepted(diagonal + TINY, 1),
            },
        )
    ]


@checks(
    spec.DEF_5,
    Mutant("drops a pair that keeps exactly c", measure=Edit(">= fraction", "> fraction")),
    Mutant("weighs the first draw twice", measure=Edit("* weight[v]", "* weight[u]")),
)
def measures_the_largest_beta(measure: Callable[..., Number] = nontriviality) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        (submetric, metric, everyone), beta = _any_tables(given, size), given.unit("level")
        fraction = given.choice("c", [Fraction(n, 3) for n in (1, 0, 3)])
        holds, measured = True, []
        for weights in (None, {u: index + 1 for index, u in enumerate(everyone)}):
            distribution = Population(metric, weights or dict.fromkeys(everyone, 1)).distribution
            largest = measure(submetric, metric, everyone, fraction, weights=weights)
            accepted = spec.is_nontrivial(submetric, metric, distribution, beta, fraction)
            holds &= accepted == (beta <= largest)
            measured.append(largest)
        return Verdict(holds, measured=measured)

    return explore(theorem, _TABLES, (2, 3))


@checks(
    spec.PROP_9,
    Mutant("subtracts 99/100 of alpha", subtract=Edit("- alpha", "- alpha * 99 / 100")),
    Mutant("may fall below 0", subtract=Edit("max(0,", "max(-1,")),
)
def never_overestimates(subtract: Callable[..., Distance[str]] = subtract_alpha) -> Trials:
    def theorem(given: Given) -> Verdict:
        submetric, metric = any_table(given, "D'"), any_table(given, "D")
        alpha, v = given.unit("alpha"), given.choice("v is", ["v", "u"])
        given.assume(spec.is_submetric(submetric, metric, PAIR, alpha))
        value = subtract(submetric, alpha)("u", v)
        return Verdict(spec.overestimates_by_at_most(value, metric("u", v), 0), value=value)

    return [Prove(theorem, ONE_PAIR), views.is_less_by_alpha(subtract)]


@checks(
    spec.PROP_9,
    Mutant("subtracts 101/100 of alpha", subtract=Edit("- alpha", "- alpha * 101 / 100")),
    Mutant("subtracts 99/100 of alpha", subtract=Edit("- alpha", "- alpha * 99 / 100")),
)
def subtracts_no_more_than_alpha(subtract: Callable[..., Distance[str]] = subtract_alpha) -> Trials:
    def theorem(given: Given) -> Verdict:
        submetric, alpha = any_table(given, "D'"), given.unit("alpha")
        v = given.choice("v is", ["v", "u"])
        value = subtract(submetric, alpha)("u", v)
        return Verdict(is_maximum(value, [0, submetric("u", v) - alpha]), value=value)

    return [Prove(theorem, ONE_PAIR), views.is_less_by_alpha(subtract)]
