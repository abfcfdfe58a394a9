"""The sample sizes of Theorems 20 and 27, and the calls behind the running times."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias

from submetric import SimulatedArbiter
from submetric.ilvento import (
    BallLearner,
    Budget,
    FiniteClassLearner,
    ThresholdLearner,
    combine_representatives,
    combine_thresholds,
    draw_and_combine,
    learn_pac_submetric,
    learn_relaxed_pac_submetric,
    train_by_asking,
    train_on_unambiguous,
)
from submetric_checks.engines.kit import Edit, Examples, Mutant, Trials, Verdict, checks
from submetric_checks.ilvento.judging.recording import RecordingArbiter, RecordingLearner
from submetric_checks.ilvento.mutants.edits import editing
from submetric_spec.claims import Claim
from submetric_spec.ilvento import costs
from submetric_spec.ilvento.costs import most_representatives, sample_bound
from submetric_spec.logic import Distance, Number


def _metric(u: int, v: int) -> Number:
    """Everyone is at one of the two ends of a line."""
    return (u + v) % 2


@dataclass
class _Instance:
    """The inputs of one run. The first draw has no repeats, which makes the run cost the most."""

    size: int  # |R|, or 1/b where the representatives are drawn
    thresholds: Sequence[Number]
    budget: Budget
    drawn: int = 0

    @property
    def b(self) -> Number:
        return Fraction(1, self.size)

    def draw(self, count: int) -> Sequence[int]:
        is_first, self.drawn = self.drawn == 0, self.drawn + count
        return range(count) if is_first else [index % 2 for index in range(count)]

    @property
    def shown(self) -> dict[str, object]:
        return {"|R|, or 1/b": self.size, "thresholds": self.thresholds, "budget": self.budget}


def _on_instances(judge: Callable[[_Instance], Verdict], up_to: tuple[int, int]) -> Trials:
    def instances(limit: int) -> Iterator[_Instance]:
        sizes, probabilities = range(1, limit + 1), (Fraction(1, 2), Fraction(1, 5))
        for size, gaps, epsilon, delta in product(sizes, sizes, probabilities, probabilities):
            thresholds = [Fraction(index, gaps) for index in range(gaps + 1)]
            yield _Instance(size, thresholds, Budget(epsilon, delta))

    domain = "|T| - 1 and any |R| or 1/b from 1 to {}, with epsilon and delta each 1/2 or 1/5"
    return [Examples(judge, instances, domain, up_to)]


Run: TypeAlias = Callable[[_Instance, ThresholdLearner[int]], Distance[int]]


def _algorithm_6(i: _Instance, learner: ThresholdLearner[int]) -> Distance[int]:
    return train_by_asking(RecordingArbiter(_metric), i.draw, learner, i.thresholds, [0])(
        0, i.budget
    )


def _algorithm_7(i: _Instance, learner: ThresholdLearner[int]) -> Distance[int]:
    learn = train_by_asking(RecordingArbiter(_metric), i.draw, learner, i.thresholds, range(i.size))
    return combine_representatives(range(i.size), learn, i.budget)


def _algorithm_8(i: _Instance, learner: ThresholdLearner[int]) -> Distance[int]:
    return learn_pac_submetric(
        RecordingArbiter(_metric), i.draw, learner, i.thresholds, i.b, i.budget
    )


def _algorithm_12(i: _Instance, learner: ThresholdLearner[int]) -> Distance[int]:
    arbiter = SimulatedArbiter.never_unsure(_metric, 1 / 128, 1 / 64)
    return learn_relaxed_pac_submetric(arbiter, i.draw, learner, i.thresholds, i.b, i.budget)


def _is_even(u: int) -> bool:
    return u % 2 == 0


#: The most representatives that an instance has.
Count: TypeAlias = Callable[[_Instance], int]


def _drawn(i: _Instance) -> int:
    return most_representatives(i.b, i.budget.delta)


def learner_calls_within_bounds(run: Run, count: Count, fewer: int = 0) -> Trials:
    def judge(i: _Instance) -> Verdict:
        run(i, learner := RecordingLearner(3, _is_even))
        most, parts = count(i) * (len(i.thresholds) - 1) - fewer, count(i) * len(i.thresholds)
        delta = i.budget.delta / 2 if count is _drawn else i.budget.delta
        least = Budget(i.budget.epsilon / (2 * parts), delta / parts)
        holds = len(learner.tasks) <= most and all(
            task.budget.epsilon >= least.epsilon
            and task.budget.delta >= least.delta
            and len(task.examples) <= learner.size
            for task in learner.tasks
        )
        calls = {"calls": len(learner.tasks), "first_call": learner.tasks[:1]}
        return Verdict(holds, **i.shown, **calls, most_calls=most, least_budget=least)

    return _on_instances(judge, (3, 6))


def hypothesis_calls_within_bounds(run: Run, count: Count, fewer: int = 0) -> Trials:
    def judge(i: _Instance) -> Verdict:
        run(i, learner := RecordingLearner(3, _is_even))(0, 1)
        calls, most = learner.hypothesis_calls, 2 * count(i) * (len(i.thresholds) - 1) - fewer
        return Verdict(calls <= most, **i.shown, calls=calls, most_calls=most)

    return _on_instances(judge, (3, 6))


_in_algorithm_6 = editing("run", combine_thresholds)


def _each_learner_gets(name: str, epsilon: str, delta: str) -> Mutant:
    share = f"Budget({epsilon}, {delta}).per_threshold"
    return _in_algorithm_6(name, "budget.per_threshold", share)


_ONE_FEWER = Mutant("promises one call fewer", fewer=1)
_LESS_EPSILON = _each_learner_gets(
    "gives each learner 99/100 of its epsilon", "budget.epsilon * 99 / 100", "budget.delta"
)
_LESS_DELTA = _each_learner_gets(
    "gives each learner 99/100 of its delta", "budget.epsilon", "budget.delta * 99 / 100"
)
_TRAINS_TWICE = _in_algorithm_6(
    "trains the top threshold twice", "thresholds[1:]]", "[*thresholds[1:], thresholds[-1]]][:-1]"
)
_ASKS_TWICE = _in_algorithm_6("asks again after each yes", "(h(u) for", "(h(u) and h(u) for")
_ONE_MORE, _ONE_MORE_RELAXED = (
    Mutant("draws one example more", run=Edit("draw, size)", "draw, size + 1)", train))
    for train in (train_by_asking, train_on_unambiguous)
)

_COUNTED: list[tuple[Claim, Run, Count, Mutant]] = [
    (costs.THM_16_CALLS, _algorithm_6, lambda i: 1, _ONE_MORE),
    (costs.THM_17_CALLS, _algorithm_7, lambda i: i.size, _ONE_MORE),
    (costs.THM_19_CALLS, _algorithm_8, _drawn, _ONE_MORE),
    (costs.THM_26_CALLS, _algorithm_12, _drawn, _ONE_MORE_RELAXED),
]
for _claim, _run, _count, _one_more in _COUNTED:
    _mutants = _ONE_FEWER, _TRAINS_TWICE, _LESS_EPSILON, _LESS_DELTA, _one_more
    checks(_claim, *_mutants, clause="learner_calls_within_bounds")(
        partial(learner_calls_within_bounds, run=_run, count=_count)
    )
    checks(_claim, _ONE_FEWER, _ASKS_TWICE, clause="hypothesis_calls_within_bounds")(
        partial(hypothesis_calls_within_bounds, run=_run, count=_count)
    )


def draws_within_bounds(run: Run, fewer: int = 0) -> Trials:
    def judge(learner: ThresholdLearner[int], hypotheses: int, i: _Instance) -> Verdict:
        run(i, learner)
        sample = sample_bound(hypotheses, len(i.thresholds), i.b, i.budget.epsilon, i.budget.delta)
        most = _drawn(i) + sample - fewer
        return Verdict(i.drawn <= most, **i.shown, H=hypotheses, drawn=i.drawn, most_drawn=most)

    ends = FiniteClassLearner[int]([_is_even, lambda u: u % 2 == 1, lambda u: False])
    return [
        *_on_instances(partial(judge, ends, len(ends.hypotheses)), (2, 4)),
        *_on_instances(partial(judge, BallLearner(_metric), 1), (2, 4)),
    ]


_TOO_MANY = (
    Mutant("promises one draw fewer", fewer=1),
    Mutant(
        "draws representatives for half as much delta",
        run=Edit("half.delta)", "half.delta / 2)", draw_and_combine),
    ),
    _LESS_EPSILON,
)
checks(costs.THM_20_SAMPLES, *_TOO_MANY, _ONE_MORE, clause="draws_within_bounds")(
    partial(draws_within_bounds, run=_algorithm_8)
)
checks(costs.THM_27_SAMPLES, *_TOO_MANY, _ONE_MORE_RELAXED, clause="draws_within_bounds")(
    partial(draws_within_bounds, run=_algorithm_12)
)
