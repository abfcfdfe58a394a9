"""The experiments' similarities. We work with their squares or cubes, which are rational."""

from collections.abc import Sequence
from typing import TypeAlias

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Number, absolute

Vector: TypeAlias = Sequence[Number]


def squared_euclidean(weights: Vector, x: Vector, y: Vector) -> Number:
    """The square of the weighted Euclidean distance.

    >>> squared_euclidean([1, 0.5], [0, 0], [3, 2])
    11.0
    """
    return sum(w * (u - v) * (u - v) for w, u, v in zip(weights, x, y, strict=True))


def cubed_l3(a: Vector, b: Vector, theta: Vector, x: Vector, y: Vector) -> Number:
    """The cube of the NeurIPS version's sigma: the l3 norm of a x - b y + theta, elementwise.

    >>> cubed_l3([1], [1], [2], [2], [1])
    27
    """
    gaps = (p * u - q * v + shift for p, q, shift, u, v in zip(a, b, theta, x, y, strict=True))
    return sum(absolute(gap) * gap * gap for gap in gaps)


def is_within_square_roots(after: Number, moved: Number, before: Number) -> bool:
    """sqrt(after) <= sqrt(moved) + sqrt(before), with no root taken.

    >>> is_within_square_roots(25, 4, 9), is_within_square_roots(26, 4, 9)
    (True, False)
    """
    excess = after - moved - before
    return (excess <= 0) | (excess * excess <= 4 * moved * before)


def is_within_cube_roots(after: Number, moved: Number, before: Number) -> bool:
    """cbrt(after) <= sqrt(moved) + cbrt(before), with no root taken.

    A sum x + y + z has the sign of x^3 + y^3 + z^3 - 3xyz. Cubing that again leaves one square
    root, with a positive factor.

    >>> is_within_cube_roots(125, 4, 27), is_within_cube_roots(126, 4, 27)
    (True, False)
    """
    rise, sixth = after - before, moved**3
    factor = 27 * after * before + 3 * rise**2 + sixth
    return (rise <= 0) | ((rise**3 + 3 * rise * sixth) ** 2 <= sixth * factor**2)


SEC_3 = Claim(
    id="tsepenekas.sec-3",
    section="3",
    title="weighted Euclidean similarities",
    statement="Let both metrics and sigma be weighted Euclidean distances. If each feature's "
    "weight across groups is at most both of its weights within groups, sigma satisfies M1 and M2.",
    uses=("tsepenekas.def-model",),
    code=(
        "submetric_spec.tsepenekas.norms.squared_euclidean",
        "submetric_checks.experiments.oracles.weighted_euclidean",
    ),
    clauses=(
        Clause(
            "a_move_counts_no_more_across_groups",
            Subject.MATHEMATICS,
            "In one feature, a squared difference times the weight across groups is at most the "
            "same difference times the weight within a group.",
        ),
        Clause(
            "squares_split_between_the_move_and_the_rest",
            Subject.MATHEMATICS,
            "For any B, C > 0, (u + v)^2 / (B + C) <= u^2 / B + v^2 / C. This is the triangle "
            "inequality, one feature at a time.",
            unchecked="The sum over the features. Let B be the distance that an element moves, and "
            "C the similarity before it moves. The sum gives sigma <= B + C after the move. If B "
            "or C is 0, take a limit.",
        ),
        Clause(
            "both_properties_hold_on_a_grid",
            Subject.MATHEMATICS,
            "M1 and M2 hold in exact arithmetic, each with its own group's weights.",
        ),
    ),
    note="Only the first version has this similarity. We put each weight on a squared difference; "
    "squaring the weights too would keep their order, and so the claim.",
)

THM_A_1 = Claim(
    id="tsepenekas.thm-a.1",
    section="NeurIPS A",
    later_number="Theorem A.1",
    title="the l3 similarity",
    statement="Let sigma(x, y) be the l3 norm of a x - b y + theta, elementwise, with a and b in "
    "[0, 1]. It satisfies M1 and M2 for Euclidean metrics, and need not be a metric.",
    uses=("tsepenekas.def-model",),
    code=("submetric_spec.tsepenekas.norms.cubed_l3", "submetric_checks.experiments.oracles.cubic"),
    clauses=(
        Clause(
            "a_cubed_move_is_at_most_its_share",
            Subject.MATHEMATICS,
            "If an element moves by a Euclidean distance B, and one of its features changes by u, "
            "then |a u|^3 <= B u^2 for 0 <= a <= 1. So the move's weighted l3 norm is at most B.",
        ),
        Clause(
            "cubes_split_between_the_move_and_the_rest",
            Subject.MATHEMATICS,
            "For any B, C > 0, |u + v|^3 / (B + C)^2 <= |u|^3 / B^2 + |v|^3 / C^2. This is the "
            "triangle inequality, one feature at a time.",
        ),
        Clause(
            "both_properties_hold_on_a_grid",
            Subject.MATHEMATICS,
            "M1 and M2 hold in exact arithmetic.",
        ),
        Clause(
            "is_no_metric",
            Subject.MATHEMATICS,
            "With a = b = 1 and theta = 2, sigma(1, 2) = 1 and sigma(2, 1) = 3. With theta = 1, "
            "sigma(1, 1) = 1. An offset of 1/100, as in the experiments, also breaks both symmetry "
            "and sigma(x, x) = 0.",
        ),
    ),
    note="Only the NeurIPS version has this theorem. That sigma is not a metric holds only for "
    "some parameters: with a = b = 1 and theta = 0, sigma is the l3 distance.",
)
