"""Assumption 2."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import TypeAlias

from submetric import SimulatedArbiter, _arguments
from submetric import ilvento as reference
from submetric_checks.engines.kit import (
    Edit,
    Examples,
    Mutant,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.instances.constants import TENTH, TINY
from submetric_checks.ilvento.instances.relaxed_cases import (
    RelaxedRecordingArbiter,
    recording_if_legal,
)
from submetric_checks.ilvento.judging.recording import RecordingLearner, ScriptedDraw
from submetric_checks.ilvento.judging.supports import supports
from submetric_checks.ilvento.threshold_learning import (
    IGNORES_CLASS_SIZE,
    every_hypothesis,
    subsets,
)
from submetric_spec.ilvento.relaxed_thresholds import ASSUMPTION_2
from submetric_spec.logic import Number

Learn: TypeAlias = Callable[..., object]

_B, _BUDGET = Fraction(1, 2), reference.Budget(0.1, 0.3)


@checks(ASSUMPTION_2, Repair("the smallest gap", pick=min))
def printed_spacing_is_what_lemma_24_needs(
    pick: Callable[[Iterable[Number]], Number] = max,
) -> Trials:
    thresholds = [n * TENTH for n in (0, 4, 5, 6, 10)]
    gaps = [above - below for below, above in pairwise(thresholds)]
    holds = not pick(gaps) > 2 * TENTH or all(gap > 2 * TENTH for gap in gaps)
    return [Witness([Verdict(holds, alpha_H=TENTH, thresholds=thresholds, gaps=gaps)])]


def _spacing(name: str, old: str, new: str) -> Mutant:
    edit = Edit(old, new, _arguments.require_spacing)
    return Mutant(name, learn=edit, label=edit)


@checks(
    ASSUMPTION_2,
    _spacing("takes gaps of just 2 alpha_H", "> 2 * alpha_h", ">= 2 * alpha_h"),
    _spacing("wants gaps of 2.01 alpha_H", "> 2 * alpha_h", "> alpha_h * 201 / 100"),
    _spacing("skips the first gap", "pairwise(thresholds)", "pairwise(thresholds[1:])"),
    _spacing("does not name the condition", "2 alpha_h = ", ""),
    Mutant("draws before it looks", learn=Edit("require_spacing(thresholds, ", "(thresholds, ")),
)
def close_thresholds_are_refused(
    learn: Learn = reference.learn_relaxed_pac_submetric,
    label: Learn = reference.unambiguous_labels,
) -> Trials:
    def refusals(narrow: int | None) -> Iterator[bool]:
        gaps = [2 * TENTH + TINY * (index != narrow) for index in range(3)]
        thresholds, draw = [sum(gaps[:count]) for count in range(4)], ScriptedDraw(["r"])
        calls: tuple[Callable[[RelaxedRecordingArbiter], object], ...] = (
            lambda arbiter: label(arbiter, ["u"], ["r"], thresholds),
            lambda arbiter: learn(arbiter, draw, RecordingLearner[str](1), thresholds, _B, _BUDGET),
        )
        for call in calls:
            arbiter = recording_if_legal(
                SimulatedArbiter.never_unsure(lambda u, v: u != v, 0, TENTH)
            )
            try:
                call(arbiter)
                yield False
            except ValueError as error:
                yield "2 alpha_h" in str(error) and not (draw.counts or arbiter.transcript)

    true = {f"gap {index + 1} of 3 is 2 alpha_H": all(refusals(index)) for index in range(3)}
    return [Stated(true, {"each is 10^-30 more": any(refusals(None))})]


def _against_removals(
    learner_for: Callable[[int], reference.ThresholdLearner[int]],
) -> Examples[tuple[int, ...]]:
    """Individual u is at distance u from 0. `cut` are below, and `width` of all are not clear."""

    def shapes(limit: int) -> Iterator[tuple[int, ...]]:
        for size in range(2, limit + 1):
            for cut, width in product(range(size + 1), (1, 2)):
                yield from product([size], [cut], [width], (size + 1, 2 * size), (3, 20))

    def judge(shape: tuple[int, ...]) -> Verdict:
        size, cut, width, over_epsilon, over_delta = shape
        budget = reference.Budget(Fraction(1, over_epsilon), Fraction(1, over_delta))
        learner, unclear = learner_for(size), range(cut - 1, cut - 1 + width)

        def fails(examples: Sequence[int]) -> bool:
            labels = [u < cut for u in examples]
            h = learner.learn(
                reference.ThresholdTask(0, Fraction(cut, size), examples, labels, budget)
            )
            wrong = sum(h(u) != (u < cut) for u in range(size) if u not in unclear)
            return Fraction(wrong, size) > budget.epsilon

        failure = sum(
            probability
            * any(fails([u for u in seen if u not in gone]) for gone in subsets(unclear))
            for seen, probability in supports(
                [Fraction(1, size)] * size, learner.sample_size(budget)
            )
        )
        shown = {"individuals": size, "below": cut, "not_clear": unclear, "budget": budget}
        return Verdict(failure <= budget.delta, **shown, failure_probability=failure)

    domain = "up to {} individuals, with each threshold, one or two not clear, and four budgets"
    return Examples(judge, shapes, domain, (5, 7))


@checks(
    ASSUMPTION_2,
    Mutant("ignores the size of its class", finite=IGNORES_CLASS_SIZE),
    Mutant(
        "asks for half as many examples",
        balls=Edit("budget.epsilon", "budget.epsilon * 2", reference.BallLearner.sample_size),
    ),
)
def consistent_learners_meet_it(
    finite: Callable[..., reference.ThresholdLearner[int]] = reference.FiniteClassLearner,
    balls: Callable[..., reference.ThresholdLearner[int]] = reference.BallLearner,
) -> Trials:
    return [
        _against_removals(lambda size: finite(every_hypothesis(size))),
        _against_removals(lambda size: balls(lambda r, u: abs(r - u))),
    ]
