"""The model: metrics within groups, and properties M1 and M2 across them."""

from itertools import product

from submetric.tsepenekas import satisfies_m1, satisfies_m2
from submetric_checks.engines.kit import (
    AllSizes,
    Edit,
    Given,
    Mutant,
    Prove,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.tsepenekas.inputs import TINY, Predicate, any_metric, any_values, gap
from submetric_spec.logic import Number, all_of
from submetric_spec.tsepenekas.groups import DEF_MODEL, is_group_metric, is_similarity

_ONE_WAY = Edit("permutations(", "combinations(")
_ONE_WAY_MUTANTS = (
    Mutant("M1 looks one way only", m1=_ONE_WAY),
    Mutant("M2 looks one way only", m2=_ONE_WAY),
    Mutant("M1 is strict", m1=Edit("<= first_metric", "< first_metric")),
    Mutant("M2 is strict", m2=Edit("<= sigma(x, z)", "< sigma(x, z)")),
)


@checks(
    DEF_MODEL,
    Mutant("forbids distance 0", accepts=Edit(">= 0", "> 0")),
    Mutant("forbids a distance above 1", accepts=Edit(">= 0)", ">= 0) & (metric(u, v) <= 1)")),
    Mutant("forbids a flat triangle", accepts=Edit("metric(u, w),", "metric(u, w) * 101 / 100,")),
    Mutant("allows a negative distance", accepts=Edit(" & (metric(u, v) >= 0)", "")),
    Mutant("allows asymmetry", accepts=Edit("== metric(v, u)", "<= metric(v, u)")),
    Mutant("allows a positive diagonal", accepts=Edit("== 0", ">= 0")),
    Mutant("skips the triangles", accepts=Edit("elements, 3", "elements, 4")),
)
def a_group_metric_has_any_scale(accepts: Predicate = is_group_metric) -> Trials:
    def table(*rows: list[Number]) -> bool:
        return accepts(lambda u, v: rows[u][v], range(len(rows)))

    true = {
        "two elements at distance 0": table([0, 0], [0, 0]),
        "sides of 2, 5 and 3": table([0, 2, 5], [2, 0, 3], [5, 3, 0]),
    }
    false = {
        "sides of 2, 3 and just over 5": table([0, 2, 3], [2, 0, 5 + TINY], [3, 5 + TINY, 0]),
        "a longer way back": table([0, 2], [2 + TINY, 0]),
        "a distance just below 0": table([0, -TINY], [-TINY, 0]),
        "an element apart from itself": table([0, 1], [1, TINY]),
    }
    return [Stated(true, false)]


@checks(DEF_MODEL, *_ONE_WAY_MUTANTS)
def each_property_binds_its_own_group(
    m1: Predicate = satisfies_m1, m2: Predicate = satisfies_m2
) -> Trials:
    first, second = [2, 0], ["a", "abc"]

    def holds(slope: Number, other_slope: Number) -> tuple[bool, bool]:
        def sigma(x: int, y: str) -> Number:
            return 50 + slope * x + other_slope * len(y)

        return (
            m1(sigma, gap, first, second),
            m2(sigma, lambda z, y: 3 * gap(len(z), len(y)), first, second),
        )

    true, false = {}, {}
    for way, sign in (("rises", 1), ("falls", -1)):
        true[f"both, where sigma {way} by the distance moved"] = all(holds(sign, 3 * sign))
        steep_first, steep_second = holds(sign * (1 + TINY), 3), holds(1, sign * (3 + TINY))
        where = f"where it {way} faster in the"
        false[f"M1, {where} first group"], true[f"M2, {where} first group"] = steep_first
        true[f"M1, {where} second group"], false[f"M2, {where} second group"] = steep_second
    return [Stated(true, false)]


@checks(DEF_MODEL, *_ONE_WAY_MUTANTS)
def together_they_bound_any_move(
    m1: Predicate = satisfies_m1, m2: Predicate = satisfies_m2
) -> Trials:
    def theorem(given: Given) -> Verdict:
        d, other_d = any_metric(given, "xa"), any_metric(given, "yb", "d'")
        sigma = any_values(given, "xa", "yb")
        both = m1(sigma, d, "xa", "yb") & m2(sigma, other_d, "xa", "yb")
        bounded = all_of(
            gap(sigma(x, y), sigma(a, b)) <= d(x, a) + other_d(y, b)
            for x, a, y, b in product("xa", "xa", "yb", "yb")
        )
        return Verdict(both == bounded, M1_and_M2=both, bounded=bounded)

    return [
        Prove(theorem, AllSizes("the statement speaks of two members of each of any two groups"))
    ]


@checks(
    DEF_MODEL,
    Mutant("sigma must be above 0", accepts=Edit(">= 0", "> 0")),
    Mutant("sigma may be negative", accepts=Edit(">= 0", ">= -1")),
    Mutant(
        "sigma also bounds the first metric",
        accepts=Edit(
            "sigma(x, y) <= first_metric(x, z) + sigma(z, y)",
            "first_metric(x, z) <= sigma(x, y) + sigma(z, y)",
            satisfies_m1,
        ),
    ),
)
def need_not_make_a_metric_space(accepts: Predicate = is_similarity) -> Trials:
    def constant(value: Number, first: list[int], second: list[int]) -> bool:
        return accepts(lambda x, y: value, gap, gap, first, second)

    true = {
        "sigma(0, 1) = 0": constant(0, [0], [1]),
        "two elements 9 apart, each 1 from a third": constant(1, [0, 9], [5]),
        "three groups of one, at 1, 1 and 9": all(constant(side, [0], [0]) for side in (1, 1, 9)),
    }
    return [Stated(true, {"a sigma just below 0": constant(-TINY, [0], [1])})]
