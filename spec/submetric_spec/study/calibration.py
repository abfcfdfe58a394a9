"""What bounds that are calibrated on held-out answers promise. The result is ours."""

from fractions import Fraction
from math import comb

from submetric_spec.claims import Claim, Clause, Role, Subject


def chance_of_exactly(hits: int, draws: int, chance: Fraction) -> Fraction:
    """The binomial probability.

    >>> chance_of_exactly(1, 2, Fraction(1, 2))
    Fraction(1, 2)
    """
    return comb(draws, hits) * chance**hits * (1 - chance) ** (draws - hits)


CALIBRATION = Claim(
    id="ext.calibration",
    section=None,
    title="bounds from held-out answers",
    statement="Take any estimate of the distances, and an expert's numbers for n independent "
    "random pairs that had no part in making it. Let k be the largest count such that n draws of "
    "chance epsilon give at most k hits with probability at most delta. Widen the estimate until "
    "at most k of the numbers lie below it. Then with probability at least 1 - delta, the expert "
    "would state a distance below that lower bound for at most the share epsilon of pairs. The "
    "same holds for the upper bound. The expert need not judge by a metric.",
    uses=("ilvento.def-9",),
    code=(
        "submetric.columns.calibration.calibrate",
        "submetric.columns.calibration.allowed_misses",
        "submetric.columns.calibration.widen",
        "submetric.study.columns_method.ColumnsMethod",
    ),
    clauses=(
        Clause(
            "allows_the_most_misses_that_are_safe",
            Subject.CODE,
            "allowed_misses gives that k, and -1 if there is none.",
        ),
        Clause(
            "misses_no_more_than_it_allows",
            Subject.CODE,
            "The bounds of widen miss at most k of the held-out numbers on each side, also when "
            "the numbers tie, and when the bounds are rounded to the expert's steps.",
        ),
        Clause(
            "is_no_wider_than_it_must_be",
            Subject.CODE,
            "Any smaller widening, on either side, would miss more than k of them.",
            role=Role.TIGHTNESS,
        ),
        Clause(
            "the_lower_bound_holds_for_any_metric",
            Subject.CODE,
            "Even for a metric that is unrelated to the answers, the lower bound of calibrate "
            "misses more than epsilon of pairs with probability at most delta.",
        ),
        Clause(
            "the_upper_bound_holds_for_any_metric",
            Subject.CODE,
            "The same holds for its upper bound.",
        ),
        Clause(
            "a_study_holds_its_answers_out",
            Subject.CODE,
            "A study's bounds keep that promise on each side, at epsilon = delta = 1/20, even if "
            "its learner only memorises the answers that it is given.",
        ),
    ),
    note="This is split conformal prediction, conditional on the training set (Vovk 2012). The "
    "promise is about what the expert would state for random pairs of the same population, and "
    "not about any one pair. It holds for a number of answers that was fixed without regard to the "
    "bounds. Pairs that the expert would skip are left out of it.",
)
