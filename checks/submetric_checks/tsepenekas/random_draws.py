"""The bounds on the error and on the queries: proved, and tested over the trees of trees.py."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial

from numpy.random import Generator

from submetric import tsepenekas as reference
from submetric_checks.engines.kit import Edit, Mutant, Sample, Trials, Verdict, checks
from submetric_checks.tsepenekas import trees
from submetric_checks.tsepenekas.accuracy import HALF_THE_SAMPLES, UNDER_SHARPER
from submetric_checks.tsepenekas.chance import code, counts
from submetric_checks.tsepenekas.chance.accuracy import seldom_errs
from submetric_checks.tsepenekas.chance.setting import derived
from submetric_checks.tsepenekas.clustering import dilates_by
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_checks.tsepenekas.dilation import UNDER_FOUR_RHO
from submetric_checks.tsepenekas.inputs import NEARLY, Drawing, Formula, Learning, Recorder
from submetric_checks.tsepenekas.trees import EPSILON, Instance, barely_dense, path_with_leaves
from submetric_spec.logic import Number
from submetric_spec.tsepenekas import accuracy
from submetric_spec.tsepenekas.cluster_accuracy import THM_3, THM_7
from submetric_spec.tsepenekas.clustering import DILATION
from submetric_spec.tsepenekas.covers import COVER_FACTOR, LEMMA_10, mean_cover_bound
from submetric_spec.tsepenekas.dilation import REMARK_11
from submetric_spec.tsepenekas.goal import is_accurate
from submetric_spec.tsepenekas.simple import sample_count

BOTH_RARE = trees.partly_rare(Fraction(19, 100), Fraction(19, 100), Fraction(1, 10))
FIRST_RARE = trees.partly_rare(Fraction(3, 10), Fraction(0), Fraction(1, 20))
SECOND_RARE = trees.partly_rare(Fraction(0), Fraction(3, 10), Fraction(1, 20))
#: As many elements of mass delta as fit beside the rare mass, so both 1/delta and p N matter.
CROWDED = trees.partly_rare(Fraction(1, 5), Fraction(1, 5), Fraction(1, 10), common=8)

_SIMPLE, _QUERY_OPT = reference.learn_from_samples, reference.learn_from_representatives
#: Picking the start of a path first puts the leaves at its end as far as possible from their proxy.
_START_FIRST = {"epsilon": EPSILON, "pick": min}

_A_QUARTER_OF_THE_SAMPLES = Mutant(
    "draws a quarter of the samples",
    drawing=Edit("1 / Fraction(delta), ", "1 / Fraction(4 * delta), ", sample_count),
)
_FORGETS_A_RARE_MASS = (
    Mutant("leaves out the first rare mass", failure=Edit("+ p +", "+")),
    Mutant("leaves out the second rare mass", failure=Edit(" + other_p", "")),
)
_MEAN_MUTANTS = (
    Mutant("leaves out p N", mean=Edit("+ p * sample_count(delta)", "")),
    Mutant("keeps only 1/50 of the term 1/delta", mean=Edit("1 / delta + p", "1 / delta / 50 + p")),
)


def _accuracy_test(
    instance: Instance,
    runs: int,
    learn: Learning,
    drawing: Drawing,
    tolerance: Number,
    failure: Formula,
) -> Sample:
    """Draw the samples, learn, and draw one test pair, as in the theorems."""

    def experiment(rng: Generator) -> Verdict:
        learned = learn(trees.sum_of_depths, instance.groups(drawing, rng), lazy=True)
        u, v = ("A", instance.first.draw(rng, 1)[0]), ("B", instance.second.draw(rng, 1)[0])
        estimate, truth = learned(u, v), trees.sum_of_depths(u, v)
        accurate = is_accurate(estimate, truth, tolerance)
        return Verdict(accurate, estimate=estimate, sigma=truth, tolerance=tolerance)

    bound = failure(instance.delta, *instance.rare_masses)
    return Sample(experiment, bound, instance.domain, (runs, 4 * runs))


def _tested_and_proved(
    dilation: int,
    runs_on: Iterable[tuple[Instance, int]],
    learn: Learning,
    drawing: Drawing,
    allowed: Formula,
    failure: Formula,
) -> Trials:
    """Simple-Alg has the dilation 0."""
    algorithm, how = (Algorithm.QUERY_OPT, _START_FIRST) if dilation else (Algorithm.SIMPLE, {})
    learning, tolerance = partial(learn, **how), allowed(EPSILON, dilation)
    theorem = partial(seldom_errs, dilation, allowed, failure)
    return [
        *(_accuracy_test(*each, learning, drawing, tolerance, failure) for each in runs_on),
        code.about_estimates(learn, drawing, algorithm, theorem),
    ]


def seldom_errs_beyond_the_published_tolerance(
    dilation: int,
    runs_on_the_path: int,
    learn: Learning,
    published: Formula = accuracy.published_tolerance,
    drawing: Drawing = reference.draw_group,
    failure: Formula = accuracy.published_failure,
) -> Trials:
    """The path needs the tolerance, and each other instance needs one term of the failure bound."""
    instances = path_with_leaves(dilation), barely_dense(8), FIRST_RARE, SECOND_RARE
    runs_on = zip(instances, (runs_on_the_path, 250, 300, 300), strict=True)
    return _tested_and_proved(dilation, runs_on, learn, drawing, published, failure)


def seldom_errs_beyond_the_sharper_tolerance(
    dilation: int,
    runs_on_each: Sequence[int],
    learn: Learning,
    sharper: Formula = accuracy.sharper_tolerance,
    drawing: Drawing = reference.draw_group,
    failure: Formula = accuracy.sharper_failure,
) -> Trials:
    instances = path_with_leaves(dilation), barely_dense(5), BOTH_RARE
    runs_on = zip(instances, runs_on_each, strict=True)
    return _tested_and_proved(dilation, runs_on, learn, drawing, sharper, failure)


_PUBLISHED = seldom_errs_beyond_the_published_tolerance
_SHARPER = seldom_errs_beyond_the_sharper_tolerance
# Our sharper tolerance holds, so the nearest false constant is just below that one.
_TOO_SHARP = Edit("(6 +", "(1.99 +")

for _claim, _promise, _checker in (
    (accuracy.THM_6, "1.99 epsilon", partial(_PUBLISHED, 0, 60, learn=_SIMPLE)),
    (THM_7, "33.99 epsilon", partial(_PUBLISHED, DILATION, 250, learn=_QUERY_OPT)),
):
    _mutants = Mutant(f"promises {_promise}", published=_TOO_SHARP), _A_QUARTER_OF_THE_SAMPLES
    checks(_claim, *_mutants, *_FORGETS_A_RARE_MASS, clause=_PUBLISHED.__name__)(_checker)

for _claim, _checker in (
    (accuracy.THM_1, partial(_SHARPER, 0, (300, 1000, 1000), learn=_SIMPLE)),
    (THM_3, partial(_SHARPER, DILATION, (200, 600, 800), learn=_QUERY_OPT)),
):
    _mutants = UNDER_SHARPER, HALF_THE_SAMPLES
    checks(_claim, *_mutants, *_FORGETS_A_RARE_MASS, clause=_SHARPER.__name__)(_checker)


@checks(
    REMARK_11, UNDER_FOUR_RHO, HALF_THE_SAMPLES, *_FORGETS_A_RARE_MASS, clause=_SHARPER.__name__
)
def seldom_errs_at_other_dilations(
    learn: Learning = _QUERY_OPT,
    sharper: Formula = accuracy.sharper_tolerance,
    drawing: Drawing = reference.draw_group,
    failure: Formula = accuracy.sharper_failure,
) -> Trials:
    def sample(instance: Instance, dilation: float, runs: int) -> Sample:
        dilated = partial(learn, dilation=dilation, **_START_FIRST)
        return _accuracy_test(instance, runs, dilated, drawing, sharper(EPSILON, dilation), failure)

    rare, none = Fraction(1, 5), Fraction(0)
    return [
        sample(trees.with_rare_mass(path_with_leaves(0.5), rare, none), 0.5, 200),
        sample(trees.with_rare_mass(path_with_leaves(2), none, rare), 2, 200),
        sample(barely_dense(5), 2, 600),
    ]


def _mean_test(
    count: Callable[[Generator], int], most: int, mean: Number, domain: str, runs: int
) -> Sample:
    """Test that a count, which never exceeds `most`, is at most `mean` on average.

    A uniform integer below `most` is less than the count with probability E[count] / most.
    """

    def experiment(rng: Generator) -> Verdict:
        found, uniform = count(rng), int(rng.integers(most))
        return Verdict(uniform >= found, uniform_integer=uniform, count=found)

    return Sample(experiment, mean / most, domain, (runs, 4 * runs))


@checks(LEMMA_10, *_MEAN_MUTANTS, Mutant("covers with 0.99 epsilon", factor=NEARLY))
def the_mean_optimum_is_small(
    mean: Formula = mean_cover_bound, factor: Number = COVER_FACTOR
) -> Trials:
    def sample(instance: Instance, domain: str, runs: int) -> Sample:
        tree, delta = instance.first, instance.delta

        def optimum(rng: Generator) -> int:
            group = reference.draw_group(partial(tree.draw, rng), trees.tree_distance, delta)
            return len(reference.smallest_cover(group, factor * EPSILON))

        bound, domain = mean(delta, tree.rare_mass(delta)), f"{domain}, at delta = {delta}"
        return _mean_test(optimum, sample_count(delta), bound, domain, runs)

    return [
        sample(CROWDED, "8 distant elements of chance 1/10, and a rare mass of 1/5", 700),
        sample(path_with_leaves(0), "a hub with a million leaves at distance epsilon", 30),
        derived(partial(counts.the_mean_optimum_is_small, mean, factor)),
    ]


@checks(THM_3, *_MEAN_MUTANTS, dilates_by("0.99"))
def asks_few_queries_on_average(
    learn: Learning = reference.learn_from_representatives, mean: Formula = mean_cover_bound
) -> Trials:
    def sample(instance: Instance, runs: int) -> Sample:
        def queries(rng: Generator) -> int:
            learn(oracle := Recorder(), instance.groups(reference.draw_group, rng), EPSILON)
            return len(oracle.asked)

        first, second = (mean(instance.delta, p) for p in instance.rare_masses)
        most = sample_count(instance.delta) ** 2
        return _mean_test(queries, most, first * second, instance.domain, runs)

    proof = code.few_queries_on_average(learn, reference.draw_group, mean)
    return [sample(path_with_leaves(0), 30), sample(CROWDED, 800), proof]
