"""Definitions 7 and 8."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial

from submetric.ilvento import dense_weight, diffuse_weight
from submetric_checks.engines.kit import Edit, Given, Mutant, Stated, Trials, Verdict, checks
from submetric_checks.ilvento.instances.constants import TINY
from submetric_checks.ilvento.instances.populations import (
    THREE_DISTRIBUTIONS,
    any_population,
    on_a_line,
)
from submetric_checks.ilvento.instances.symbolic import explore
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.nets import IGNORES_WEIGHTS
from submetric_spec.ilvento import density as spec
from submetric_spec.logic import Distance, Number

# Out of order, and uneven: 1/2 weighs 1/10, 0 weighs 2/10, 1 weighs 3/10 and 1/4 weighs 4/10.
_LINE = on_a_line(["1/2", "0", "1", "1/4"], [1, 2, 3, 4])
_ON_THE_LINE = "on the line 1/2, 0, 1, 1/4 with weights 1, 2, 3, 4"
_ball = editing("accepts", spec.ball_weight)


def _at_the_corners(
    accepts: Callable[..., bool], nudges: Mapping[str, Number], corners: list[str]
) -> Trials:
    """Each corner is a set of parameters that is accepted, but not once any one is nudged."""
    true: dict[str, bool] = {}
    false: dict[str, bool] = {}
    for corner in corners:
        values = dict(zip(nudges, map(Fraction, corner.split(", ")), strict=True))
        judge = partial(accepts, _LINE.metric, _LINE.distribution, **values)
        true[f"({', '.join(nudges)}) = ({corner}) {_ON_THE_LINE}" if not true else corner] = judge()
        for name, nudge in nudges.items():
            moved = f"({corner}) with {name} {'+' if nudge > 0 else '-'} 10^-30"
            false[moved] = judge(**{name: values[name] + nudge})
    return [Stated(true, false)]


@checks(
    spec.DEF_7,
    _ball("needs less than gamma", "<= gamma", "< gamma"),
    _ball("allows more than gamma", "<= gamma", "<= gamma + 1e-9"),
    _ball("leaves out one's own weight", "v) <= gamma", "v) <= gamma and v != centre"),
    Mutant("needs more than b", accepts=Edit(">= b", "> b")),
    Mutant("allows less than b", accepts=Edit(">= b", ">= b - 1e-9")),
    Mutant("needs more than a", accepts=Edit("a <= weight", "a < weight")),
    Mutant("allows less than a", accepts=Edit("a <= weight", "a - 1e-9 <= weight")),
)
def accepts_up_to_gamma_a_and_b(accepts: Callable[..., bool] = spec.is_dense) -> Trials:
    corners = ["1/4, 7/10, 1/2", "1/4, 2/5, 7/10", "1/2, 1/10, 1", "1/2, 7/10, 7/10"]
    return _at_the_corners(accepts, {"gamma": -TINY, "a": TINY, "b": TINY}, corners)


@checks(
    spec.DEF_7,
    Mutant("leaves out neighbours at exactly gamma", measure=Edit("<= gamma", "< gamma")),
    Mutant("needs more than b", measure=Edit(">= enough", "> enough")),
    Mutant("allows a little less than b", measure=Edit(">= enough", ">= enough * 99 / 100")),
    IGNORES_WEIGHTS,
)
def measures_the_largest_a(measure: Callable[..., Number] = dense_weight) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        case = any_population(given, size)
        gamma, a, b = given.unit("gamma"), given.real("a"), given.unit("b")
        given.assume(b > 0)
        largest = measure(case.metric, case.individuals, gamma, b, weights=case.weights)
        accepted = spec.is_dense(case.metric, case.distribution, gamma, a, b)
        return Verdict(accepted == (a <= largest), largest=largest)

    return explore(judge, f"every pseudometric, gamma, a and b, {THREE_DISTRIBUTIONS}", (3, 4))


def _is_diffuse_in_words(
    metric: Distance[str], distribution: Mapping[str, Number], p: Number, zeta: Number
) -> bool:
    return p == spec.weight_of_pairs(distribution, lambda u, v: metric(u, v) > zeta)


@checks(
    spec.DEF_8,
    Mutant("follows the words", accepts=_is_diffuse_in_words),
    Mutant("needs more than zeta", accepts=Edit(">= zeta", "> zeta")),
    Mutant("allows less than zeta", accepts=Edit(">= zeta", ">= zeta - 1e-9")),
    Mutant("needs more than p", accepts=Edit("p <= weight", "p < weight")),
    Mutant("allows less than p", accepts=Edit("p <= weight", "p - 1e-9 <= weight")),
    Mutant("leaves out the diagonal", accepts=Edit(">= zeta", ">= zeta and u != v")),
)
def accepts_up_to_p_and_zeta(accepts: Callable[..., bool] = spec.is_diffuse) -> Trials:
    corners = ["3/25, 1", "9/25, 3/4", "23/50, 1/2", "7/10, 1/4", "1, 0"]
    return _at_the_corners(accepts, {"p": TINY, "zeta": TINY}, corners)


@checks(
    spec.DEF_8,
    Mutant("leaves out pairs at exactly zeta", measure=Edit("v) >= zeta", "v) > zeta")),
    Mutant("counts pairs a little nearer", measure=Edit("v) >= zeta", "v) >= zeta * 99 / 100")),
    IGNORES_WEIGHTS,
)
def measures_the_largest_p(measure: Callable[..., Number] = diffuse_weight) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        case, p, zeta = any_population(given, size), given.real("p"), given.real("zeta")
        given.assume(zeta >= 0)
        largest = measure(case.metric, case.individuals, zeta, weights=case.weights)
        accepted = spec.is_diffuse(case.metric, case.distribution, p, zeta)
        return Verdict(accepted == (p <= largest), largest=largest)

    return explore(judge, f"every pseudometric, p and zeta, {THREE_DISTRIBUTIONS}", (3, 5))
