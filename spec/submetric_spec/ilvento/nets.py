"""Nets: representatives that are near everyone, and what such a representative keeps."""

from collections.abc import Collection

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.density import ONE_ORDER
from submetric_spec.ilvento.submetrics import contracts_by_at_most
from submetric_spec.logic import Distance, Number, T, all_of, any_of


def is_net(
    metric: Distance[T], representatives: Collection[T], covered: Collection[T], gamma: Number
) -> bool:
    """Definition 6, repaired: each of `covered` has a representative within `gamma`."""
    return all_of(any_of(metric(r, v) <= gamma for r in representatives) for v in covered)


def loses_at_most_twice_the_nearer(
    estimate: Number, metric: Distance[T], r: T, u: T, v: T, contraction: Number
) -> bool:
    """Lemma 3, and with a `contraction` above 0, Corollary 17.3."""
    return all_of(
        contracts_by_at_most(estimate, metric(u, v), 2 * metric(r, x) + contraction) for x in (u, v)
    )


_EXACT = "submetric.ilvento.representatives.representative_submetric"

DEF_6 = Claim(
    id="ilvento.def-6",
    section="1.5",
    title="gamma-net",
    statement="R is a gamma-net for V if each v in V has an r in R with D(r, v) <= gamma.",
    findings=(findings.BALL_CENTRES,),
    code=(
        "submetric_spec.ilvento.nets.is_net",
        "submetric.ilvento.nets.net_radius",
        "submetric.ilvento.nets.net_weight",
        "submetric.confidence.estimate_net_weight",
    ),
    clauses=(
        Clause(
            "nearness_makes_a_printed_net",
            Subject.MATHEMATICS,
            "If everyone in V is within 3 gamma of R, then R is a 3 gamma-net for V as printed. "
            "The proof of Lemma 6 takes this step.",
            Expected.REFUTED,
        ),
        Clause(
            "a_printed_net_is_a_net",
            Subject.MATHEMATICS,
            "A net as printed is a net as repaired. The two agree when V is everyone, and in "
            "any universe of two.",
            role=Role.PRINTED,
        ),
        Clause(
            "accepts_a_distance_up_to_gamma",
            Subject.CODE,
            "The predicate accepts a member exactly gamma from any one representative, and "
            "rejects any one member who is farther from them all.",
        ),
        Clause(
            "measures_the_least_gamma",
            Subject.CODE,
            "net_radius returns the least gamma that the predicate accepts.",
        ),
        Clause(
            "measures_the_covered_weight",
            Subject.CODE,
            "net_weight returns the weight of the largest V that the predicate accepts.",
        ),
        Clause(
            "bounds_the_covered_weight_from_a_sample",
            Subject.CODE,
            "The interval of estimate_net_weight misses that weight with probability at most "
            "delta, from exact or rounded labels. From exact ones it is no wider than Hoeffding's "
            "interval.",
            unchecked=ONE_ORDER,
        ),
    ),
)

LEMMA_3 = Claim(
    id="ilvento.lemma-3",
    section="6.3",
    title="contraction near a representative",
    statement="D(u, v) - D_r(u, v) <= min(2 D(r, u), 2 D(r, v)).",
    uses=("ilvento.def-12",),
    code=(_EXACT,),
    clauses=(
        Clause(
            "loses_at_most_twice_the_distance_to_r",
            Subject.CODE,
            "For any r, u and v of any pseudometric, representative_submetric loses at most twice "
            "the distance from r to the nearer of u and v.",
        ),
    ),
    note="The text leaves out u = r and v = r. The bound holds there too.",
)

COR_17_3 = Claim(
    id="ilvento.cor-17.3",
    section="6.3",
    title="what an underestimator loses",
    statement="For an underestimator with maximum contraction alpha, D(u, v) - D'_r(u, v) <= "
    "min(2 D(r, u), 2 D(r, v)) + alpha.",
    uses=("ilvento.def-13", "ilvento.def-14", "ilvento.lemma-3"),
    code=("submetric.ilvento.underestimators.underestimator_submetric",),
    clauses=(
        Clause(
            "loses_at_most_alpha_more",
            Subject.CODE,
            "At any pair where the labels contract D_r by at most alpha, underestimator_submetric "
            "meets the bound.",
        ),
        Clause(
            "rounded_labels_lose_at_most_alpha_more",
            Subject.CODE,
            "It meets the bound for any labels that round distances down by at most alpha, as "
            "Algorithm 1's do.",
        ),
    ),
    note="Despite its number, it follows from Lemma 3 and not from Theorem 17.",
)

LEMMA_4 = Claim(
    id="ilvento.lemma-4",
    section="1.5",
    title="a net loses at most 2 gamma",
    statement="If R is a gamma-net for V, then for each x in V and each y, some r in R has "
    "D(x, y) - D_r(x, y) <= 2 gamma.",
    uses=("ilvento.def-6", "ilvento.lemma-3"),
    code=(_EXACT,),
    clauses=(
        Clause(
            "some_representative_loses_at_most_two_gamma",
            Subject.CODE,
            "For any r within gamma of x, which is what a net supplies, and any y, "
            "representative_submetric loses at most 2 gamma at (x, y) and at (y, x).",
        ),
    ),
)
