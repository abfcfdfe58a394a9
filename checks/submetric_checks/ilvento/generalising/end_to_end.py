"""Theorems 7, 16, 17 and 19 from end to end: sample, ask, train, and weigh every fresh pair."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from submetric.ilvento import (
    BallLearner,
    Budget,
    combine_representatives,
    combine_thresholds,
    draw_and_combine,
    learn_pac_submetric,
    maxmerge,
    subtract_alpha,
    train_by_asking,
)
from submetric.ilvento.random_representatives import Draw
from submetric_checks.engines.kit import (
    Edit,
    Mutant,
    Trials,
    checks,
)
from submetric_checks.ilvento.instances import worlds
from submetric_checks.ilvento.instances.adversaries import Adversary
from submetric_checks.ilvento.instances.worlds import ALPHA_T, THRESHOLDS, Person, World
from submetric_checks.ilvento.judging.experiments import (
    Experiment,
    Premises,
    Run,
    chance_of_failure,
    computed,
    exceeds,
    over_the_coin,
    reaches,
    sampled,
    with_density,
    with_representatives,
)
from submetric_checks.ilvento.judging.referee import Referee
from submetric_checks.ilvento.judging.supports import supports
from submetric_spec.ilvento.combining import THM_16, THM_17
from submetric_spec.ilvento.generalising import THM_7, THM_19
from submetric_spec.ilvento.net_nontriviality import far_enough
from submetric_spec.logic import Distance, Number

BALLS: BallLearner[Person] = BallLearner(lambda r, u: abs(worlds.position(r) - worlds.position(u)))
_LOOSE = Budget(Fraction(1, 8), Fraction(1, 5))
THE_ONE: Person = (0, 0)


def _one_representative(e: Experiment, draw: Draw[Person], learner: Adversary) -> Distance[Person]:
    learn = train_by_asking(Referee(e.world.metric), draw, learner, THRESHOLDS, [THE_ONE])
    return learn(THE_ONE, e.budget)


def _given_representatives(
    e: Experiment, draw: Draw[Person], learner: Adversary
) -> Distance[Person]:
    learn = train_by_asking(Referee(e.world.metric), draw, learner, THRESHOLDS, e.representatives)
    return combine_representatives(e.representatives, learn, e.budget)


def _whole_learner(e: Experiment, draw: Draw[Person], learner: Adversary) -> Distance[Person]:
    return learn_pac_submetric(Referee(e.world.metric), draw, learner, THRESHOLDS, e.b, e.budget)


def _with_balls(e: Experiment, draw: Draw[Person], _: Adversary) -> Distance[Person]:
    return learn_pac_submetric(Referee(e.world.metric), draw, BALLS, THRESHOLDS, e.b, e.budget)


def _differs_from_rounding(world: World, value: Number, u: Person, v: Person) -> bool:
    first, second = (world.metric(THE_ONE, x) // ALPHA_T * ALPHA_T for x in (u, v))
    return value != abs(first - second)


_exceeds, _reaches = partial(exceeds, ALPHA_T), partial(reaches, ALPHA_T)


def each_threshold_gets(name: str, share: str) -> Mutant:
    edit = Edit("budget.per_threshold(len(thresholds))", f"Budget({share})", combine_thresholds)
    return Mutant(name, run=edit)


def each_representative_gets(name: str, share: str) -> Mutant:
    old = "budget.per_representative(len(chosen))"
    return Mutant(name, run=Edit(old, f"Budget({share})", combine_representatives))


def scales(factor: str) -> Mutant:
    """Above 1 it can only break the bound on overestimates, and below 1 only nontriviality."""
    edit = Edit("max(part(u, v)", f"{float(Fraction(factor))} * max(part(u, v)", maxmerge)
    return Mutant(f"multiplies every distance by {factor}", run=edit)


def subtracts_times(factor: str) -> Mutant:
    """Below 1 it can only break the bound on overestimates, and above 1 only nontriviality."""
    edit = Edit("- alpha", f"- alpha * {factor}", subtract_alpha)
    return Mutant(f"subtracts {factor} of what it should", run=edit)


#: Each is the theorem itself at c = 1/2. A larger c reveals the first, and a smaller the second.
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
ONLY_ONE = Mutant(
    "draws one representative",
    run=Edit("draw_representatives(draw, b, half.delta)", "draw(1)", draw_and_combine),
)
TOO_FEW = Mutant(
    "draws only 1/b representatives",
    run=Edit(
        "draw_representatives(draw, b, half.delta)", "[*{*draw(int(1 / b))}]", draw_and_combine
    ),
)

_THEOREM_16 = Experiment(worlds.ONE_AND_TWO_CROWDS, _differs_from_rounding)


@checks(THM_16, _NO_TWO, _WHOLE_DELTA, clause="fails_with_chance_at_most_delta")
def _theorem_16_sampled(run: Run = _one_representative) -> Trials:
    return [sampled(run, _THEOREM_16, 1000)]


@checks(
    THM_16,
    _NO_TWO,
    each_threshold_gets("divides delta by |T| - 2", "budget.epsilon / 10, budget.delta / 3"),
    clause="exact_chance_is_at_most_delta",
)
def _theorem_16_computed(run: Run = _one_representative) -> Trials:
    return [computed(over_the_coin, run, _THEOREM_16)]


def _theorem_17() -> Experiment:
    eight = [(site, 0) for site in range(8)]
    return with_representatives(worlds.EIGHT_AND_A_CROWD, _exceeds, eight, 2 * ALPHA_T)


_AGAINST_THEOREM_17 = (*UNDIVIDED, scales("9/8"), scales("23/32"))


@checks(THM_17, *_AGAINST_THEOREM_17, clause="fails_with_chance_at_most_delta")
def _theorem_17_sampled(run: Run = _given_representatives) -> Trials:
    return [sampled(run, _theorem_17(), 100)]


@checks(THM_17, *_AGAINST_THEOREM_17, clause="exact_chance_is_at_most_delta")
def _theorem_17_computed(run: Run = _given_representatives) -> Trials:
    return [computed(over_the_coin, run, _theorem_17())]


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
def _theorem_19_sampled(run: Run = _whole_learner, premises: Premises = with_density) -> Trials:
    strict = Budget(Fraction(1, 64), Fraction(1, 10))
    loners = premises(worlds.TWO_AND_FOUR_LONERS, _reaches, 0, 3 / 8, ALPHA_T, 3 / 4, strict)
    hard_to_learn = premises(worlds.TWO_CROWDS, _reaches, worlds.HAIR, Fraction(1, 2), ALPHA_T)
    return [
        sampled(run, hard_to_learn, 150),
        sampled(run, _hard_to_cover(premises), 300),
        sampled(run, loners, 400),
    ]


def _over_the_draw_and_the_coin(run: Run, experiment: Experiment) -> Number:
    """For a world with no crowds, where it only matters which sites the representatives hit."""
    counts: list[int] = []

    def hitting(sites: Sequence[int]) -> Draw[Person]:
        def draw(count: int) -> list[Person]:
            counts.append(count)
            return [(sites[place % len(sites)], 0) for place in range(count)]

        return draw

    run(experiment, hitting([0]), Adversary(experiment.world, 0, experiment.is_fault))
    return sum(
        chance * chance_of_failure(run, experiment, partial(hitting, sites))
        for sites, chance in supports(experiment.world.weights, draws=counts[0])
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
def _theorem_19_computed(run: Run = _whole_learner, premises: Premises = with_density) -> Trials:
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
def _theorem_7_sampled(run: Run = _with_balls) -> Trials:
    gamma, b = 21 / 1024, Fraction(1, 4)
    experiment = with_density(worlds.CLUSTERS, _reaches, gamma, b, ALPHA_T, budget=_LOOSE)
    return [sampled(run, experiment, 60, "BallLearner")]
