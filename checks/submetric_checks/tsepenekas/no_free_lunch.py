"""Theorem 2: the Bayes error with finitely many samples."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import ceil, prod
from typing import TypeAlias

from submetric.tsepenekas import HardInstance, rare_instance
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Mutant,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.tsepenekas import learners
from submetric_checks.tsepenekas.hard_instances import SCALE, rare_masses
from submetric_checks.tsepenekas.inputs import Formula
from submetric_checks.tsepenekas.learners import LEVELS, TWO_LEVELS, Keep, least_error
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.hard_instances import blind_error
from submetric_spec.tsepenekas.no_free_lunch import THM_2, least_error_from_samples

#: The rare elements, their mass, the samples, and sigma's levels.
Case: TypeAlias = tuple[int, Fraction, int, tuple[int, Fraction]]

_MASSES = (Fraction(1), Fraction(2, 3), Fraction(1, 5))


@cache
def _error_of_the_best(case: Case, keep: Keep) -> Fraction:
    """A learner has a tree for each sequence of samples, so each tree can be optimised alone."""
    elements, mass, samples, levels = case
    instance = rare_instance(elements, mass=mass)
    masses = instance.chances[1]

    @cache
    def having_seen(drawn: frozenset[int]) -> Fraction:
        askable = [((0, 0), (1, y)) for y in drawn]
        return least_error(instance.pairs(), askable, len(askable), levels, keep)

    sequences = product(range(len(masses)), repeat=samples)
    errors = (prod(masses[y] for y in s) * having_seen(frozenset(s)) for s in sequences)
    return sum(errors, Fraction(0))


@checks(THM_2, Repair("they add nothing", error_if_sampled=0))
def sampled_elements_add_to_the_error(error_if_sampled: int = 1) -> Trials:
    elements, (_, epsilon) = 4, TWO_LEVELS  # one sample is the test element with probability 1/4
    printed = (1 - epsilon) * blind_error(epsilon) + epsilon * error_if_sampled
    best = _error_of_the_best((elements, Fraction(1), 1, TWO_LEVELS), learners.every_tree)
    return [Witness([Verdict(best == printed, epsilon=epsilon, equation=printed, best=best)])]


@checks(
    THM_2,
    Mutant(
        "has one rare element too few",
        make=Edit("(share / count,) * count", "(share / max(1, count - 1),) * max(1, count - 1)"),
    ),
    Mutant("forgets the scale", make=Edit("rest), scale", "rest), 1")),
    Mutant("spreads the rest too", make=Edit("(1 - share,)", "((1 - share) / 2,) * 2")),
)
def the_rare_mass_is_as_stated(make: Callable[..., HardInstance] = rare_instance) -> Trials:
    def judge(case: tuple[int, Fraction, Fraction]) -> Verdict:
        elements, mass, delta = case
        instance = make(elements, mass=mass, scale=SCALE)
        found = rare_masses(instance, 1.99, delta)
        return Verdict(found == [0, mass], c=elements, p=mass, delta=delta, rare_masses=found)

    def cases(most: int) -> Iterator[tuple[int, Fraction, Fraction]]:
        tenths = [Fraction(k, 10) for k in range(1, 11)]
        for elements, mass, delta in product(range(1, most + 1), tenths, tenths[:-1]):
            if mass / elements < delta and (mass == 1 or mass <= 1 - delta):
                yield elements, mass, delta

    return [Exhaust(judge, cases, "c <= {}, with p and delta in tenths", (12, 40))]


@checks(
    THM_2,
    Mutant(
        "counts one more sample", least=Edit("elements) ** samples", "elements) ** (samples + 1)")
    ),
    Mutant("counts one fewer", least=Edit("elements) ** samples", "elements) ** (samples - 1)")),
    Mutant("takes the common element for sampled", least=Edit(" + (1 - mass) * mass**samples", "")),
)
def the_best_of_all_learners_has_the_stated_error(
    least: Formula = least_error_from_samples,
) -> Trials:
    def judge(keep: Keep, case: Case) -> Verdict:
        elements, mass, samples, (_, t) = case
        best, stated = _error_of_the_best(case, keep), least(elements, mass, samples, t)
        return Verdict(best == stated, c=elements, p=mass, N=samples, t=t, best=best, stated=stated)

    def tiny(most: int) -> Iterator[Case]:
        return product(range(1, most + 1), _MASSES, (1, 2), [TWO_LEVELS])

    def small(most: int) -> Iterator[Case]:
        return product(range(1, most + 1), _MASSES, range(1, most + 1), LEVELS)

    one_by_one = "each tree of queries and guesses, for c <= {}, N <= 2, three masses, two levels"
    by_subtrees = "the best tree by backward induction, for c, N <= {}, on two and three levels"
    return [
        Exhaust(partial(judge, learners.every_tree), tiny, one_by_one, (3, 4)),
        Exhaust(partial(judge, learners.the_best_subtree), small, by_subtrees, (3, 4)),
    ]


@checks(THM_2, Mutant("promises p - 2.9 t/s", times=Fraction(29, 10)))
def enough_elements_make_it_nearly_the_rare_mass(times: Number = 3) -> Trials:
    def judge(case: tuple[int, Fraction, Fraction]) -> Verdict:
        samples, mass, share = case
        error = least_error_from_samples(ceil(samples / share), mass, samples, 3 * share, 3)
        return Verdict(error >= mass - times * share, N=samples, p=mass, t_over_s=share)

    def cases(most: int) -> Iterator[tuple[int, Fraction, Fraction]]:
        shares = [Fraction(k, 100) for k in (1, 3, 10, 30, 49)]
        return product(range(1, most + 1), _MASSES, shares)

    domain = "N <= {}, at three masses and five values of t/s, with c = ceil(N s/t)"
    return [Exhaust(judge, cases, domain, (100, 500))]
