"""Theorems 7, 16, 17 and 19 from end to end: sample, ask, train, and judge every pair."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from submetric.ilvento import (
    BallLearner,
    Budget,
    ThresholdLearner,
    combine_representatives,
    combine_thresholds,
    draw_and_combine,
    learn_pac_submetric,
    maxmerge,
    subtract_alpha,
    train_by_asking,
)
from submetric.ilvento.random_representatives import Draw
from submetric_checks.engines.kit import Edit, Mutant, Trials, checks
from submetric_checks.ilvento.chance import threshold_code
from submetric_checks.ilvento.instances import worlds
from submetric_checks.ilvento.instances.adversaries import WorstCaseLearner
from submetric_checks.ilvento.instances.worlds import (
    ALPHA_T,
    Individual,
    Learned,
    World,
)
from submetric_checks.ilvento.judging.experiments import (
    Experiment,
    Premises,
    Run,
    computed,
    exceeds,
    failure_probability,
    over_the_coin,
    reaches,
    sampled,
    with_density,
    with_representatives,
)
from submetric_checks.ilvento.judging.recording import ScriptedDraw
from submetric_checks.ilvento.judging.supports import supports
from submetric_checks.ilvento.mutants.edits import editing
from submetric_spec.ilvento.combining import THM_16, THM_17
from submetric_spec.ilvento.generalising import THM_7, THM_19
from submetric_spec.ilvento.net_nontriviality import far_enough
from submetric_spec.logic import Number

BALLS: BallLearner[Individual] = BallLearner(
    lambda r, u: abs(worlds.position(r) - worlds.position(u))
)
_LOOSE = Budget(Fraction(1, 8), Fraction(1, 5))
REPRESENTATIVE: Individual = (0, 0)


def _algorithm_6(e: Experiment, draw: Draw[Individual], learner: WorstCaseLearner) -> Learned:
    learn = train_by_asking(e.arbiter, draw, learner, e.thresholds, e.representatives)
    return learn(e.representatives[0], e.budget)


def _algorithm_7(e: Experiment, draw: Draw[Individual], learner: WorstCaseLearner) -> Learned:
    learn = train_by_asking(e.arbiter, draw, learner, e.thresholds, e.representatives)
    return combine_representatives(e.representatives, learn, e.budget)


def _algorithm_8(
    e: Experiment, draw: Draw[Individual], learner: ThresholdLearner[Individual]
) -> Learned:
    return learn_pac_submetric(e.arbiter, draw, learner, e.thresholds, e.b, e.budget)


def _differs_from_rounding(world: World, value: Number, u: Individual, v: Individual) -> bool:
    first, second = (world.metric(REPRESENTATIVE, x) // ALPHA_T * ALPHA_T for x in (u, v))
    return value != abs(first - second)


_exceeds, _reaches = partial(exceeds, ALPHA_T), partial(reaches, ALPHA_T)


def each_threshold_gets(name: str, share: str) -> Mutant:
    edit = Edit("budget.per_threshold(len(thresholds))", f"Budget({share})", combine_thresholds)
    return Mutant(name, run=edit)


def each_representative_gets(name: str, share: str) -> Mutant:
    old = "budget.per_representative(len(chosen))"
    return Mutant(name, run=Edit(old, f"Budget({share})", combine_representatives))


def scales(factor: str) -> Mutant:
    """A factor above 1 can only cause overestimates, and one below 1 only break nontriviality."""
    edit = Edit("max(part(u, v)", f"{float(Fraction(factor))} * max(part(u, v)", maxmerge)
    return Mutant(f"multiplies every distance by {factor}", run=edit)


def subtracts_times(factor: str) -> Mutant:
    """A factor below 1 can only cause overestimates, and one above 1 only break nontriviality."""
    edit = Edit("- alpha", f"- alpha * {factor}", subtract_alpha)
    return Mutant(f"subtracts {factor} of what it should", run=edit)


#: Both are right at c = 1/2. A larger c refutes the first, and a smaller c the second.
C_FOR_1_MINUS_C = (
    Mutant(
        "divides by c for 1 - c, if that promises more",
        premises=Edit("(1 - fraction)", "max(fraction, 1 - fraction)", far_enough),
    ),
    Mutant(
        "promises 1 - c for c, if that is more",
        premises=Edit("Promise(c, ", "Promise(max(c, 1 - c), "),
    ),
)
_NO_TWO = each_threshold_gets(
    "forgets that a pair has two members", "budget.epsilon / 5, budget.delta / 5"
)
_WHOLE_DELTA = each_threshold_gets(
    "does not divide delta among thresholds", "budget.epsilon / 10, budget.delta"
)
UNDIVIDED = (
    each_representative_gets(
        "does not divide epsilon among representatives",
        "budget.epsilon, budget.delta / len(chosen)",
    ),
    each_representative_gets(
        "does not divide delta among representatives", "budget.epsilon / len(chosen), budget.delta"
    ),
)
_drawing, _THE_DRAW = editing("run", draw_and_combine), "draw_representatives(draw, b, half.delta)"
ONLY_ONE = _drawing("draws one representative", _THE_DRAW, "draw(1)")
TOO_FEW = _drawing("draws only 1/b representatives", _THE_DRAW, "[*{*draw(int(1 / b))}]")

_THEOREM_16 = Experiment(worlds.ONE_AND_TWO_CROWDS, _differs_from_rounding, [REPRESENTATIVE])


@checks(THM_16, _NO_TWO, _WHOLE_DELTA, clause="fails_with_chance_at_most_delta")
def _theorem_16_sampled(run: Run = _algorithm_6) -> Trials:
    return [sampled(run, _THEOREM_16, (80, 8000)), threshold_code.learns_one(run)]


@checks(
    THM_16,
    _NO_TWO,
    each_threshold_gets("divides delta by |T| - 2", "budget.epsilon / 10, budget.delta / 3"),
    clause="exact_chance_is_at_most_delta",
)
def _theorem_16_computed(run: Run = _algorithm_6) -> Trials:
    return [computed(over_the_coin, run, _THEOREM_16)]


_THEOREM_17 = with_representatives(
    worlds.EIGHT_AND_A_CROWD, _exceeds, worlds.THE_EIGHT, 2 * ALPHA_T
)
_AGAINST_THEOREM_17 = (*UNDIVIDED, scales("9/8"), scales("23/32"))


@checks(THM_17, *_AGAINST_THEOREM_17, clause="fails_with_chance_at_most_delta")
def _theorem_17_sampled(run: Run = _algorithm_7) -> Trials:
    return [sampled(run, _THEOREM_17, (40, 800)), threshold_code.learns_many(run, is_drawn=False)]


@checks(THM_17, *_AGAINST_THEOREM_17, clause="exact_chance_is_at_most_delta")
def _theorem_17_computed(run: Run = _algorithm_7) -> Trials:
    return [computed(over_the_coin, run, _THEOREM_17)]


def _hard_to_cover(premises: Premises) -> Experiment:
    budget = Budget(Fraction(1, 16), Fraction(1, 10))
    return premises(worlds.FOUR_FAR_APART, _reaches, 0, Fraction(1, 4), ALPHA_T, budget=budget)


_AGAINST_THEOREM_19 = (TOO_FEW, scales("17/16"), scales("15/16"), *C_FOR_1_MINUS_C)


@checks(
    THM_19,
    *UNDIVIDED,
    *_AGAINST_THEOREM_19,
    Mutant("promises as much for a = 3/4 as for a = 1", premises=Edit("(far, a)", "(far, 1)")),
    clause="fails_with_chance_at_most_delta",
)
def _theorem_19_sampled(run: Run = _algorithm_8, premises: Premises = with_density) -> Trials:
    strict = Budget(Fraction(1, 64), Fraction(1, 10))
    loners = premises(worlds.TWO_AND_FOUR_LONERS, _reaches, 0, 3 / 8, ALPHA_T, 3 / 4, strict)
    hard_to_learn = premises(worlds.TWO_CROWDS, _reaches, worlds.NUDGE, Fraction(1, 2), ALPHA_T)
    return [
        sampled(run, hard_to_learn, (150, 1200)),
        sampled(run, _hard_to_cover(premises), (30, 2400)),
        sampled(run, loners, (250, 3200)),
        threshold_code.learns_many(run, is_drawn=True),
    ]


def _over_the_draw_and_the_coin(run: Run, experiment: Experiment) -> Number:
    """The failure probability in a world with no crowds, summed over the sets of sites drawn."""

    def hitting(sites: Sequence[int]) -> ScriptedDraw[Individual]:
        return ScriptedDraw([(site, 0) for site in sites])

    world, draw = experiment.world, hitting([0])
    run(experiment, draw, WorstCaseLearner(world, 0, experiment.is_error))
    return sum(
        probability * failure_probability(run, experiment, partial(hitting, sites))
        for sites, probability in supports(world.weights, draws=draw.counts[0])
    )


@checks(
    THM_19,
    *_AGAINST_THEOREM_19,
    each_representative_gets(
        "gives every threshold learner the whole of delta / 2",
        "budget.epsilon / len(chosen), budget.delta * 5",
    ),
    clause="exact_chance_is_at_most_delta",
)
def _theorem_19_computed(run: Run = _algorithm_8, premises: Premises = with_density) -> Trials:
    hard_to_learn = premises(worlds.THREE_ROUND_A_THRESHOLD, _reaches, 0, Fraction(1, 4), ALPHA_T)
    experiments = hard_to_learn, _hard_to_cover(premises)
    return [computed(_over_the_draw_and_the_coin, run, experiment) for experiment in experiments]


@checks(
    THM_7,
    ONLY_ONE,
    scales("17/16"),
    scales("5/8"),
    Mutant("trains on 8 examples", run=Edit("learner.sample_size(budget)", "8", train_by_asking)),
    clause="fails_with_chance_at_most_delta",
)
def _theorem_7_sampled(run: Callable[..., Learned] = _algorithm_8) -> Trials:
    gamma, b = 21 / 1024, Fraction(1, 4)
    experiment = with_density(worlds.CLUSTERS, _reaches, gamma, b, ALPHA_T, budget=_LOOSE)
    return [
        sampled(lambda e, draw, _: run(e, draw, BALLS), experiment, (60, 480), "BallLearner"),
        threshold_code.learns_many(run, is_drawn=True),
    ]
