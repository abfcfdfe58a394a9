"""What Theorems 17 and 19 and their corollaries say of a pair at which no learner errs."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from operator import le, lt
from typing import TypeAlias

from submetric.ilvento import subtract_alpha
from submetric_checks.engines.kit import AllSizes, Given, Mutant, Prove, Trials, Verdict, checks
from submetric_checks.ilvento.instances.constants import NEARLY
from submetric_checks.ilvento.instances.symbolic import any_three
from submetric_spec.claims import Claim
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.logic import Number

#: From the pair's distance, it gives gamma and the part of that distance which must be kept.
Cover: TypeAlias = Callable[[Given, Number], tuple[Number, Number]]

_NEAR_MISSES = (
    Mutant("needs only 99/100 of that distance", far_share=NEARLY),
    Mutant("promises an overestimate of alpha/100 less", alpha_less=Fraction(1, 100)),
)


def a_representative_in_the_pair(given: Given, distance: Number) -> tuple[Number, Number]:
    kept = given.unit("D / 2")
    given.assume(2 * kept == distance)
    return 0, kept


def a_representative_within_3_gamma(given: Given, distance: Number) -> tuple[Number, Number]:
    """Any number stands for the product c D, which keeps the proof linear."""
    return given.unit("gamma"), given.unit("c D")


def _holds_at_a_pair_without_error(
    gamma_and_c: Cover,
    subtracts: bool = False,
    far_share: Number = 1,
    alpha_less: Number = 0,
    is_strict: bool = False,
) -> Trials:
    """h_R equals the h_r of some representative, and is at least that of the one near the pair."""

    def theorem(given: Given) -> Verdict:
        metric, r, u, v = any_three(given)
        alpha, truth = given.unit("alpha"), metric(u, v)
        gamma, to_keep = gamma_and_c(given, truth)
        h_r = given.unit("h_r")
        within = lt if is_strict else le
        least = representative_distance(metric, r, u, v) - alpha
        given.assume(within(least, h_r) & within(h_r, truth + alpha))  # so if within alpha of D_r

        def result(merged: Number) -> Number:
            return subtract_alpha(lambda u, v: merged, alpha)(u, v) if subtracts else merged

        if given.choice("r gives", ["the largest h_r", "the cover"]) == "the largest h_r":
            allowed = (0 if subtracts else alpha) - alpha_less * alpha
            return Verdict(within(result(h_r), truth + allowed))
        merged, loss = given.unit("h_R"), 6 * gamma + (1 + subtracts) * alpha
        given.assume((merged >= h_r) & ((metric(r, u) <= 3 * gamma) | (metric(r, v) <= 3 * gamma)))
        given.assume(truth - to_keep >= far_share * loss)  # D >= loss / (1 - c)
        return Verdict(result(merged) >= to_keep)

    return [
        Prove(theorem, AllSizes("at one pair, only the largest h_r and the covering one matter"))
    ]


def register(
    claim: Claim, gamma_and_c: Cover, clause: str = "holds_at_a_pair_without_error", **options: bool
) -> None:
    checker = partial(_holds_at_a_pair_without_error, gamma_and_c, **options)
    checks(claim, *_NEAR_MISSES, clause=clause)(checker)
