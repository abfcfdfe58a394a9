"""Cases for the tasks that vote, draw, learn or ask the oracle."""

from dataclasses import replace
from itertools import product
from random import Random

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.inputs import (
    Cases,
    band_edges,
    both_ways,
    few_groups,
    line,
    numbered,
    scattered,
    some,
    spaced_sample,
)
from submetric_checks.conformance.wire import TICK
from submetric_spec.ilvento.random_representatives import representative_count


def _thresholds(rng: Random, count: int, steps: int = 16) -> tuple[float, ...]:
    return (0, *sorted(k / steps for k in rng.sample(range(1, steps + 1), count - 1)))


def vote_cases(rng: Random) -> Cases:
    """Every list of up to six bits, and so every way for so few to contradict each other."""
    for count in range(1, 7):
        for below in product((0, 1), repeat=count):
            name = "bits-" + "".join(map(str, below))
            yield name, Case(thresholds=_thresholds(rng, count), below=below)
    yield "two-digit-scores", Case(thresholds=tuple(k / 16 for k in range(11)), below=(0,) * 11)
    long = (
        Case(thresholds=_thresholds(rng, n, 2**20), below=tuple(rng.choices((0, 1), k=n)))
        for n in (7, 8, 11, 16, 33, 65, 130, 260)
    )
    yield from numbered("random", long)


def _with_learners(rng: Random, case: Case) -> Case:
    """Budgets, and hypotheses that are sometimes wrong."""
    share = rng.choice([0, 1 / 8, 1 / 2])
    slots = product(case.thresholds, range(case.size))
    return replace(
        case,
        wrong=tuple(slot for slot in slots if rng.random() < share),
        epsilon=rng.choice([1 / 16, 3 / 16, 1 / 2]),
        delta=rng.choice([1 / 8, 1 / 4, 3 / 4]),
        b=rng.choice([1 / 4, 1 / 2, 3 / 4]),
        sample_size=rng.randint(1, 2 * case.size),
    )


def _learner(rng: Random, size: int) -> Case:
    case = Case(
        scattered(rng, size),
        some(rng, size, 5),
        thresholds=_thresholds(rng, rng.randint(2, 6)),
        draws=tuple(rng.choices(range(size), k=40)),
    )
    return _with_learners(rng, case)


def learner_cases(rng: Random) -> Cases:
    halves = Case(thresholds=(0, 1 / 2), delta=1 / 4)
    yield "one", halves
    yield "two", replace(halves, points=line(0, 1), draws=(0, 1))
    yield "twins", replace(halves, points=line(0, 0), representatives=(1, 0), draws=(1, 0))
    near = line(0, 1 / 2 - TICK, 1 / 2, 1 / 2 + TICK)
    yield "on-a-threshold", replace(halves, points=near, draws=(0,) * 6 + (3, 2, 1), sample_size=3)
    yield from numbered("random", (_learner(rng, 2 + k // 3) for k in range(24)))


def training_cases(rng: Random) -> Cases:
    for name, case in learner_cases(rng):
        yield name, replace(case, remap_to=rng.choice([1, 1, 1 / 16, 1 / 4]))
    yield "large", _everyone_sampled(replace(_learner(rng, 60), b=3 / 4, delta=3 / 4))


def relaxed_training_cases(rng: Random) -> Cases:
    halves = Case(thresholds=(0, 1 / 2), delta=1 / 4, alpha_h=1 / 32)
    yield "one", halves
    yield "two", replace(halves, points=line(0, 1), draws=(0, 1), sample_size=2)
    yield "few-groups", _everyone_sampled(few_groups(halves))
    for name, case in both_ways(band_edges()):
        yield name, _everyone_sampled(case)
    small = (_with_learners(rng, spaced_sample(rng, 2 + k // 3)) for k in range(21))
    yield from numbered("random", small)
    large = _with_learners(rng, spaced_sample(rng, 60))
    yield "large", _everyone_sampled(replace(large, b=3 / 4, delta=3 / 4, alpha_l=1 / 128))


def _everyone_sampled(case: Case) -> Case:
    """The draw gives the case's representatives, and then everyone in turn."""
    count = representative_count(case.b, case.delta / 2)
    draws = (*(case.representatives * count)[:count], *range(case.size))
    return replace(case, draws=draws, sample_size=case.size)


def group_cases(rng: Random) -> Cases:
    def anyone(size: int) -> Case:
        count = rng.randint(2, 3)
        groups = [u % count for u in range(size)]
        rng.shuffle(groups)
        dilation = rng.choice([None, None, 1, 2, 1 / 2])
        return Case(
            scattered(rng, size),
            groups=tuple(groups),
            draws=tuple(rng.choices(range(size), k=2 * size)),
            delta=rng.choice([1 / 4, 1 / 4, 3 / 8, 1 / 2, 3 / 4]),
            skew=rng.choice([0, 1 / 128]),
            epsilon=rng.choice([1 / 16, 1 / 8, 1 / 4]) / (dilation or 8),
            dilation=dilation,
        )

    def beside_one(*positions: float, unseen: int = 0) -> Case:
        """A group on a line, at a radius of 1/8, of whom the last few are never drawn."""
        size = len(positions)
        return Case(
            line(*positions, 1),
            groups=(0,) * size + (1,),
            draws=tuple(range(size - unseen)),
            delta=1 / 4,
            epsilon=1 / 64,
        )

    yield "one-each", beside_one(0)
    yield "twins", beside_one(0, 0, 1 / 2)
    yield "equally-near", beside_one(0, 1 / 2, 1 / 4, unseen=1)
    yield "on-the-radius", beside_one(0, 1 / 8, 1 / 4)
    yield "past-the-radius", beside_one(0, 1 / 8 + TICK)
    yield (
        "met-at-an-assigned-sample",
        replace(
            beside_one(0),
            points=((0, 1 / 8), (1 / 8, 1 / 8), (1 / 4, 1 / 8), (3 / 8, 0), (3 / 8, 1 / 4), (1, 1)),
            groups=(0, 0, 0, 0, 0, 1),
            draws=(0, 1, 2, 3, 4),
        ),
    )
    yield "nearer-to-another-representative", beside_one(0, 1 / 8, 1 / 4, 1 / 2, 5 / 16, unseen=1)
    yield from numbered("random", (anyone(3 + k // 2) for k in range(32)))
    yield "large", replace(anyone(48), delta=1 / 8)
