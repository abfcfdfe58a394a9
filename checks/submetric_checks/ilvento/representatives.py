"""Definition 12, Lemma 1, and section 3's remark on what D_r keeps."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import permutations, product

from submetric import Pseudometric
from submetric.ilvento import representative_submetric
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Derive,
    Edit,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.chance.kept_pairs import are_a_share_of_one_in_n
from submetric_checks.ilvento.contracts import views
from submetric_checks.ilvento.instances.constants import NEARLY
from submetric_checks.ilvento.instances.symbolic import any_table, any_three
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.views import (
    ADDS_DISTANCES,
    ONE_SIDED,
    SIGNED,
    STRETCHED,
    View,
)
from submetric_spec.ilvento import representatives as spec
from submetric_spec.ilvento.submetrics import contracts_by_at_most, overestimates_by_at_most
from submetric_spec.logic import Distance, Number
from submetric_spec.metrics import is_pseudometric, is_triangle

_SHRUNK = Mutant("keeps 63/64 of the difference", view=Edit("absolute(", "63 / 64 * absolute("))


@checks(spec.DEF_12, SIGNED, Mutant("the spec adds", formula=Edit("u) - metric", "u) + metric")))
def matches_stated_values(
    view: View = representative_submetric,
    formula: Callable[..., Number] = spec.representative_distance,
) -> Trials:
    metric = Pseudometric.on_line({"left": 0, "r": Fraction(1, 2), "u": Fraction(3, 4), "v": 1})

    def values(u: str, v: str) -> set[Number]:
        return {formula(metric, "r", u, v), view(RecordingArbiter(metric), "r")(u, v)}

    stated = {
        "u between r and v keeps D(u, v)": values("u", "v") == values("v", "u") == {Fraction(1, 4)},
        "two ends with r midway get 0": values("left", "v") == {0},
    }
    return [Stated(stated)]


@checks(spec.DEF_12, SIGNED, _SHRUNK)
def computes_the_difference_of_distances(view: View = representative_submetric) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, v = any_three(given)
        value = view(RecordingArbiter(metric), r)(u, v)
        return Verdict(value == spec.representative_distance(metric, r, u, v), value=value)

    return [Prove(theorem, ONE_PAIR), views.is_the_exact_view(view)]


def _any_three_without_triangles(given: Given) -> tuple[Distance[str], str, str, str]:
    table = any_table(given, "D", "ruv")
    return lambda u, v: 0 if u == v else table(min(u, v), max(u, v)), "r", "u", "v"


@checks(
    spec.LEMMA_1,
    STRETCHED,
    SIGNED,
    Mutant("drops the triangle inequality", three=_any_three_without_triangles),
    Mutant("the premise leaves out flat triangles", premise=Edit("a <= b", "a < b", is_triangle)),
)
def never_overestimates(
    view: View = representative_submetric,
    three: Callable[[Given], tuple[Distance[str], str, str, str]] = any_three,
    premise: Callable[..., bool] = is_pseudometric,
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, v = three(given)
        value = view(RecordingArbiter(metric), r)(u, v)
        return Verdict(overestimates_by_at_most(value, metric(u, v), 0), value=value)

    def admits(*points: Number) -> bool:
        lines = (dict(zip("ruv", order, strict=True)) for order in permutations(points))
        return all(premise(Pseudometric.on_line(line), "ruv") for line in lines)

    boundary = {  # every proof assumes a pseudometric, and would shrink with that premise
        "the premise admits three points on a line": admits(0, Fraction(1, 3), 1),
        "twins": admits(0, 0, 1) and admits(0, 0, 0),
        "and three points at distance 1": premise(lambda u, v: int(u != v), "ruv"),
    }
    return [Prove(theorem, ONE_PAIR), views.is_the_exact_view(view), Stated(boundary)]


@checks(spec.SEC_3, SIGNED, _SHRUNK, *ONE_SIDED, ADDS_DISTANCES)
def keeps_every_distance_from_the_representative(view: View = representative_submetric) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, _ = any_three(given)
        submetric = view(RecordingArbiter(metric), r)
        there, back, still = submetric(r, u), submetric(u, r), submetric(u, u)
        holds = (there == metric(r, u)) & (back == metric(r, u)) & (still == 0)
        return Verdict(holds, values=(there, back, still))

    return [Prove(theorem, ONE_PAIR), views.is_the_exact_view(view)]


@checks(
    spec.SEC_3,
    Mutant("promises 1.01/N", share=Fraction(101, 100)),
    Mutant("counts (r, r) twice", kept=Edit("- 2", "- 1")),
)
def those_pairs_weigh_at_least_one_in_n(
    kept: Callable[[Number], Number] = spec.pairs_surely_kept, share: Number = 1
) -> Trials:
    def counted(size: int) -> Verdict:
        pairs = sum(u == v or 0 in (u, v) for u, v in product(range(size), repeat=2))
        holds = pairs == kept(size) and pairs >= share * size  # N is 1/N of N^2 pairs
        return Verdict(holds, N=size, pairs=pairs, formula=kept(size))

    return [
        Derive(partial(are_a_share_of_one_in_n, kept, share), "every N, and any representative"),
        Exhaust(
            counted, lambda limit: range(1, limit + 1), "counting the pairs for N <= {}", (30, 100)
        ),
    ]


@checks(spec.SEC_3, Mutant("promises 99/100 of c_max", share=NEARLY))
def an_underestimator_loses_at_most_its_contraction(share: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, _ = any_three(given)
        estimate, loss = given.unit("D'_r(r, u)"), given.unit("c_max")
        given.assume(
            contracts_by_at_most(estimate, spec.representative_distance(metric, r, r, u), loss)
        )
        return Verdict(contracts_by_at_most(estimate, metric(r, u), share * loss))

    return [Prove(theorem, ONE_PAIR)]
