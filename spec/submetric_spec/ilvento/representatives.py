"""D_r: the metric as it is seen from one representative."""

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, absolute


def representative_distance(metric: Distance[T], representative: T, u: T, v: T) -> Number:
    """Definition 12: D_r(u, v)."""
    return absolute(metric(representative, u) - metric(representative, v))


def pairs_surely_kept(size: Number) -> Number:
    """The ordered pairs whose distance D_r always keeps: those with r in them, and the diagonal."""
    return 3 * size - 2


_CODE = "submetric.ilvento.representatives.representative_submetric"

DEF_12 = Claim(
    id="ilvento.def-12",
    section="3",
    title="representative submetric",
    statement="For a representative r, D_r(u, v) = |D(r, u) - D(r, v)|.",
    uses=("ilvento.def-2",),
    code=(_CODE,),
    clauses=(
        Clause(
            "matches_stated_values",
            Subject.CODE,
            "The spec's formula and the reference give D(u, v) when u lies between r and v, and "
            "0 when u and v are equally far from r, however far apart.",
        ),
        Clause(
            "computes_the_difference_of_distances",
            Subject.CODE,
            "At any pair, representative_submetric returns |D(r, u) - D(r, v)|.",
        ),
    ),
)

LEMMA_1 = Claim(
    id="ilvento.lemma-1",
    section="1.4",
    title="D_r is a 0-submetric",
    statement="For any representative r of a pseudometric D, D_r is a 0-submetric of D.",
    uses=("ilvento.def-4", "ilvento.def-12"),
    code=(_CODE,),
    clauses=(
        Clause(
            "never_overestimates",
            Subject.CODE,
            "For any r, u and v of any pseudometric, representative_submetric gives a value "
            "from 0 to D(u, v).",
        ),
    ),
)

SEC_3 = Claim(
    id="ilvento.sec-3",
    section="3",
    title="D_r is (1/N, 1)-nontrivial",
    statement="D_r keeps every distance from r exactly, so it is (1/N, 1)-nontrivial under the "
    "uniform distribution. D'_r keeps each of them up to its maximum contraction.",
    uses=("ilvento.def-5", "ilvento.def-12", "ilvento.def-13"),
    code=(_CODE,),
    clauses=(
        Clause(
            "keeps_every_distance_from_the_representative",
            Subject.CODE,
            "For any u, D_r(r, u) = D_r(u, r) = D(r, u) and D_r(u, u) = 0.",
        ),
        Clause(
            "those_pairs_weigh_at_least_one_in_n",
            Subject.MATHEMATICS,
            "For every N >= 1, those 3N - 2 of the N^2 ordered pairs are a share of at least 1/N.",
        ),
        Clause(
            "an_underestimator_loses_at_most_its_contraction",
            Subject.MATHEMATICS,
            "If D'_r contracts D_r by at most c_max, then D'_r(r, u) >= D(r, u) - c_max.",
        ),
    ),
    note="The diagonal alone gives 1/N under Definition 5 as we read it, even to the zero "
    "submetric. So we check the exact distances from r, which is what the text argues.",
)
