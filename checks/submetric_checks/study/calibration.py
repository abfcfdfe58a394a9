"""Calibrated bounds: the count of misses, the widening, and the promise for the worst learners."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate, combinations_with_replacement, product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from submetric.columns.calibration import (
    CalibratedMetric,
    Calibration,
    Floats,
    allowed_misses,
    calibrate,
    widen,
)
from submetric.study.columns_method import ColumnsMethod
from submetric_checks.engines.kit import Edit, Exhaust, Mutant, Sample, Trials, Verdict, checks
from submetric_checks.study.worlds import answer, memoriser, numbered_people, random_plan
from submetric_spec.study.calibration import CALIBRATION, chance_of_exactly

Widen: TypeAlias = Callable[..., Calibration]
Calibrate: TypeAlias = Callable[..., CalibratedMetric]

_CHANCES = (Fraction(1, 20), Fraction(1, 10), Fraction(3, 10))
_FIFTH, _TWENTIETH = Fraction(1, 5), Fraction(1, 20)
_EPSILON, _DELTA = 0.5, 0.3  # at these, 2 to 4 answers may miss none, and 5 or 6 may miss one

_ONE_MORE_BELOW = Edit("too_high[-1 - misses]", "too_high[-2 - misses]", inside=widen)
_ONE_MORE_ABOVE = Edit("too_low[-1 - misses]", "too_low[-2 - misses]", inside=widen)


@checks(
    CALIBRATION,
    Mutant("allows one more", allowed=Edit(") - 1", ")")),
    Mutant("spends 11/10 of delta", allowed=Edit("<= delta", "<= 1.1 * delta")),
    Mutant("spends 9/10 of delta", allowed=Edit("<= delta", "<= 0.9 * delta")),
)
def allows_the_most_misses_that_are_safe(allowed: Callable[..., int] = allowed_misses) -> Trials:
    def judge(case: tuple[int, Fraction, Fraction]) -> Verdict:
        n, epsilon, delta = case
        k = -1
        for at_most in accumulate(chance_of_exactly(hits, n, epsilon) for hits in range(n + 1)):
            if at_most > delta:
                break
            k += 1
        found = allowed(n, float(epsilon), float(delta))
        return Verdict(found == k, n=n, epsilon=epsilon, delta=delta, k=k, found=found)

    return [
        Exhaust(
            judge,
            lambda most: product(range(most + 1), _CHANCES, _CHANCES),
            "every n up to {}, with epsilon and delta each 1/20, 1/10 or 3/10",
            up_to=(100, 500),
        )
    ]


class _HeldOut(NamedTuple):
    estimate: Floats
    spread: Floats
    stated: Floats
    step: float | None

    def widened_by(self, widener: Widen) -> Calibration:
        return widener(*self[:3], _EPSILON, _DELTA, self.step)

    @property
    def allowed(self) -> int:
        return allowed_misses(len(self.stated), _EPSILON, _DELTA)

    def misses(self, calibration: Calibration) -> tuple[int, int]:
        _, lower, upper = calibration.around(self.estimate, self.spread)
        return int((self.stated < lower).sum()), int((self.stated > upper).sum())


def _on_every_sample(
    judge: Callable[[_HeldOut], Verdict], steps: tuple[float | None, ...]
) -> Trials:
    kinds = list(product([(0.4, 0.1), (0.6, 0.2)], [0.1, 0.25, 0.5, 0.9]))

    def samples(most: int) -> Iterator[_HeldOut]:
        for size, step in product(range(2, most + 1), steps):
            for chosen in combinations_with_replacement(kinds, size):
                estimate, spread, stated = np.array([(*fit, said) for fit, said in chosen]).T
                yield _HeldOut(estimate, spread, stated, step)

    domain = "every sample of 2 to {} answers, among 4 numbers for each of 2 estimates"
    return [Exhaust(judge, samples, domain, up_to=(5, 8))]


@checks(
    CALIBRATION,
    Mutant("misses one more below", widener=_ONE_MORE_BELOW),
    Mutant("misses one more above", widener=_ONE_MORE_ABOVE),
    Mutant("forgets that it will round", widener=Edit("_down(stated, step)", "stated")),
)
def misses_no_more_than_it_allows(widener: Widen = widen) -> Trials:
    def judge(sample: _HeldOut) -> Verdict:
        misses = sample.misses(sample.widened_by(widener))
        return Verdict(max(misses) <= sample.allowed, **sample._asdict(), misses=misses)

    return _on_every_sample(judge, steps=(None, 0.1))


@checks(
    CALIBRATION,
    Mutant("never misses below", widener=Edit("too_high[-1 - misses]", "too_high[-1]")),
    Mutant("is wider above", widener=Edit("too_low[-1 - misses]", "too_low[-1 - misses] + 0.01")),
)
def is_no_wider_than_it_must_be(widener: Widen = widen) -> Trials:
    """A bound that has reached the estimate can be narrowed no further."""

    def judge(sample: _HeldOut) -> Verdict:
        found = sample.widened_by(widener)
        misses = sample.misses(replace(found, below=found.below - 1e-3, above=found.above - 1e-3))
        sides = zip(misses, (found.below, found.above), strict=True)
        is_tight = all(missed > sample.allowed or width <= 0 for missed, width in sides)
        return Verdict(is_tight, **sample._asdict(), found=found)

    return _on_every_sample(judge, steps=(None,))


def _with_a_blind_metric(calibrator: Calibrate, side: str) -> Trials:
    """The metric says 1/2 throughout, and the expert's numbers are uniform on [0, 1].

    With 8 answers a bound then fails with probability 0.168, which is near the promise.
    """

    def experiment(rng: Generator) -> Verdict:
        pairs, chance = [(0, 1)] * 8, float(_FIFTH)
        found = calibrator(lambda a, b: 0.5, pairs, rng.random(8), epsilon=chance, delta=chance)
        _, (lower,), (upper,) = found.distances([(0, 1)])
        missed = lower if side == "lower" else 1 - upper
        return Verdict(missed <= _FIFTH, lower=lower, upper=upper)

    domain = f"the {side} bound of a constant metric, from 8 answers, at epsilon = delta = 1/5"
    return [Sample(experiment, _FIFTH, domain, runs=(400, 20_000))]


@checks(CALIBRATION, Mutant("misses one more below", calibrator=_ONE_MORE_BELOW))
def the_lower_bound_holds_for_any_metric(calibrator: Calibrate = calibrate) -> Trials:
    return _with_a_blind_metric(calibrator, "lower")


@checks(CALIBRATION, Mutant("misses one more above", calibrator=_ONE_MORE_ABOVE))
def the_upper_bound_holds_for_any_metric(calibrator: Calibrate = calibrate) -> Trials:
    return _with_a_blind_metric(calibrator, "upper")


_in_the_study = partial(Edit, inside=ColumnsMethod.calibration)


@checks(
    CALIBRATION,
    Mutant(
        "calibrates on the training answers",
        start=_in_the_study("self.held_out()", "teaching(self.answers)"),
    ),
    Mutant(
        "trains on the held-out answers",
        start=_in_the_study("self.fit()", "self.fit(self.answers)"),
    ),
)
def a_study_holds_its_answers_out(start: type[ColumnsMethod] = ColumnsMethod) -> Trials:
    size = 50
    first, second = np.triu_indices(size, 1)
    pairs = [(str(u), str(v)) for u, v in zip(first, second, strict=True)]

    def experiment(side: str, rng: Generator) -> Verdict:
        said = np.triu(rng.random((size, size)), 1)
        method = start(numbered_people(size), random_plan(rng, 380), memoriser(0.5))
        answer(method, lambda u, v: said.item(min(u, v), max(u, v)))
        _, lower, upper = method.distances(pairs)
        stated = said[first, second]
        missed = float(np.mean(stated < lower if side == "lower" else stated > upper))
        return Verdict(missed <= _TWENTIETH, missed=missed)

    return [
        Sample(
            partial(experiment, side),
            _TWENTIETH,
            f"the {side} bound from 380 questions about {size} people, at random distances",
            runs=(20, 2_000),
        )
        for side in ("lower", "upper")
    ]
