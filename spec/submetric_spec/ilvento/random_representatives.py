"""How many random representatives make a net."""

from fractions import Fraction
from math import floor

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logarithms import ceil_times_ln
from submetric_spec.logic import Number


def representative_count(b: Number, delta: Number) -> int:
    """Lemma 6's (1/b) ln(1/(b delta)) draws, rounded up, and at least one.

    >>> representative_count(Fraction(1, 10), Fraction(1, 20))
    53
    """
    return max(1, ceil_times_ln(1 / Fraction(b), 1 / (Fraction(b) * Fraction(delta))))


def chance_of_a_miss(b: Number, draws: int) -> Fraction:
    """The union bound on missing any of a family of disjoint sets, each of weight at least `b`.

    >>> chance_of_a_miss(Fraction(1, 2), 3)
    Fraction(1, 4)
    """
    return floor(1 / Fraction(b)) * (1 - Fraction(b)) ** draws


_DRAW = "submetric.ilvento.random_representatives.draw_representatives"

LEMMA_6 = Claim(
    id="ilvento.lemma-6",
    section="6.4.2",
    title="how many random representatives",
    statement="If D is (gamma, a, b)-dense and (p, 6 gamma / (1 - c))-diffuse, then with "
    "probability at least 1 - delta, (1/b) ln(1/(b delta)) random representatives give a D_R that "
    "is (p - (1 - a)^2, c)-nontrivial.",
    uses=("ilvento.def-6", "ilvento.def-7", "ilvento.def-8", "ilvento.lemma-5"),
    code=(_DRAW, "submetric.ilvento.baseline.ask_every_distance"),
    clauses=(
        Clause(
            "a_hit_on_an_overlapping_ball_is_within_three_gamma",
            Subject.MATHEMATICS,
            "If the gamma-balls around u and z share a member, and r is in the ball around z, "
            "then r is within 3 gamma of u.",
        ),
        Clause(
            "few_balls_need_a_hit",
            Subject.MATHEMATICS,
            "Among the gamma-balls of weight at least b, a maximal disjoint family has at most 1/b "
            "members. Any R with a member in each of them is a 3 gamma-net for every centre of "
            "such a ball.",
        ),
        Clause(
            "draws_enough_to_hit_them_all",
            Subject.CODE,
            "draw_representatives asks once for the stated number m of draws, and floor(1/b) "
            "(1 - b)^m <= delta.",
        ),
        Clause(
            "keeps_everyone_drawn",
            Subject.CODE,
            "draw_representatives returns each individual that was drawn, once, and nobody else.",
        ),
        Clause(
            "fails_with_exact_chance_at_most_delta",
            Subject.CODE,
            "With probability at least 1 - delta, computed exactly, draw_representatives gives a 3 "
            "gamma-net for weight a, and its D_R is a 0-submetric that is as nontrivial as stated. "
            "Only pairs that are far enough apart count as kept.",
        ),
        Clause(
            "seldom_fails_when_run",
            Subject.CODE,
            "Tested on random draws: with probability at least 1 - delta, D_R is a 0-submetric "
            "that is as nontrivial as stated. With that probability too, the representatives are a "
            "3 gamma-net for weight a.",
        ),
    ),
    note="The count is of independent draws with replacement, rounded up and at least 1, so fewer "
    "distinct representatives may result. It needs b > 0 and c < 1. The last line of the printed "
    "proof bounds the probability of failure by 1 - delta, where delta is meant.",
)

COR_6_1 = Claim(
    id="ilvento.cor-6.1",
    section="6.4.2",
    title="random representatives, with underestimators",
    statement="If D is (gamma, a, b)-dense and (p, (6 gamma + alpha') / (1 - c))-diffuse, then "
    "with probability at least 1 - delta, Lemma 6's representatives, with alpha-consistent "
    "underestimators of maximum contraction alpha', give an alpha-submetric D'_R that is "
    "(p - (1 - a)^2, c)-nontrivial.",
    uses=("ilvento.def-17", "ilvento.cor-5.1", "ilvento.lemma-6"),
    code=(_DRAW, "submetric.ilvento.merging.LabelledSubmetric"),
    clauses=(
        Clause(
            "a_hit_on_an_overlapping_ball_keeps_a_far_pair",
            Subject.CODE,
            "For any c in [0, 1), if r lies in a gamma-ball that overlaps u's, its labels contract "
            "D_r by at most alpha', and D(u, v) >= (6 gamma + alpha') / (1 - c), then "
            "underestimator_submetric keeps c times D(u, v).",
        ),
        Clause(
            "fails_with_exact_chance_at_most_delta",
            Subject.CODE,
            "Round distances down to multiples of alpha = alpha'. With probability at least 1 - "
            "delta, computed exactly, draw_representatives gives a 3 gamma-net for weight a, and "
            "its D'_R is an alpha-submetric that is as nontrivial as stated. Only pairs that are "
            "far enough apart count as kept.",
        ),
        Clause(
            "seldom_fails_when_run",
            Subject.CODE,
            "Tested on random draws, with the same rounding: with probability at least 1 - delta, "
            "D'_R is an alpha-submetric that is as nontrivial as stated.",
        ),
    ),
)
