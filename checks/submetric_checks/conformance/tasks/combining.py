"""Algorithms 6, 7 and 8: combining what learners return, over thresholds and representatives."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise, product
from math import isclose
from random import Random

import numpy as np
from numpy.typing import NDArray

from submetric.ilvento import Budget, combine_representatives, combine_thresholds, draw_and_combine
from submetric_checks.conformance.case import Case, Cases, tabulate
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.generators import line, numbered, pick, scattered
from submetric_checks.conformance.protocol import TICK, ClauseId
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.task import LEGAL, NOT_IN_THE_RESULT, Task
from submetric_checks.conformance.tasks.voting import random_thresholds
from submetric_spec.ilvento.combining import ALG_6, ALG_7
from submetric_spec.ilvento.generalising import ALG_8
from submetric_spec.ilvento.random_representatives import representative_count
from submetric_spec.ilvento.voting import winning_place
from submetric_spec.logic import Distance, Number

_VOTES = ClauseId(ALG_6, "votes_on_what_each_learner_returns")
_MERGES = ClauseId(ALG_7, "merges_what_each_learner_returns")
COMBINES = ClauseId(ALG_8, "draws_and_then_combines")

#: A share such as epsilon / 3 is not exactly a float, and there is more than one way to round it.
_SHARE_TOLERANCE = 1e-9


def with_learners(rng: Random, case: Case) -> Case:
    """Add a random epsilon, delta and b, and hypotheses that are sometimes wrong."""
    share = rng.choice([0, 1 / 8, 1 / 2])
    pairs = product(case.thresholds, range(case.size))
    return replace(
        case,
        wrong=tuple(pair for pair in pairs if rng.random() < share),
        epsilon=rng.choice([1 / 16, 3 / 16, 1 / 2]),
        delta=rng.choice([1 / 8, 1 / 4, 3 / 4]),
        b=rng.choice([1 / 4, 1 / 2, 3 / 4]),
        sample_size=rng.randint(1, 2 * case.size),
    )


def random_learner_case(rng: Random, size: int) -> Case:
    case = Case(
        scattered(rng, size),
        pick(rng, size, 5),
        thresholds=random_thresholds(rng, rng.randint(2, 6)),
        draws=tuple(rng.choices(range(size), k=40)),
    )
    return with_learners(rng, case)


def learner_cases(rng: Random) -> Cases[Case]:
    halves = Case(thresholds=(0, 1 / 2), delta=1 / 4)
    yield "one", halves
    yield "two", replace(halves, points=line(0, 1), draws=(0, 1))
    yield "twins", replace(halves, points=line(0, 0), representatives=(1, 0), draws=(1, 0))
    near = line(0, 1 / 2 - TICK, 1 / 2, 1 / 2 + TICK)
    yield "on-a-threshold", replace(halves, points=near, draws=(0,) * 6 + (3, 2, 1), sample_size=3)
    yield from numbered(random_learner_case(rng, 2 + k // 3) for k in range(24))


def require_shares(
    clause: ClauseId, dialogue: Dialogue[Case], kind: str, divisors: tuple[int, int]
) -> None:
    """Each question of this kind must get epsilon and delta divided by their divisors."""
    totals = dialogue.case.epsilon, dialogue.case.delta
    shares = zip(("epsilon", "delta"), totals, divisors, strict=True)
    for question, (name, total, divisor) in product(dialogue.asked(kind), shares):
        if not isclose(question[name], total / divisor, rel_tol=_SHARE_TOLERANCE):
            raise clause.broken(
                f"{kind} got {name} = {question[name]}, but its share is {total} / {divisor}"
            )


def require_once_each(
    clause: ClauseId, dialogue: Dialogue[Case], kind: str, **wanted: Sequence[float]
) -> None:
    """Each combination of `wanted` must be asked about once. The threshold 0 is optional."""
    calls = Counter(tuple(question[key] for key in wanted) for question in dialogue.asked(kind))
    expected = dict.fromkeys(product(*wanted.values()))
    for values in [*expected, *calls]:
        named = dict(zip(wanted, values, strict=True))
        most = int(values in expected)
        least = 0 if named.get("threshold") == 0 else most
        if not least <= calls[values] <= most:
            whom = " and ".join(f"the {key} {value}" for key, value in named.items())
            raise clause.broken(f"it asked {kind} {calls[values]} times for {whom}, not {most}")


def require_draws(clause: ClauseId, dialogue: Dialogue[Case], count: int, why: str) -> None:
    if dialogue.drawn[None] != count:
        raise clause.broken(f"it drew {dialogue.drawn[None]} individuals, not {count}: {why}")


def require_distances(
    clause: ClauseId, dialogue: Dialogue[Case], expected: NDArray[np.float64], why: str
) -> None:
    given = np.array(dialogue.numbers("distances", *expected.shape))
    for u, v in np.argwhere(given != expected):
        raise clause.broken(f"distances[{u}][{v}] is {given[u, v]}, but {why} {expected[u, v]}")


def vote_distances(case: Case, r: int, remap_to: float = 1.0) -> NDArray[np.float64]:
    """The difference between each two individuals' votes, with no gap counted above `remap_to`."""
    gaps = (min(above - below, remap_to) for below, above in pairwise(case.thresholds))
    values = [0.0, *accumulate(gaps)]
    bits = zip(*(case.hypothesis(r, t) for t in case.thresholds), strict=True)
    votes = [values[winning_place([bool(vote) for vote in below])] for below in bits]
    return np.asarray(np.abs(np.subtract.outer(votes, votes)))


