"""The representative GPS: using the knowledge that the metric is Euclidean in a plane."""

from collections.abc import Sequence

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.logic import Number


def squared_loss_bound(sides: Sequence[Number], alpha: Number) -> Number:
    """The square of our 4 alpha / h, for a triangle with these squared sides and least height h.

    Rounding leaves each D(r, u)^2 - D(r, v)^2 in a range of at most 4 alpha, and moving one of
    them by e moves v - u by e / 2h. Moving all three alike moves nothing, so the worst is to move
    one against the other two, which is e = 8 alpha.

    >>> squared_loss_bound([1, 1, 2], 0.125)
    0.5
    """
    a, b, c = sides
    sixteen_areas_squared = 4 * a * b - (a + b - c) * (a + b - c)
    return 16 * alpha * alpha * 4 * max(sides) / sixteen_areas_squared


_MOVED = "Moving one corner to the origin and another to the x-axis, which changes no distance."

SEC_6_1 = Claim(
    id="ilvento.sec-6.1",
    section="6.1",
    title="representative GPS in the plane",
    statement="If D is Euclidean in a plane, exact distances from three representatives that are "
    "not on one line determine every distance. From rounded ones, a lower bound over all the "
    "possible positions is a 0-submetric.",
    differs="The text and footnote 24 only sketch this. Our method bounds each difference of "
    "squared distances on its own, which is exact in fractions but can give less than the "
    "footnote's least distance. It is raised to D'_R - alpha where that is more. The "
    "representatives' own three distances are asked exactly, and the bound on the loss is ours.",
    uses=("ilvento.def-2", "ilvento.def-4", "ilvento.def-17"),
    code=tuple(
        f"submetric.ilvento.gps.{name}"
        for name in ("representative_gps", "exact_square", "safe_square")
    ),
    clauses=(
        Clause(
            "rounded_distances_need_the_footnotes_care",
            Subject.MODEL,
            "As footnote 24 warns, the usual linear solve is for exact distances only. From "
            "distances rounded down by at most alpha, it can overestimate by more than alpha.",
            role=Role.EXAMPLE,
        ),
        Clause(
            "exact_distances_fix_every_distance",
            Subject.CODE,
            "For any triangle of representatives and any two points, exact_square returns their "
            "squared distance.",
            unchecked=_MOVED,
        ),
        Clause(
            "the_span_holds_the_shift",
            Subject.CODE,
            "Call D(r, u)^2 - D(r, v)^2 the shift of r. From labels rounded down by at most alpha, "
            "shift_span returns an interval that contains it.",
        ),
        Clause(
            "the_spans_bound_a_sum",
            Subject.CODE,
            "least_sum is at most the weighted sum of any three shifts that lie in those "
            "intervals.",
        ),
        Clause(
            "the_sum_is_an_inner_product",
            Subject.CODE,
            "For weights that add up to 0, let n be that combination of the representatives. The "
            "weighted sum of the shifts is 2 n . (v - u), and squared_length returns |n|^2.",
            unchecked=_MOVED,
        ),
        Clause(
            "every_direction_gives_a_lower_bound",
            Subject.MATHEMATICS,
            "By Lagrange's identity, square_along turns any lower bound on 2 n . (v - u) into one "
            "on D(u, v)^2.",
            unchecked="Combining this with the three clauses before it, and taking the largest of "
            "these bounds and that of Proposition 9. The next clause runs the whole function.",
        ),
        Clause(
            "never_overestimates",
            Subject.CODE,
            "From labels rounded down by at most alpha, representative_gps is a 0-submetric, and "
            "asks three real queries.",
        ),
        Clause(
            "loses_at_most_four_alpha_over_the_height",
            Subject.CODE,
            "It loses at most 4 alpha / h + 2^-52, where h is the least height of the "
            "representatives' triangle. So from exact distances it gives D, to within 2^-52. It is "
            "never more than that below D'_R - alpha.",
        ),
        Clause(
            "gives_the_least_distance_that_the_intervals_allow",
            Subject.CODE,
            "It returns the least distance that any three shifts in their intervals give, or "
            "D'_R - alpha if that is more, and at most 1, to within 2^-52.",
            role=Role.TIGHTNESS,
        ),
    ),
    note="A label that a learned hypothesis gets wrong voids the guarantee for that individual's "
    "pairs. The text's remark on the probability of that is not checked here.",
)
