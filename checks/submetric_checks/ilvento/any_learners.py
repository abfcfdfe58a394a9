"""Corollaries 17.1, 17.2, 19.1 and 19.2."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from submetric import Pseudometric
from submetric.ilvento import combine_representatives, draw_and_combine, subtract_alpha
from submetric.ilvento.random_representatives import Draw
from submetric_checks.engines.kit import Repair, Trials, Verdict, Witness, checks
from submetric_checks.ilvento.chance.learner_code import with_any_learners
from submetric_checks.ilvento.combining import AGAINST_D_R, errs_rarely_with_r_midway
from submetric_checks.ilvento.generalising.end_to_end import (
    C_FOR_1_MINUS_C,
    TOO_FEW,
    UNDIVIDED,
    each_representative_gets,
    scales,
    subtracts_times,
)
from submetric_checks.ilvento.instances import worlds
from submetric_checks.ilvento.instances.adversaries import WorstCaseLearner
from submetric_checks.ilvento.instances.constants import HALF
from submetric_checks.ilvento.instances.worlds import THE_EIGHT, Individual, Learned
from submetric_checks.ilvento.judging import pointwise
from submetric_checks.ilvento.judging.experiments import (
    ALPHA,
    Experiment,
    Premises,
    Run,
    exceeds,
    sampled,
    with_density,
    with_representatives,
)
from submetric_checks.ilvento.printed import learning as printed
from submetric_spec.ilvento.any_learners import COR_17_1, COR_17_2, COR_19_1, COR_19_2
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.logic import Distance, Number, absolute


def algorithm_6_meets_the_printed_premise(
    against: printed.Target = printed.true_distance,
) -> Trials:
    halves = (0, HALF, 1)
    return errs_rarely_with_r_midway(against, halves, lambda gap: gap >= HALF, thresholds=halves)


for _claim in (COR_17_1, COR_19_1):
    checks(_claim, AGAINST_D_R)(algorithm_6_meets_the_printed_premise)


def _legal(estimate: Number, distance: Number, alpha: Number) -> Distance[str]:
    if not absolute(estimate - distance) < alpha:
        raise ValueError("the hypothesis does not meet the printed premise")
    return printed.equally_far(estimate)


@checks(COR_17_2, Repair("far means 4 alpha", alphas=4))
def printed_distance_is_enough(alphas: int = 3) -> Trials:
    distance, alpha = Fraction(31, 100), Fraction(1, 10)
    result = subtract_alpha(_legal(Fraction(11, 50), distance, alpha), alpha)
    far = alphas * alpha
    return printed.keeps_half_of_three(result, distance, distance > far, alpha=alpha, far_means=far)


@checks(COR_19_2, Repair("> in place of >=", is_error=lambda h, d: h > d))
def printed_error_can_be_rare(
    is_error: Callable[[Number, Number], bool] = lambda h, d: h >= d,
) -> Trials:
    metric = Pseudometric.on_line({"u": 0})
    wrong = weight_of_pairs({"u": 1}, lambda u, v: is_error(0, metric(u, v)))
    shown = {"individuals": ["u"], "epsilon": printed.EPSILON, "weight_of_errors": wrong}
    return [Witness([Verdict(wrong <= printed.EPSILON, **shown)])]


pointwise.register(COR_17_1, pointwise.a_representative_in_the_pair)
pointwise.register(COR_17_2, pointwise.a_representative_in_the_pair, subtracts=True)
pointwise.register(COR_19_1, pointwise.a_representative_within_3_gamma)
pointwise.register(COR_19_2, pointwise.a_representative_within_3_gamma, subtracts=True)


def _given(e: Experiment, draw: Draw[Individual], learner: WorstCaseLearner) -> Learned:
    learn = partial(learner.learn_distance, e.alpha)
    return combine_representatives(e.representatives, learn, e.budget)


def _drawn(e: Experiment, draw: Draw[Individual], learner: WorstCaseLearner) -> Learned:
    return draw_and_combine(draw, lambda _: partial(learner.learn_distance, e.alpha), e.b, e.budget)


def _given_less_alpha(e: Experiment, draw: Draw[Individual], learner: WorstCaseLearner) -> Learned:
    return subtract_alpha(_given(e, draw, learner), e.alpha)


def _drawn_less_alpha(e: Experiment, draw: Draw[Individual], learner: WorstCaseLearner) -> Learned:
    return subtract_alpha(_drawn(e, draw, learner), e.alpha)


_exceeds, _exceeds_at_all = partial(exceeds, ALPHA), partial(exceeds, 0)
_SCALES = scales("17/16"), scales("15/16")
_SUBTRACTS_AMISS = subtracts_times("15/16"), subtracts_times("17/16")
_A_QUARTER_MORE = each_representative_gets(
    "gives each learner 5/4 of its epsilon",
    "budget.epsilon * 5 / (4 * len(chosen)), budget.delta / len(chosen)",
)
_CLAUSE = "fails_with_chance_at_most_delta"


def _with_given_representatives(run: Run, subtracts: bool) -> Trials:
    is_error, far = (_exceeds_at_all, 4 * ALPHA) if subtracts else (_exceeds, 2 * ALPHA)
    eight = with_representatives(worlds.EIGHT_AND_A_CROWD, is_error, THE_EIGHT, far)
    one = with_representatives(worlds.two_at(far), is_error, THE_EIGHT[:1], far)
    return [
        sampled(run, eight, (30, 1200)),
        sampled(run, one, (30, 800)),
        with_any_learners(run, is_drawn=False, subtracts=subtracts),
    ]


def _with_drawn_representatives(
    run: Run, subtracts: bool, premises: Premises = with_density
) -> Trials:
    is_error, loss = (_exceeds_at_all, 2 * ALPHA) if subtracts else (_exceeds, ALPHA)
    hard_to_learn = premises(worlds.TWO_CROWDS, is_error, worlds.NUDGE, HALF, loss)
    hard_to_cover = premises(worlds.FOUR_FAR_APART, is_error, 0, Fraction(1, 4), loss)
    return [
        sampled(run, hard_to_learn, (30, 1600)),
        sampled(run, hard_to_cover, (500, 6400)),
        with_any_learners(run, is_drawn=True, subtracts=subtracts),
    ]


checks(COR_17_1, _A_QUARTER_MORE, *UNDIVIDED, *_SCALES, clause=_CLAUSE)(
    partial(_with_given_representatives, run=_given, subtracts=False)
)
checks(COR_17_2, _A_QUARTER_MORE, *_SUBTRACTS_AMISS, clause=_CLAUSE)(
    partial(_with_given_representatives, run=_given_less_alpha, subtracts=True)
)
checks(COR_19_1, _A_QUARTER_MORE, TOO_FEW, *_SCALES, *C_FOR_1_MINUS_C, clause=_CLAUSE)(
    partial(_with_drawn_representatives, run=_drawn, subtracts=False)
)
checks(COR_19_2, TOO_FEW, *_SUBTRACTS_AMISS, *C_FOR_1_MINUS_C, clause=_CLAUSE)(
    partial(_with_drawn_representatives, run=_drawn_less_alpha, subtracts=True)
)