def draw_count(case: Case) -> int:
    return representative_count(case.b, case.delta / 2)


def drawn_representatives(case: Case) -> list[int]:
    return list(dict.fromkeys(case.drawn(0, draw_count(case))))


def _judge_6(dialogue: Dialogue[Case]) -> None:
    case = dialogue.case
    count, expected = len(case.thresholds), vote_distances(case, case.representative)
    require_once_each(_VOTES, dialogue, "learn_threshold", threshold=case.thresholds)
    require_shares(_VOTES, dialogue, "learn_threshold", (2 * count, count))
    require_distances(_VOTES, dialogue, expected, "the votes differ by")


def _judge_merging(dialogue: Dialogue[Case], draws: bool = False) -> None:
    """Algorithm 7, or Algorithm 8, which spends half of delta on drawing the representatives."""
    case, clause, chosen = dialogue.case, _MERGES, list(dialogue.case.representatives)
    if draws:
        clause, chosen = COMBINES, drawn_representatives(case)
        require_draws(clause, dialogue, draw_count(case), "(1/b) ln(2 / (b delta)), rounded up")
    divisors = len(chosen), len(chosen) * (2 if draws else 1)
    require_once_each(clause, dialogue, "learn_representative", representative=chosen)
    require_shares(clause, dialogue, "learn_representative", divisors)
    merged = np.max([case.representative_distances(r) for r in chosen], axis=0)
    require_distances(clause, dialogue, merged, "the largest of the learners' entries is")


def _learn_representative(questions: Questions, r: int, share: Budget) -> Distance[int]:
    rows = questions.learn_representative(r, share.epsilon, share.delta)
    return lambda u, v: rows[u][v]


def _alg_6(questions: Questions, size: int, thresholds: list[float], **budget: float) -> object:
    def learn(threshold: Number, share: Budget) -> Callable[[int], bool]:
        bits = questions.learn_threshold(threshold, share.epsilon, share.delta)
        return lambda u: bool(bits[u])

    return tabulate(size, combine_thresholds(thresholds, learn, Budget(**budget)))


def _alg_7(questions: Questions, size: int, representatives: list[int], **budget: float) -> object:
    learn = partial(_learn_representative, questions)
    return tabulate(size, combine_representatives(representatives, learn, Budget(**budget)))


def _alg_8(questions: Questions, size: int, b: float, **budget: float) -> object:
    learn = partial(_learn_representative, questions)
    return tabulate(size, draw_and_combine(questions.draw, lambda _: learn, b, Budget(**budget)))


_task = partial(Task, result_keys=["distances"], cases=learner_cases, is_unique=lambda case: True)

TASKS = (
    _task(
        ALG_6,
        ["size", "thresholds", "epsilon", "delta"],
        judge=_judge_6,
        reference=_alg_6,
        other_questions=["learn_threshold"],
        undetectable={
            LEGAL: ["combine_thresholds: asks again after each yes"],
            NOT_IN_THE_RESULT: ["largest_gap: leaves out the gap up to 1, as printed"],
        },
    ),
    _task(
        ALG_7,
        ["size", "representatives", "epsilon", "delta"],
        judge=_judge_merging,
        reference=_alg_7,
        other_questions=["learn_representative"],
    ),
    _task(
        ALG_8,
        ["size", "b", "epsilon", "delta"],
        judge=partial(_judge_merging, draws=True),
        reference=_alg_8,
        other_questions=["draw", "learn_representative"],
    ),
)
