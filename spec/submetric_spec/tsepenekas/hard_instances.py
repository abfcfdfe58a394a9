"""What both lower bounds share: a similarity that is independent and uniform at every pair."""

from submetric_spec.claims import Clause, Expected, Subject
from submetric_spec.logic import Number
from submetric_spec.tsepenekas import findings


def blind_error(tolerance: Number, scale: Number = 1) -> Number:
    """The least probability of missing a uniform draw from [0, scale] by over the tolerance.

    >>> blind_error(0.125), blind_error(0.75), blind_error(0.75, scale=3)
    (0.75, 0, 0.5)
    """
    return max(0, 1 - 2 * tolerance / scale)


def chance_of_missing(guess: Number, tolerance: Number, scale: Number = 1) -> Number:
    """The probability that `guess` misses a uniform draw from [0, scale] by over the tolerance.

    >>> chance_of_missing(0.5, 0.25), chance_of_missing(0, 0.25)
    (0.5, 0.75)
    """
    return 1 - max(0, min(scale, guess + tolerance) - max(0, guess - tolerance)) / scale


UNIFORM_GUESS = Clause(
    "a_uniform_guess_is_best",
    Subject.MATHEMATICS,
    "At a pair that was not asked about, no guess misses less often than a uniformly random one.",
    Expected.REFUTED,
    finding=findings.UNIFORM_GUESS,
)
BEST_GUESS = Clause(
    "the_middle_is_the_best_guess",
    Subject.MATHEMATICS,
    "Every guess misses a uniform draw from [0, s] by more than t with probability at least "
    "max(0, 1 - 2t/s), and the guess s/2 with exactly that probability.",
)
VALID_SIGMA = Clause(
    "any_values_satisfy_the_properties",
    Subject.CODE,
    "The instance's distances make a metric, and any values of sigma from 0 to its scale s satisfy "
    "M1 and M2.",
)
FAIR_RUN = Clause(
    "a_run_is_drawn_and_judged_as_stated",
    Subject.CODE,
    "run_learner draws N samples from each group's distribution, and draws sigma for each pair "
    "uniformly from [0, s]. Its oracle answers about samples only. It reports the number of "
    "distinct queries, the probability of the pairs that are off by more than t, and "
    "max(0, 1 - 2t/s) times the probability of the pairs that were not asked about.",
    unchecked="That numpy's generator gives independent, uniform numbers.",
)
EVERY_LEARNER = (
    "That this holds for every learner, beyond the sizes enumerated and for a continuous sigma. "
    "The value at an unasked pair is independent of all that a learner has seen. A randomised "
    "learner is a mixture of deterministic ones, and some fixed sigma is at least as hard as the "
    "average."
)
OBSTACLE = (
    "The bound is about every adaptive learner, and a sigma that is uniform on an interval. The "
    "kernel has finite distributions only, and no model of a learner as a tree of queries. And "
    "run_learner draws with numpy, which the prover does not read."
)
RUN = "submetric.tsepenekas.hard_instances.run_learner"
