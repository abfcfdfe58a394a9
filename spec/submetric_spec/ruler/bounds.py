"""From intervals around representatives to bounds on every pair."""

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, absolute
from submetric_spec.ruler.intervals import Interval


def keeps_what_a_representative_shows(
    bounds: Interval, metric: Distance[T], r: T, u: T, v: T, loss: Number
) -> bool:
    """Each bound on D(u, v) is within `loss` of what the true distances from `r` would give."""
    (lower, upper), to_u, to_v = bounds, metric(r, u), metric(r, v)
    return (lower >= absolute(to_u - to_v) - loss) & (upper <= to_u + to_v + loss)


_INDUCTION = "The induction over the representatives."

PAIR_BOUNDS = Claim(
    id="ext.pair-bounds",
    section=None,
    title="bounds on every pair",
    statement="Suppose that an interval contains D(r, u), for each representative r and "
    "individual u. The largest gap between the intervals of u and v is a 0-submetric. The "
    "smallest sum of their upper ends, or 1 if that is less, is at least D(u, v). The estimate "
    "lies between these bounds, and is at most D(u, v) + slack. If no interval is wider than "
    "alpha, then for each r the lower bound is at least |D(r, u) - D(r, v)| - 2 alpha, and the "
    "upper at most D(r, u) + D(r, v) + 2 alpha.",
    uses=("ilvento.def-4",),
    code=(
        "submetric.ruler.bounds.narrowed",
        "submetric.ruler.bounds.PairBounds",
        "submetric_spec.ruler.bounds.keeps_what_a_representative_shows",
    ),
    clauses=(
        Clause(
            "one_more_representative_keeps_the_truth_inside",
            Subject.CODE,
            "If D(u, v) lies between its bounds, it still does after they are narrowed by "
            "intervals that contain D(r, u) and D(r, v).",
            unchecked=_INDUCTION,
        ),
        Clause(
            "one_more_representative_loses_at_most_2_alpha",
            Subject.CODE,
            "Narrowing never widens bounds. By two intervals at most alpha wide, it brings each "
            "bound within 2 alpha of what that representative's true distances give.",
            unchecked=_INDUCTION,
        ),
        Clause(
            "narrows_by_each_representative",
            Subject.CODE,
            "PairBounds starts from 0 to 1, or from 0 to 0 if u is v, and narrows by each of two "
            "representatives in turn. An absent interval is 0 to 1, and a representative's own "
            "is 0 to 0.",
            unchecked="That the same loop serves any number of representatives. It is tried on a "
            "hundred.",
        ),
        Clause(
            "gives_a_0_submetric_and_an_upper_bound",
            Subject.CODE,
            "At any pair, with a representative whose intervals contain their distances, lower is "
            "a 0-submetric, upper is at least D(u, v), and neither depends on the order of u and "
            "v.",
        ),
        Clause(
            "keeps_distances_up_to_2_alpha",
            Subject.CODE,
            "If those intervals are at most alpha wide, lower and upper are within 2 alpha of what "
            "the representative's true distances give, and within alpha of D(u, v) if u or v is "
            "the representative.",
        ),
        Clause(
            "the_estimate_exceeds_by_at_most_the_slack",
            Subject.CODE,
            "If D(u, v) lies between its bounds, so does the estimate, which is at most D(u, v) + "
            "slack. It is at least the lower bound plus the slack, or the middle of the bounds if "
            "that is less.",
        ),
        Clause(
            "likely_intervals_stay_within_the_bounds",
            Subject.CODE,
            "PairBounds may be given narrower, likely intervals to estimate from. They move "
            "neither bound, and the estimate stays between the bounds whatever they are. If they "
            "too contain their distances, it is at most D(u, v) + slack.",
        ),
    ),
    note="This is sure if the intervals contain their distances, which is ext.ruler's concern. "
    "The method matrices works on floats, and is tested against lower, upper and estimate.",
)
