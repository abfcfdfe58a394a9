"""Algorithms 2 and 12: the whole learner, with an exact and with a relaxed arbiter."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from random import Random
from typing import Any, Self

import numpy as np

from submetric import ilvento as reference
from submetric_checks.conformance.case import Case, Cases, tabulate
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.generators import line, numbered
from submetric_checks.conformance.protocol import ClauseId
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.task import Bounds, ReferenceQuestions, Task, arbiter_bounds
from submetric_checks.conformance.tasks import combining, grouping, unambiguous
from submetric_checks.conformance.tasks.combining import draw_count, drawn_representatives
from submetric_spec.ilvento.generalising import ALG_2
from submetric_spec.ilvento.relaxed_learning import ALG_12, THM_27
from submetric_spec.ilvento.training_data import THM_20, training_query_bounds

_TRAINS = ClauseId(ALG_2, "trains_on_one_sample_with_true_labels")
_REMAPS = ClauseId(ALG_2, "remapping_trades_distance_for_error")


@dataclass(frozen=True)
class RemappedCase(Case):
    remap_to: float = 1.0

    def with_a_default_restored(self) -> Iterator[Self]:
        yield from super().with_a_default_restored()
        yield replace(self, remap_to=1.0)


def _exact_cases(rng: Random) -> Cases[RemappedCase]:
    for name, case in combining.learner_cases(rng):
        yield name, RemappedCase(**asdict(case), remap_to=rng.choice([1, 1, 1 / 16, 1 / 4]))
    large = replace(combining.random_learner_case(rng, 60), b=3 / 4, delta=3 / 4)
    yield "large", RemappedCase(**asdict(_everyone_sampled(large)))


def _relaxed_cases(rng: Random) -> Cases[Case]:
    def random_case(size: int) -> Case:
        return combining.with_learners(rng, unambiguous.spaced_sample(rng, size))

    halves = Case(thresholds=(0, 1 / 2), delta=1 / 4, alpha_h=1 / 32)
    yield "one", halves
    yield "two", replace(halves, points=line(0, 1), draws=(0, 1), sample_size=2)
    yield "few-groups", _everyone_sampled(grouping.few_groups(halves))
    for name, case in grouping.in_both_orders(unambiguous.band_edges()):
        yield name, _everyone_sampled(case)
    yield from numbered(random_case(2 + k // 3) for k in range(21))
    large = replace(random_case(60), b=3 / 4, delta=3 / 4, alpha_l=1 / 128)
    yield "large", _everyone_sampled(large)


def _everyone_sampled(case: Case) -> Case:
    """Make the draw give the case's representatives, and then everyone in turn."""
    count = draw_count(case)
    draws = (*(case.representatives * count)[:count], *range(case.size))
    return replace(case, draws=draws, sample_size=case.size)


def _sample(case: Case) -> list[int]:
    return case.drawn(draw_count(case), case.sample_size)


def _judge(clause: ClauseId, dialogue: Dialogue[Case]) -> None:
    case = dialogue.case
    chosen, sample, draws = drawn_representatives(case), _sample(case), draw_count(case)
    learners = len(chosen) * len(case.thresholds)
    why = f"{draws} for representatives, and one sample of {len(sample)}"
    combining.require_draws(clause, dialogue, draws + len(sample), why)
    if not 1 <= (count := dialogue.counts["sample_size"]) <= learners:
        raise clause.broken(f"it asked sample_size {count} times, not from 1 to {learners}")
    combining.require_once_each(
        clause, dialogue, "train", representative=chosen, threshold=case.thresholds
    )
    for kind in ("sample_size", "train"):
        combining.require_shares(clause, dialogue, kind, (2 * learners, 2 * learners))
    for call in dialogue.asked("train"):  # with an exact arbiter, no draw may be left out
        r, t = call["representative"], call["threshold"]
        unambiguous.require_examples(clause, case, r, t, sample, call["examples"])
    remap_to = case.remap_to if isinstance(case, RemappedCase) else 1.0
    merged = np.max([combining.vote_distances(case, r, remap_to) for r in chosen], axis=0)
    voting = _REMAPS if remap_to < 1 else combining.COMBINES
    combining.require_distances(voting, dialogue, merged, "the largest difference of votes is")


def _exact_bounds(case: Case) -> Bounds:
    counts = len(set(_sample(case))), len(drawn_representatives(case)), len(case.thresholds)
    clause = ClauseId(THM_20, "queries_within_bounds")
    return arbiter_bounds(clause, **training_query_bounds(*counts))


@dataclass(frozen=True)
class _Learner:
    """The reference's learner, which asks over the protocol."""

    questions: Questions

    def sample_size(self, budget: reference.Budget, /) -> int:
        return self.questions.sample_size(budget.epsilon, budget.delta)

    def learn(self, task: reference.ThresholdTask[int], /) -> Callable[[int], bool]:
        examples = zip(task.examples, map(int, task.labels), strict=True)
        share = task.budget.epsilon, task.budget.delta
        bits = self.questions.train(task.representative, task.threshold, *share, examples)
        return lambda u: bool(bits[u])


def _learn(questions: ReferenceQuestions, size: int, **inputs: Any) -> object:
    budget = reference.Budget(inputs["epsilon"], inputs["delta"])
    common = questions.draw, _Learner(questions), inputs["thresholds"], inputs["b"], budget
    if "alpha_h" in inputs:
        return tabulate(size, reference.learn_relaxed_pac_submetric(questions, *common))
    learned = reference.learn_pac_submetric(questions, *common, remap_to=inputs["remap_to"])
    return tabulate(size, learned)


_INPUTS = "size", "thresholds", "b", "epsilon", "delta"
_task = partial(
    Task[Any],
    result_keys=["distances"],
    reference=_learn,
    is_unique=lambda case: True,
    other_questions=["draw", "sample_size", "train"],
)

TASKS = (
    _task(
        ALG_2,
        [*_INPUTS, "remap_to"],
        cases=_exact_cases,
        judge=partial(_judge, _TRAINS),
        bounds=_exact_bounds,
    ),
    _task(
        ALG_12,
        [*_INPUTS, "alpha_h"],
        cases=_relaxed_cases,
        judge=partial(_judge, ClauseId(ALG_12, "trains_every_threshold_on_one_sample")),
        bounds=lambda c: grouping.grouping_bounds(THM_27, c, drawn_representatives(c), _sample(c)),
        answer_readers=grouping.relaxed_answers,
        undetectable={
            unambiguous.NEVER_SENT: ["learn_relaxed_pac_submetric: draws before it looks"]
        },
    ),
)
