"""What Theorems 2 and 4 share: guesses at unasked pairs, and runs on a hard instance."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias

from numpy.random import Generator, default_rng

from submetric.tsepenekas import (
    Group,
    HardInstance,
    HardRun,
    Oracle,
    learn_from_representatives,
    learn_from_samples,
    rare_instance,
    rare_mass,
    run_learner,
    uniform_instance,
)
from submetric.tsepenekas.groups import Groups, Member
from submetric.tsepenekas.hard_instances import Learner
from submetric_checks.engines.kit import (
    AtSize,
    Edit,
    Examples,
    Given,
    Mutant,
    NoSize,
    Prove,
    Repair,
    Sample,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.tsepenekas.inputs import Formula
from submetric_spec.logic import Number, between
from submetric_spec.tsepenekas.goal import is_accurate
from submetric_spec.tsepenekas.groups import is_group_metric, is_similarity
from submetric_spec.tsepenekas.hard_instances import blind_error, chance_of_missing
from submetric_spec.tsepenekas.no_free_lunch import THM_2, least_error_from_samples
from submetric_spec.tsepenekas.query_lower_bound import THM_4, least_error_from_queries
from submetric_spec.tsepenekas.simple import pair_count

Runner: TypeAlias = Callable[..., HardRun]
#: An instance, the samples, the queries tried, the tolerance and the seed.
_Run: TypeAlias = tuple[HardInstance, int | None, int, Number, int]

#: At a scale of 1, a guess could never miss by this tolerance, so forgetting the scale is caught.
SCALE, TOLERANCE = 2, Fraction(1, 2)

_RUN_MUTANTS = (
    Mutant("promises 1 - t/s for a blind guess", least=Edit("2 * tol", "tol", blind_error)),
    Mutant("promises 1 - 3t/s for a blind guess", least=Edit("2 * tol", "3 * tol", blind_error)),
    Mutant(
        "draws one value for all pairs",
        run=Edit("rng.random(len(mass)).tolist()", "[rng.random()] * len(mass)"),
    ),
)

_THE_MIDDLE = Repair("the guess 1/2", guesses=(Fraction(1, 2),))


@checks(THM_4, _THE_MIDDLE)
@checks(THM_2, _THE_MIDDLE)
def a_uniform_guess_is_best(
    guesses: tuple[Fraction, ...] = tuple(Fraction(odd, 8) for odd in (1, 3, 5, 7)),
) -> Trials:
    """The miss probability is linear on each quarter of [0, 1], so the midpoints give its mean."""
    tolerance = Fraction(1, 4)
    misses = sum(chance_of_missing(guess, tolerance) for guess in guesses) / len(guesses)
    middle = chance_of_missing(Fraction(1, 2), tolerance)
    shown = {"tolerance": tolerance, "it_misses": misses, "the_middle_misses": middle}
    return [Witness([Verdict(misses <= middle, **shown)])]


_WRONG_BLIND = (
    Mutant("promises 1 - 1.99 t/s", least=Edit("2 * tolerance", "199 * tolerance / 100")),
    Mutant("promises 1 - 2.01 t/s", least=Edit("2 * tolerance", "201 * tolerance / 100")),
    Mutant("forgets the scale", least=Edit(" / scale", "")),
    Mutant(
        "a guess below the middle reaches farther",
        missing=Edit("guess + tolerance", "guess + tolerance + max(0, scale / 2 - guess) / 100"),
    ),
)


@checks(THM_4, *_WRONG_BLIND)
@checks(THM_2, *_WRONG_BLIND)
def the_middle_is_the_best_guess(
    least: Formula = blind_error, missing: Formula = chance_of_missing
) -> Trials:
    def theorem(given: Given) -> Verdict:
        guess, t, scale = given.real("guess"), given.nonnegative("t"), given.positive("s")
        bound, middle = least(t, scale), missing(scale / 2, t, scale)
        return Verdict((missing(guess, t, scale) >= bound) & (middle == bound))

    return [Prove(theorem, NoSize())]


_TOO_WIDE = Mutant("draws sigma up to 101/100 of the scale", share=Fraction(101, 100))
_NO_METRIC = Mutant("puts all at the scale", metric=Edit("0 if x == z else ", ""))


@checks(THM_4, _TOO_WIDE, _NO_METRIC)
@checks(THM_2, _TOO_WIDE, _NO_METRIC)
def any_values_satisfy_the_properties(
    metric: Formula = HardInstance.metric, share: Number = 1
) -> Trials:
    def theorem(given: Given) -> Verdict:
        scale, two = given.positive("s"), range(2)
        values = [[given.real(f"sigma({x}, {y})") for y in two] for x in two]
        for value in (*values[0], *values[1]):
            given.assume(between(0, value, share * scale))
        d = partial(metric, uniform_instance(Fraction(1, 3), scale=scale))
        valid = is_similarity(lambda x, y: values[x][y], d, d, two, two)
        return Verdict(is_group_metric(d, range(3)) & valid)

    return [Prove(theorem, AtSize("N", 3))]


_MISRUNS = (
    Mutant("draws sigma 1/100 too wide", run=Edit("scale * value", "scale * value * 1.01")),
    Mutant(
        "counts pairs alike",
        run=Edit("mass[pair] for pair in wrong", "1 / len(mass) for _ in wrong"),
    ),
    Mutant("forgets the scale", run=Edit("tolerance, instance.scale", "tolerance")),
    Mutant("counts an error of exactly t", run=Edit("<= tolerance", "< tolerance")),
    Mutant("counts each query twice", run=Edit("queries=len", "queries=2 * len")),
    Mutant("draws one more sample", run=Edit("row, samples,", "row, samples and samples + 1,")),
    Mutant(
        "answers about anyone", run=Edit("_about_samples(sigma, groups)", "lambda *p: sigma[p]")
    ),
)


@checks(THM_4, *_MISRUNS)
@checks(THM_2, *_MISRUNS)
def a_run_is_drawn_and_judged_as_stated(run: Runner = run_learner) -> Trials:
    instances = (
        rare_instance(3, mass=Fraction(2, 5), scale=SCALE),
        uniform_instance(Fraction(1, 2), groups=3, scale=3),
    )

    def judge(case: _Run) -> Verdict:
        """A second generator in the same state says what should have been drawn."""
        instance, samples, tries, tolerance, seed = case
        twin, probability = default_rng(seed), instance.pairs()
        drawn: list[set[int]] = [
            set(twin.choice(len(row), samples, p=list(map(float, row))).tolist())
            if samples
            else set(range(len(row)))
            for row in instance.chances
        ]
        members = {(name, x) for name, of_it in enumerate(drawn) for x in of_it}
        sigma = {pair: instance.scale * twin.random() for pair in probability}
        tried = list(probability)[:tries]
        known = {pair: sigma[pair] for pair in tried if members.issuperset(pair)}
        given: set[Member] = set()
        told: dict[tuple[Member, Member], Number] = {}

        def learner(oracle: Oracle, groups: Groups) -> Oracle:
            given.update((name, x) for name, group in groups.items() for x in group.samples)
            for u, v in tried * 2:
                with suppress(ValueError):
                    told[u, v] = oracle(v, u)
            return lambda u, v: told.get((u, v), 1)

        found = run(learner, instance, tolerance, default_rng(seed), samples=samples)
        off = [p for p in probability if not is_accurate(known.get(p, 1), sigma[p], tolerance)]
        unasked = sum(probability[pair] for pair in probability if pair not in known)
        wanted = HardRun(
            error=sum((probability[pair] for pair in off), Fraction(0)),
            unavoidable=unasked * blind_error(tolerance, instance.scale),
            queries=len(known),
        )
        holds = (given, told, found) == (members, known, wanted)
        return Verdict(holds, N=samples, seed=seed, samples=drawn, run=found, should_be=wanted)

    def cases(seeds: int) -> Iterator[_Run]:
        return product(instances, (None, 1, 3), (0, 3, 12), (TOLERANCE, 0), range(seeds))

    domain = (
        "both instances, with 1, 3 or all samples, three query budgets, two tolerances, and seeds "
        "below {}"
    )
    return [Examples(judge, cases, domain, (10, 200))]


@checks(
    THM_2,
    Mutant("adds an element of no mass", build=Edit("share < 1", "share <= 1")),
    Mutant("has a scale of 2", build=Edit("scale: Number = 1", "scale: Number = 2")),
    clause="the_default_instance_is_the_papers",
)
def _one_against_many(build: Callable[..., HardInstance] = rare_instance) -> Trials:
    wanted = HardInstance(((Fraction(1),), (Fraction(1, 3),) * 3), 1)
    return [Stated({"one element against three, at a scale of 1": build(3) == wanted})]


@checks(
    THM_4,
    Mutant("has three groups", build=Edit("groups: int = 2", "groups: int = 3")),
    clause="the_default_instance_is_the_papers",
)
def _two_alike(build: Callable[..., HardInstance] = uniform_instance) -> Trials:
    wanted = HardInstance(((Fraction(1, 3),) * 3,) * 2, 1)
    return [Stated({"two groups of three at delta = 0.3, at a scale of 1": build(0.3) == wanted})]


def rare_masses(instance: HardInstance, epsilon: Number, delta: Number) -> list[Fraction]:
    return [
        rare_mass(instance.metric, range(len(row)), epsilon, delta, weights=dict(enumerate(row)))
        for row in instance.chances
    ]


def guess_the_middle(oracle: Oracle, groups: Groups) -> Oracle:
    """Ask about all samples, and guess the middle elsewhere: the learner with the Bayes error."""
    answers = learn_from_samples(oracle, groups).answers
    return lambda u, v: answers.get((u, v), SCALE / 2)


LEARNERS: Mapping[str, Learner] = {
    "Simple-Alg": learn_from_samples,
    "QueryOpt-Alg": partial(learn_from_representatives, epsilon=TOLERANCE / 38),
    "the middle guess": guess_the_middle,
}


def _error_rate_tests(
    error_of: Callable[[Learner, Generator], Fraction], bayes: Number, domain: str, runs: int
) -> Trials:
    """Test that each learner errs at least at the Bayes rate, and the middle guess at most at it.

    Instead of drawing a test pair, each run errs with its exact probability over the test pairs.
    """

    def test(name: str, should_err: bool) -> Sample:
        def experiment(rng: Generator) -> Verdict:
            error = error_of(LEARNERS[name], rng)
            errs = bool(rng.random() < error)
            return Verdict(errs == should_err, errs=errs, probability_in_this_run=error)

        counted, bound = ("is right", 1 - bayes) if should_err else ("errs", bayes)
        return Sample(experiment, bound, f"how often {name} {counted}, {domain}", (runs, 4 * runs))

    return [*(test(name, True) for name in LEARNERS), test("the middle guess", False)]


@checks(THM_2, *_RUN_MUTANTS, clause="no_algorithm_beats_it_when_run")
def runs_with_few_samples(
    least: Formula = least_error_from_samples, run: Runner = run_learner
) -> Trials:
    elements, mass, samples = 9, Fraction(9, 10), 3
    instance = rare_instance(elements, mass=mass, scale=SCALE)

    def error_of(learner: Learner, rng: Generator) -> Fraction:
        return run(learner, instance, float(TOLERANCE), rng, samples=samples).error

    domain = f"at c = {elements}, p = {mass}, N = {samples}, s = {SCALE} and t = {TOLERANCE}"
    return _error_rate_tests(
        error_of, least(elements, mass, samples, TOLERANCE, SCALE), domain, runs=1000
    )


@checks(THM_4, *_RUN_MUTANTS, clause="no_algorithm_beats_it_when_run")
def runs_with_few_queries(
    least: Formula = least_error_from_queries, run: Runner = run_learner
) -> Trials:
    delta, sizes = Fraction(3, 10), (1, 2, 1)
    instance = uniform_instance(delta, groups=len(sizes), scale=SCALE)
    queries = pair_count(sizes, symmetric=True)

    def error_of(learner: Learner, rng: Generator) -> Fraction:
        def on_a_budget(oracle: Oracle, groups: Groups) -> Oracle:
            few = {g: Group(groups[g].samples[:n], instance.metric) for g, n in enumerate(sizes)}
            return learner(oracle, few)

        return run(on_a_budget, instance, float(TOLERANCE), rng).error

    domain = f"on three groups of 3, at q = {queries}, s = {SCALE} and t = {TOLERANCE}"
    return _error_rate_tests(
        error_of, least(len(sizes), delta, queries, TOLERANCE, SCALE), domain, runs=700
    )
